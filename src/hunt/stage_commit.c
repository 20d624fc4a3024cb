/*
 * Which first-parent commit brings the failure? The stages `commit` and `confirm` take turns until
 * that is settled, so this one file runs both.
 */

#include "checks.h"
#include "confirm/conclusion.h"
#include "confirm/slowdown.h"
#include "one_failure.h"
#include "stages.h"

#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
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

/* The machine misbehaved during these trials, or the scripts have changed since. */
static bool forget_trials(OjbHunter *hunter, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, NULL, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; records && i < records->runs->len; i++) {
        const char *question = g_array_index(records->runs, OjbRun, i).question;

        const bool is_trial =
            g_str_has_prefix(question, "confirm:") || g_str_has_prefix(question, "reported:");
        if (!is_trial || !g_hash_table_add(seen, (void *)question))
            continue;
        if (!ojb_records_set_aside(hunter->session, question, NULL, NULL, "confirm:set aside",
                                   error))
            return false;
    }
    return records != NULL;
}

static void announce(const OjbHunter *hunter)
{
    const OjbCulprit *culprit = hunter->culprit;
    g_autofree char *sure = ojb_percent_format(culprit->probability);
    g_autofree char *url = ojb_chain_pull_request_url(hunter->chain, hunter->step);

    ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_FINDING,
                      "the %s is %s %.10s (%s, %s): %s%s%s",
                      hunter->timeline->find_fix ? "fix" : "culprit", hunter->chain->component,
                      hunter->step->commit, sure,
                      culprit->confirmed ? "confirmed" : "not confirmed", hunter->step->subject,
                      url ? ", " : "", url ? url : "");
}

static bool inquire(OjbHunter *hunter, bool confirm, GError **error)
{
    for (;;) {
        g_auto(OjbLabWork) work = {confirm};

        if (!ojb_origin_apply(hunter, error) || !ojb_lab_inquire(hunter, &work, error))
            return false;
        if (work.stop != OJB_LAB_STARTS_AGAIN) {
            ojb_conclusion_store(hunter, &work);
            return true;
        }
        ojb_available_builds_refresh(hunter->available);
    }
}

static bool calibrate_and_inquire(OjbHunter *hunter, bool confirm, GError **error)
{
    OjbCalibration calibration = OJB_CALIBRATED;

    if (hunter->recipe->test.metric && !ojb_metric_calibrate(hunter, &calibration, error))
        return false;
    if (calibration == OJB_CALIBRATED && confirm && hunter->recipe->test.metric &&
        ojb_recipe_can_build(hunter->recipe))
        return ojb_slowdown_inquire(hunter, error);
    if (calibration == OJB_CALIBRATED)
        return inquire(hunter, confirm, error);
    if (calibration == OJB_CALIBRATION_SAME)
        ojb_result_overrule(hunter->result, OJB_STATUS_NOT_REPRODUCED,
                            "The scores of the two ends do not differ.");
    else
        ojb_result_set_search(hunter->result, OJB_STATUS_OUT_OF_BUDGET);
    return true;
}

static bool inquire_into_one_failure(OjbHunter *hunter, const OjbQuestion *question, bool confirm,
                                     GError **error)
{
    for (bool again = true; again;) {
        bool out_of_budget = false;

        if (!ojb_one_failure_provoke(hunter, question, &out_of_budget, error))
            return false;
        if (out_of_budget) {
            ojb_result_set_search(hunter->result, OJB_STATUS_OUT_OF_BUDGET);
            return true;
        }
        hunter->result->confirming = confirm;
        if (!calibrate_and_inquire(hunter, confirm, error) ||
            !ojb_one_failure_review(hunter, question, &again, error))
            return false;
    }
    return true;
}

static bool find(OjbHunter *hunter, bool confirm, GError **error)
{
    const OjbPoint end = ojb_timeline_end(hunter->timeline);
    const OjbQuestion question = {OJB_COMMIT_QUESTION, ojb_hunter_describe, .data = hunter,
                                  .required = &end, .skippable = true};
    OjbResult *result = hunter->result;
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(hunter->hunt, error);

    if (!belief)
        return false;
    const bool open = ojb_search_status(belief) == OJB_STATUS_RUNNING;
    if (open && !check_means(hunter, &end, error))
        return false;
    if (open && !ojb_patches_warn(hunter, error))
        return false;
    if (result->lapsed && !forget_trials(hunter, error))
        return false;
    ojb_result_reopen(result);
    result->confirming = confirm;
    result->unsettled |= hunter->available->foreign > 0;
    if (!ojb_session_save(hunter->session, error))
        return false;
    if (open && !ojb_plan_check_budget(hunter, &question, error))
        return false;
    if (!inquire_into_one_failure(hunter, &question, confirm, error))
        return false;
    return ojb_session_save(hunter->session, error) && ojb_observed_symptom_note(hunter, error);
}

/* An answer that trials gave stands, unless it says that the machine has to be mended. */
static bool is_settled(const OjbHunter *hunter, bool confirm)
{
    const OjbResult *result = hunter->result;
    const OjbCulprit *culprit = ojb_result_culprit(result);

    if (!ojb_result_is_decided(result, hunter->recipe->search.confidence) || result->lapsed)
        return false;
    return !culprit || !confirm || (culprit->confirmed && !result->confirming);
}

/* Leaves the first culprit in the hunter, unless there is none or a patch accounts for one. */
static bool take_culprit(OjbHunter *hunter, GError **error)
{
    const GPtrArray *culprits = hunter->result->culprits;
    bool stands = ojb_result_culprit(hunter->result) != NULL;

    for (unsigned i = culprits->len; stands && i-- > 0;) {
        ojb_conclusion_take(hunter, culprits->pdata[i]);
        if (!ojb_patches_check_culprit(hunter, &stands, error))
            return false;
    }
    if (!stands)
        hunter->culprit = NULL;
    return true;
}

bool ojb_stage_commit(OjbHunter *hunter, GError **error)
{
    const OjbStage until = hunter->session->request->until;
    const bool confirm = until >= OJB_STAGE_CONFIRM;

    if (!is_settled(hunter, confirm)) {
        if (!find(hunter, confirm, error))
            return false;
    } else if (hunter->result->metric) {
        ojb_metric_restore(hunter);
    }
    if (!take_culprit(hunter, error))
        return false;
    if (hunter->culprit && until > OJB_STAGE_CONFIRM)
        announce(hunter);
    return true;
}
