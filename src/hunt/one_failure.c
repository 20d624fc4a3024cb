#include "one_failure.h"

#include "confirm/pair.h"
#include "confirm/variants.h"

#include "ojbisect/provoke/provoke.h"

#include <math.h>

static OjbProvokeTask task_of(const OjbHunter *hunter, const OjbQuestion *question)
{
    const bool transplants =
        hunter->session->request->until >= OJB_STAGE_CONFIRM && ojb_variants_can_be_built(hunter);

    return (OjbProvokeTask){question, ojb_timeline_end(hunter->timeline), .searches = true,
                            .dear_check = !transplants};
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

/* `sides` are indexed by OjbSide. `alone` is NULL unless only that culprit can make a side fail. */
static bool check_sides(OjbHunter *hunter, const OjbRunSpec sides[2], const OjbCulprit *alone,
                        GError **error)
{
    const OjbPoint end = ojb_timeline_end(hunter->timeline);
    g_autofree char *detail = ojb_pair_question(sides);
    g_auto(OjbRunSpec) bad_end = {0};
    const OjbCheckTask task = {detail,   &sides[OJB_SIDE_WITH], &sides[OJB_SIDE_WITHOUT],
                               &bad_end, alone != NULL,         alone ? alone->good->passes : 0};

    return ojb_hunter_describe(hunter, &end, &bad_end, error) &&
           ojb_provoke_check(hunter->runner, &task, error);
}

static bool check_searched(OjbHunter *hunter, OjbPoint failing, OjbPoint passing, GError **error)
{
    g_auto(OjbRunSpec) with = {0};
    g_auto(OjbRunSpec) without = {0};

    return ojb_hunter_describe(hunter, &failing, &with, error) &&
           ojb_hunter_describe(hunter, &passing, &without, error) &&
           check_sides(hunter, (OjbRunSpec[]){without, with}, NULL, error);
}

static bool check_culprit(OjbHunter *hunter, const OjbCulprit *culprit, GError **error)
{
    const OjbCulpritProof *proof = culprit->proof;
    g_auto(OjbRunSpec) with = {0};
    g_auto(OjbRunSpec) without = {0};

    if (!proof || !proof->failing->candidate || !proof->passing->candidate ||
        !ojb_recipe_can_build(hunter->recipe))
        return check_searched(hunter, ojb_point_parse(culprit->failing),
                              ojb_point_parse(culprit->passing), error);
    /* A failure without the culprit, even under the setting, hints at a cause before the range. */
    const bool alone = proof->applied && culprit->good->failures == 0;
    return describe_side(proof->failing, &with, error) &&
           describe_side(proof->passing, &without, error) &&
           check_sides(hunter, (OjbRunSpec[]){without, with}, alone ? culprit : NULL, error);
}

/* Leaves in *last the commit that was checked last. */
static bool check_culprits(OjbHunter *hunter, char **last, GError **error)
{
    const OjbResult *result = hunter->result;

    for (unsigned i = 0; i < result->culprits->len && result->provoking->as_reported == OJB_YES;
         i++) {
        const OjbCulprit *culprit = result->culprits->pdata[i];

        g_free(*last);
        *last = g_strdup_printf("%s %.10s", culprit->named.component, culprit->named.commit);
        if (!check_culprit(hunter, culprit, error))
            return false;
    }
    return true;
}

/* Suspects that no build separates are checked by the tested builds on either side of them. */
static bool check_group(OjbHunter *hunter, char **last, GError **error)
{
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(hunter->hunt, error);
    OjbPoint failing;
    OjbPoint passing;

    if (!belief)
        return false;
    g_autoptr(GArray) suspects = ojb_search_suspects(belief);
    const OjbSuspect leader = g_array_index(suspects, OjbSuspect, 0);
    g_autofree char *name = ojb_suspect_phrase(hunter->timeline, leader);

    *last = g_strconcat("the group of ", name, NULL);
    ojb_search_bracket(belief, leader, &failing, &passing);
    return check_searched(hunter, failing, passing, error);
}

/* Until the check has ended, the hunt has no answer. */
static bool check_answer(OjbHunter *hunter, char **last, GError **error)
{
    OjbResult *result = hunter->result;
    const bool found = ojb_result_status(result) == OJB_STATUS_FOUND;
    const double decided = result->decided;

    result->decided = NAN;
    result->unsettled = true;
    result->provoking->as_reported = OJB_YES;
    result->provoking->only_seen = false;
    if (!(found ? check_culprits : check_group)(hunter, last, error))
        return false;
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
    g_autofree char *checked = NULL;
    bool useless = false;

    if (status == OJB_STATUS_AMBIGUOUS && !has_useless_runs(hunter, &useless, error))
        return false;
    const bool blames = status == OJB_STATUS_FOUND || (status == OJB_STATUS_AMBIGUOUS && !useless);
    if (blames && !check_answer(hunter, &checked, error))
        return false;
    if (status == OJB_STATUS_NOT_IN_RANGE)
        *why = g_strdup("the good end fails under it too");
    else if (useless || status == OJB_STATUS_NOT_REPRODUCED ||
             (status == OJB_STATUS_INCONCLUSIVE && !result->lapsed))
        *why = g_strdup("the search under it gave no answer");
    else if (checked && result->provoking->as_reported == OJB_NO)
        *why = g_strdup_printf("it led to %s, which %s without it", checked,
                               result->provoking->unseen ? "was not seen to fail"
                                                         : "is not what brings the failure");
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
