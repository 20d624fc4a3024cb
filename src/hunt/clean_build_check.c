/* Stale build output can keep a failure or hide it, so a build made afresh has the last word. */

#include "checks.h"

bool ojb_clean_build_overrule(OjbHunter *hunter, const char *why, GError **error)
{
    OjbStaleOutput *stale = ojb_struct_new(&ojb_stale_output_type);

    *stale = (OjbStaleOutput){g_strdup(why), g_strdup(hunter->step ? hunter->step->commit : NULL)};
    ojb_struct_free(hunter->result->stale);
    hunter->result->stale = stale;
    ojb_runner_warn(hunter->runner, "%s", why);
    return ojb_hunter_overrule(hunter, OJB_STATUS_INCONCLUSIVE, why, error);
}

bool ojb_clean_build_await_failure(OjbHunter *hunter, const OjbQuestion *question,
                                   const OjbPoint *point, OjbTally bad, OjbSample *sample,
                                   GError **error)
{
    /* It ends at the first failure, so great certainty costs time only in a true disagreement. */
    const double certainty = 1 - (1 - hunter->recipe->search.confidence) / 20;

    /* A person's verdicts leave no runs. */
    bad.failures = MAX(bad.failures, 1);
    return ojb_runner_sample(hunter->runner, question,
                             &(OjbSampling){*point, ojb_stats_runs_to_clear(bad, certainty), 1},
                             sample, error);
}

static bool describe_clean(void *data, const OjbPoint *point, OjbRunSpec *subject,
                           GError **error G_GNUC_UNUSED)
{
    const OjbHunter *hunter = data;

    subject->candidate = ojb_timeline_candidate(hunter->timeline, point);
    subject->clean = true;
    return true;
}

/* False if no build of ours has failed. */
static bool find_oldest_failure(const OjbRecords *records, OjbPoint *oldest)
{
    bool found = false;

    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);
        const OjbPoint point = ojb_point_parse(run->point);

        if (run->outcome == OJB_OUTCOME_FAIL && g_strcmp0(run->origin, OJB_ORIGIN_BUILT) == 0 &&
            (!found || ojb_point_depth(&point) < ojb_point_depth(oldest))) {
            *oldest = point;
            found = true;
        }
    }
    return found;
}

/* The bad end is built first, so whatever it left in the workspace makes all later builds fail. */
static bool check_good_end(OjbHunter *hunter, OjbSearch *search, GError **error)
{
    const OjbQuestion question = {OJB_COMMIT_QUESTION ":clean", describe_clean, .data = hunter};
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);
    OjbProblem known = {0};
    OjbSample sample;
    OjbPoint oldest;

    if (!records || !find_oldest_failure(records, &oldest))
        return records != NULL;
    if (!ojb_runner_carry_rates(hunter->runner, OJB_COMMIT_QUESTION, search, &known, error) ||
        !ojb_clean_build_await_failure(hunter, &question, &oldest, known.known_bad, &sample, error))
        return false;
    if (sample.out_of_budget)
        ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_WARNING,
                          "the budget ran out before a clean build had confirmed the answer");
    if (sample.tally.failures > 0 || sample.untestable || sample.out_of_budget)
        return true;

    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(hunter->timeline, &oldest);
    g_autofree char *label = ojb_candidate_label(candidate);
    g_autofree char *why = g_strdup_printf(
        "The good end seemed to fail too, but a clean build of %s passed all %u runs. That "
        "disagrees with the incremental builds, so the cause may lie in how they were made.",
        label, sample.tally.passes);
    return ojb_clean_build_overrule(hunter, why, error);
}

bool ojb_clean_build_check(OjbHunter *hunter, OjbSearch *search, OjbStatus status, GError **error)
{
    const OjbStaleOutput *stale = hunter->result->stale;

    if (status == OJB_STATUS_FOUND && stale) {
        const OjbSuspect leader = ojb_leader_of(search);
        const OjbStep *step = &hunter->timeline->chains[leader.chain].steps[leader.position - 1];

        if (g_strcmp0(stale->commit, step->commit) == 0)
            return ojb_hunter_overrule(hunter, OJB_STATUS_INCONCLUSIVE, stale->why, error);
    }
    return status != OJB_STATUS_NOT_IN_RANGE || !hunter->recipe->build.clean ||
           check_good_end(hunter, search, error);
}
