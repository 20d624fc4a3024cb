/* Which first-parent commit brings the failure? */

#include "stages.h"

#include "ojbisect/exec/executor.h"
#include "ojbisect/hunt/summary.h"
#include "ojbisect/product/key.h"

static bool check_means(const OjbChase *chase, const OjbPoint *end, GError **error)
{
    const OjbRecipe *recipe = chase->recipe;
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(chase->timeline, end);
    g_autofree char *label = ojb_candidate_label(candidate);

    if (!ojb_hunt_check_recipe(recipe, ojb_store_folder(chase->session->store), error))
        return false;
    if (!ojb_recipe_can_build(recipe) && !ojb_shelf_at(chase->shelf, chase->timeline, end))
        return ojb_fail_usage(error,
                              "no build command, and no prebuilt product of the failing end (%s): "
                              "give --build, or import that build and resume",
                              label);
    return ojb_executor_check(&recipe->build_executor, error) &&
           ojb_executor_check(&recipe->test_executor, error);
}

/* The session keeps its recipe, but not the files that it names. */
static bool note_inputs(OjbChase *chase, GError **error)
{
    json_t *findings = chase->session->findings;
    const char *before = ojb_json_get_text(findings, "inputs");
    g_autofree char *now = ojb_key_of_recipe(chase->recipe, error);
    OjbTotals totals;

    if (!now || !ojb_records_totals(chase->session, &totals, error))
        return false;
    if (before && strcmp(before, now) != 0 && totals.run_seconds > 0)
        ojb_probe_warn(chase->probe,
                       "a patch or a file of build.inputs changed during the hunt, and the runs "
                       "from before still count. If the change bears on the failure, hunt anew");
    json_object_set_new(findings, "inputs", json_string(now));
    return true;
}

static void warn_of_doubts(OjbChase *chase, OjbSearch *search)
{
    g_auto(GStrv) doubts = ojb_summary_doubts(search);

    for (char **doubt = doubts; *doubt; doubt++)
        ojb_probe_warn(chase->probe, "%s", *doubt);
}

static bool conclude(OjbChase *chase, OjbSearch *search, OjbStatus status, GError **error)
{
    if (!ojb_stale_check(chase, search, status, error))
        return false;
    if (json_object_get(chase->session->findings, "verdict"))
        return ojb_seen_note(chase, error);
    chase->session->status = status;
    if (status != OJB_STATUS_OUT_OF_BUDGET) {
        json_object_del(chase->session->findings, "unsettled");
        warn_of_doubts(chase, search);
    }
    return (status != OJB_STATUS_FOUND || ojb_culprit_take(chase, search, error)) &&
           ojb_session_save(chase->session, error) && ojb_seen_note(chase, error);
}

static bool search_until_settled(OjbChase *chase, const OjbQuestion *question, GError **error)
{
    for (;;) {
        g_autoptr(OjbSearch) search =
            ojb_belief_prior(chase->shelf, chase->timeline, chase->session->findings,
                             ojb_recipe_can_build(chase->recipe));
        OjbOrigins origins = OJB_ORIGINS_AGREE;
        OjbStatus status = OJB_STATUS_RUNNING;

        if (!ojb_origin_apply(chase, error) ||
            !ojb_probe_search(chase->probe, question, search, &status, error) ||
            (status == OJB_STATUS_FOUND && !ojb_origin_check(chase, search, &origins, error)))
            return false;
        if (origins == OJB_ORIGINS_DIFFER)
            return true;
        if (origins == OJB_ORIGINS_AGREE)
            return conclude(chase, search, status, error);
        ojb_shelf_restock(chase->shelf);
    }
}

bool ojb_stage_commit(OjbChase *chase, GError **error)
{
    OjbSession *session = chase->session;
    const OjbPoint end = ojb_timeline_end(chase->timeline);
    const OjbQuestion question = {OJB_COMMIT_QUESTION, ojb_chase_describe, .data = chase,
                                  .vital = &end, .skippable = true};
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(chase->hunt, error);
    OjbCalibration calibration = OJB_CALIBRATED;

    if (!belief)
        return false;
    const bool open = ojb_search_status(belief) == OJB_STATUS_RUNNING;
    if (open && (!check_means(chase, &end, error) || !note_inputs(chase, error)))
        return false;
    session->status = OJB_STATUS_RUNNING;
    json_object_del(session->findings, "verdict");
    if (chase->shelf->foreign > 0)
        json_object_set_new(session->findings, "unsettled", json_true());
    if (!ojb_session_save(session, error) ||
        (open && !ojb_plan_check_budget(chase, &question, error)) ||
        (chase->recipe->test.metric && !ojb_metric_calibrate(chase, &calibration, error)))
        return false;
    if (calibration == OJB_CALIBRATION_SAME)
        return ojb_chase_overrule(chase, OJB_STATUS_NOT_REPRODUCED,
                                  "The scores of the two ends do not differ.", error);
    if (calibration == OJB_CALIBRATION_OUT_OF_BUDGET)
        return conclude(chase, belief, OJB_STATUS_OUT_OF_BUDGET, error);
    return search_until_settled(chase, &question, error);
}
