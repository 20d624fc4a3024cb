/* Slowdowns: the two ends tell where scores turn from passing to failing. */

#include "checks.h"
#include "confirm/scores.h"
#include "confirm/variants.h"

#define FIRST_ROUND 4

/*
 * The ends are built clean: the stage `confirm` needs that anyway, and stale output could make
 * their scores equal.
 */
static bool describe_end(void *data, const OjbPoint *point, OjbRunSpec *spec, GError **error)
{
    const OjbHunter *hunter = data;

    if (hunter->session->request->until < OJB_STAGE_CONFIRM ||
        !ojb_recipe_can_build(hunter->recipe))
        return ojb_hunter_describe(data, point, spec, error);
    return ojb_variant_describe_clean(hunter, &(OjbVariant){*point}, spec, error);
}

/* Puts the cut into the result if the scores of the ends differ. */
static bool look_for_cut(OjbHunter *hunter, const OjbPoint ends[2], GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);

    if (!records)
        return false;
    g_autoptr(GArray) good = ojb_scores_at(records, &ends[0]);
    g_autoptr(GArray) bad = ojb_scores_at(records, &ends[1]);
    OjbCut cut;
    if (!ojb_stats_cut((double *)good->data, good->len, (double *)bad->data, bad->len,
                       hunter->recipe->search.confidence, &cut))
        return true;

    OjbMetricResult *metric = ojb_struct_new(&ojb_metric_result_type);
    metric->cut = cut.cut;
    metric->high_is_bad = cut.high_is_bad;
    metric->note = g_strdup_printf("A score %s %g counts as a failure.",
                                   cut.high_is_bad ? "above" : "of at most", cut.cut);
    hunter->result->metric = metric;
    ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_STEP, "%s", metric->note);
    return ojb_session_save(hunter->session, error);
}

/* The two ends take short turns, so that a drift in the machine's speed affects both alike. */
static bool measure_ends(OjbHunter *hunter, OjbCalibration *result, GError **error)
{
    const OjbPoint ends[] = {{{0}}, ojb_timeline_end(hunter->timeline)};
    const unsigned most = MAX(hunter->recipe->search.reproduce_runs / 2, FIRST_ROUND);
    const unsigned turn = MAX(ojb_recipe_jobs(hunter->recipe), 2);

    for (unsigned runs = FIRST_ROUND; !hunter->result->metric; runs += MAX(turn, runs / 8)) {
        for (size_t i = G_N_ELEMENTS(ends); i-- > 0;) {
            const OjbQuestion question = {OJB_COMMIT_QUESTION, describe_end, .data = hunter,
                                          .required = &ends[i]};
            OjbSample sample;

            if (!ojb_runner_sample(hunter->runner, &question,
                                   &(OjbSampling){ends[i], MIN(runs, most)}, &sample, error))
                return false;
            *result = sample.out_of_budget ? OJB_CALIBRATION_OUT_OF_BUDGET : OJB_CALIBRATION_SAME;
            if (sample.out_of_budget)
                return true;
        }
        if (!look_for_cut(hunter, ends, error))
            return false;
        if (runs >= most)
            break;
    }
    return true;
}

void ojb_metric_restore(const OjbHunter *hunter)
{
    const OjbMetricResult *metric = hunter->result->metric;

    ojb_judge_set_cut(ojb_runner_judge(hunter->runner), (OjbCut){metric->cut, metric->high_is_bad});
}

bool ojb_metric_calibrate(OjbHunter *hunter, OjbCalibration *result, GError **error)
{
    if (!measure_ends(hunter, result, error))
        return false;

    const OjbMetricResult *metric = hunter->result->metric;
    if (!metric)
        return true;
    *result = OJB_CALIBRATED;
    ojb_metric_restore(hunter);
    return ojb_records_apply_cut(hunter->session, OJB_COMMIT_QUESTION, metric->cut,
                                 metric->high_is_bad, error);
}
