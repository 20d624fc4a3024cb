/* Which first-parent commit brings the failure? */

#include "checks.h"
#include "stages.h"

#include "ojbisect/builds/key.h"
#include "ojbisect/exec/executor.h"

static bool check_means(const OjbHunter *hunter, const OjbPoint *end, GError **error)
{
    const OjbRecipe *recipe = hunter->recipe;
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(hunter->timeline, end);
    g_autofree char *label = ojb_candidate_label(candidate);

    if (!ojb_hunt_check_recipe(recipe, ojb_store_folder(hunter->session->store), error))
        return false;
    if (!ojb_recipe_can_build(recipe) &&
        !ojb_available_builds_at(hunter->available, hunter->timeline, end))
        return ojb_fail_usage(error,
                              "no build command, and no prebuilt product of the failing end (%s): "
                              "give --build, or import that build and resume",
                              label);
    return ojb_executor_check(&recipe->build_executor, error) &&
           ojb_executor_check(&recipe->test_executor, error);
}

/* The session keeps its recipe, but not the files that it names. */
static bool note_inputs(OjbHunter *hunter, GError **error)
{
    const char *before = hunter->result->inputs;
    g_autofree char *now = ojb_key_of_recipe(hunter->recipe, error);
    OjbTotals totals;

    if (!now || !ojb_records_totals(hunter->session, &totals, error))
        return false;
    if (before && strcmp(before, now) != 0 && totals.run_seconds > 0)
        ojb_runner_warn(hunter->runner,
                        "a patch or a file of build.inputs changed during the hunt, and the runs "
                        "from before still count. If the change bears on the failure, hunt anew");
    ojb_member_set_text(&hunter->result->inputs, now);
    return true;
}

static void warn_of_doubts(OjbHunter *hunter, OjbSearch *search)
{
    g_auto(GStrv) doubts = ojb_belief_doubts(search);

    for (char **doubt = doubts; *doubt; doubt++)
        ojb_runner_warn(hunter->runner, "%s", *doubt);
}

static bool conclude(OjbHunter *hunter, OjbSearch *search, OjbStatus status, GError **error)
{
    if (!ojb_clean_build_check(hunter, search, status, error))
        return false;
    if (hunter->result->overruled)
        return ojb_observed_symptom_note(hunter, error);
    ojb_result_set_search(hunter->result, status);
    if (status != OJB_STATUS_OUT_OF_BUDGET) {
        hunter->result->unsettled = false;
        warn_of_doubts(hunter, search);
    }
    if (status == OJB_STATUS_FOUND && !ojb_culprit_take(hunter, search, error))
        return false;
    return ojb_session_save(hunter->session, error) && ojb_observed_symptom_note(hunter, error);
}

static bool search_until_settled(OjbHunter *hunter, const OjbQuestion *question, GError **error)
{
    for (;;) {
        g_autoptr(OjbSearch) search =
            ojb_belief_prior(hunter->available, hunter->timeline, hunter->result->origin,
                             ojb_recipe_can_build(hunter->recipe));
        OjbOrigins origins = OJB_ORIGINS_AGREE;
        OjbStatus status = OJB_STATUS_RUNNING;

        if (!ojb_origin_apply(hunter, error) ||
            !ojb_runner_search(hunter->runner, question, search, &status, error) ||
            (status == OJB_STATUS_FOUND && !ojb_origin_check(hunter, search, &origins, error)))
            return false;
        if (origins == OJB_ORIGINS_DIFFER)
            return true;
        if (origins == OJB_ORIGINS_AGREE)
            return conclude(hunter, search, status, error);
        ojb_available_builds_refresh(hunter->available);
    }
}

bool ojb_stage_commit(OjbHunter *hunter, GError **error)
{
    const OjbPoint end = ojb_timeline_end(hunter->timeline);
    const OjbQuestion question = {OJB_COMMIT_QUESTION, ojb_hunter_describe, .data = hunter,
                                  .required = &end, .skippable = true};
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(hunter->hunt, error);
    OjbCalibration calibration = OJB_CALIBRATED;

    if (!belief)
        return false;
    const bool open = ojb_search_status(belief) == OJB_STATUS_RUNNING;
    if (open && (!check_means(hunter, &end, error) || !note_inputs(hunter, error)))
        return false;
    ojb_result_set_search(hunter->result, OJB_STATUS_RUNNING);
    g_clear_pointer(&hunter->result->overruled, ojb_struct_free);
    hunter->result->unsettled |= hunter->available->foreign > 0;
    if (!ojb_session_save(hunter->session, error))
        return false;
    if (open && !ojb_plan_check_budget(hunter, &question, error))
        return false;
    if (hunter->recipe->test.metric && !ojb_metric_calibrate(hunter, &calibration, error))
        return false;
    if (calibration == OJB_CALIBRATION_SAME)
        return ojb_hunter_overrule(hunter, OJB_STATUS_NOT_REPRODUCED,
                                   "The scores of the two ends do not differ.", error);
    if (calibration == OJB_CALIBRATION_OUT_OF_BUDGET)
        return conclude(hunter, belief, OJB_STATUS_OUT_OF_BUDGET, error);
    return search_until_settled(hunter, &question, error);
}
