#include "one_failure.h"

#include "ojbisect/provoke/provoke.h"

#include <math.h>

static OjbProvokeTask task_of(const OjbHunter *hunter, const OjbQuestion *question)
{
    return (OjbProvokeTask){question, ojb_timeline_end(hunter->timeline), .searches = true};
}

bool ojb_one_failure_recall(OjbSession *session, const OjbObserver *observer, GError **error)
{
    const OjbTimeline *timeline = session->request->timeline;
    OjbTotals totals;

    if (!ojb_records_totals(session, &totals, error))
        return false;
    if (!timeline || totals.runs > 0 || session->request->manual)
        return true;
    const OjbPoint end = ojb_timeline_end(timeline);
    g_autoptr(OjbCandidate) bad = ojb_timeline_candidate(timeline, &end);
    return ojb_provoke_recall(session, bad, observer, error);
}

void ojb_one_failure_begin(OjbHunter *hunter)
{
    const OjbPoint end = ojb_timeline_end(hunter->timeline);
    g_autoptr(OjbCandidate) bad = ojb_timeline_candidate(hunter->timeline, &end);
    g_autoptr(OjbCandidate) good = ojb_timeline_candidate(hunter->timeline, &(OjbPoint){0});

    ojb_runner_keep_to_failure(hunter->runner, bad, good);
}

/*
 * With a report, the search may never build the bad end. Shorter runs alone are not worth that
 * build.
 */
static bool may_gain(const OjbHunter *hunter)
{
    return ojb_provoke_has_settings(hunter->recipe) || !hunter->hunt->symptom;
}

bool ojb_one_failure_provoke(OjbHunter *hunter, const OjbQuestion *question, bool *out_of_budget,
                             GError **error)
{
    const OjbProvokeTask task = task_of(hunter, question);

    if (!ojb_provoke_is_allowed(hunter->recipe) || !may_gain(hunter) ||
        hunter->session->request->manual)
        return true;
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, question->name, error);
    if (!records)
        return false;
    /* A search that is under way keeps its evidence. */
    if (!hunter->result->provoking && records->runs->len > 0)
        return true;
    /* Provoking begins with such runs too, and a resume has to know that they were its own. */
    if (!hunter->result->provoking)
        hunter->result->provoking = ojb_struct_new(&ojb_provoking_type);
    if (!ojb_session_save(hunter->session, error))
        return false;
    return ojb_provoke(hunter->runner, &task, out_of_budget, error);
}

static bool describe_side(const OjbProofSide *side, OjbRunSpec *spec, GError **error)
{
    spec->candidate = ojb_candidate_parse(side->candidate, error);
    spec->clean = true;
    spec->label = g_strdup(side->build);
    return spec->candidate != NULL;
}

/*
 * A build that has only this commit in addition cannot fail for another one. Any other build can,
 * so the same build without the commit must be seen to pass beside it.
 */
static bool check_culprit(OjbHunter *hunter, const OjbCulprit *culprit, GError **error)
{
    const OjbCulpritProof *proof = culprit->proof;
    const bool proven = proof && proof->failing->candidate && proof->passing->candidate &&
                        ojb_recipe_can_build(hunter->recipe);
    const OjbPoint end = ojb_timeline_end(hunter->timeline);
    const OjbPoint failing = ojb_point_parse(culprit->failing);
    g_auto(OjbRunSpec) with = {0};
    g_auto(OjbRunSpec) without = {0};
    g_auto(OjbRunSpec) bad_end = {0};
    const OjbPoint passing = ojb_point_parse(culprit->passing);

    if (!ojb_hunter_describe(hunter, &end, &bad_end, error))
        return false;
    if (proven ? !describe_side(proof->failing, &with, error) ||
                     !describe_side(proof->passing, &without, error)
               : !ojb_hunter_describe(hunter, &failing, &with, error) ||
                     !ojb_hunter_describe(hunter, &passing, &without, error))
        return false;
    const bool alone = !proof || (proven && proof->applied);
    g_autofree char *detail =
        g_strdup_printf("%.10s%s", culprit->named.commit, proven ? "" : " as searched");
    return ojb_provoke_check(hunter->runner, detail, &with, alone ? NULL : &without, &bad_end,
                             error);
}

/* Until the check has ended, the hunt has no answer. */
static bool check_culprits(OjbHunter *hunter, const OjbCulprit **last, GError **error)
{
    OjbResult *result = hunter->result;
    const double decided = result->decided;

    result->decided = NAN;
    result->unsettled = true;
    result->provoking->as_reported = OJB_YES;
    for (unsigned i = 0; i < result->culprits->len && result->provoking->as_reported == OJB_YES;
         i++) {
        *last = result->culprits->pdata[i];
        if (!check_culprit(hunter, *last, error))
            return false;
    }
    if (result->provoking->as_reported == OJB_UNKNOWN) {
        ojb_result_set_search(result, OJB_STATUS_OUT_OF_BUDGET);
        return true;
    }
    result->decided = decided;
    result->unsettled = false;
    return true;
}

static bool has_useless_runs(const OjbHunter *hunter, bool *useless, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);

    for (unsigned i = 0; records && i < records->runs->len; i++)
        *useless |= g_array_index(records->runs, OjbRun, i).outcome > OJB_OUTCOME_FAIL;
    return records != NULL;
}

/* *why stays NULL if the answer under the setting stands. */
static bool doubt_setting(OjbHunter *hunter, char **why, GError **error)
{
    const OjbResult *result = hunter->result;
    const OjbStatus status = ojb_result_status(result);
    const OjbCulprit *checked = NULL;
    bool useless = false;

    if ((status == OJB_STATUS_FOUND && !check_culprits(hunter, &checked, error)) ||
        (status == OJB_STATUS_AMBIGUOUS && !has_useless_runs(hunter, &useless, error)))
        return false;
    if (status == OJB_STATUS_NOT_IN_RANGE)
        *why = g_strdup("the good end fails under it too");
    else if (useless || status == OJB_STATUS_NOT_REPRODUCED ||
             (status == OJB_STATUS_INCONCLUSIVE && !result->lapsed))
        *why = g_strdup("the search under it gave no answer");
    else if (checked && result->provoking->as_reported == OJB_NO) {
        const OjbNamedCommit *named = &checked->named;

        *why = g_strdup_printf(
            "it led to %s %.10s, which %s without it", named->component, named->commit,
            result->provoking->unseen ? "was not seen to fail" : "is not what brings the failure");
    }
    return true;
}

static void start_again(OjbResult *result)
{
    ojb_result_reopen(result);
    ojb_result_forget_culprits(result, 0);
    g_clear_pointer(&result->symptom, ojb_symptom_free);
    g_strfreev(result->warnings);
    result->warnings = g_new0(char *, 1);
}

bool ojb_one_failure_review(OjbHunter *hunter, const OjbQuestion *question, bool *again,
                            GError **error)
{
    const OjbProvokeTask task = task_of(hunter, question);
    OjbResult *result = hunter->result;
    g_autofree char *why = NULL;

    if (ojb_provoke_is_in_force(hunter->session) && !doubt_setting(hunter, &why, error))
        return false;
    *again = why || (ojb_result_status(result) == OJB_STATUS_NOT_IN_RANGE &&
                     ojb_focus_drop_older(result->focus));
    if (!*again)
        return true;
    start_again(result);
    if (why)
        return ojb_provoke_drop(hunter->runner, &task, why, error);
    g_autofree char *older =
        ojb_failure_text(result->focus->older->pdata[result->focus->older->len - 1]);
    ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_STEP,
                      "the good end fails too, by %s; going on with the bad end's other failure",
                      older);
    return ojb_set_search_aside(hunter->session, error) && ojb_session_save(hunter->session, error);
}
