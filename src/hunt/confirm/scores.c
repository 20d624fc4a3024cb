#include "scores.h"

#include "pair.h"
#include "variants.h"

#include <math.h>

/* The runs of each side: enough for a median, and at most a share of search.reproduce_runs. */
#define LEAST_RUNS 8
#define MOST_RUNS_SHARE 8
/* A gap counts as above or below a size once it is surely not this far on the other side. */
#define SLACK 1.7

typedef struct {
    const OjbHunter *hunter;
    OjbRunSpec sides[2];
    char *name;
} Measurement;

static void measurement_clear(Measurement *measurement)
{
    ojb_run_spec_clear(&measurement->sides[0]);
    ojb_run_spec_clear(&measurement->sides[1]);
    g_free(measurement->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measurement, measurement_clear)

GArray *ojb_scores_at(const OjbRecords *records, const OjbPoint *point)
{
    g_autofree char *name = ojb_point_text(point);
    GArray *scores = g_array_new(FALSE, FALSE, sizeof(double));

    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (!isnan(run->score) && strcmp(run->point, name) == 0)
            g_array_append_val(scores, run->score);
    }
    return scores;
}

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *spec,
                     GError **error G_GNUC_UNUSED)
{
    *spec = ojb_run_spec_copy(&((const Measurement *)data)->sides[point->at[0]]);
    return true;
}

/* Brings both sides to that many runs, in an order that a coin picks. *stopped says why not. */
static bool take_turn(Measurement *measurement, unsigned runs, OjbGap *gap, bool *stopped,
                      GError **error)
{
    const OjbQuestion question = {measurement->name, describe, .data = measurement};
    g_autoptr(GRand) coin = g_rand_new_with_seed(g_str_hash(measurement->name) + runs);
    const OjbSide first = g_rand_boolean(coin);

    for (unsigned i = 0; i < 2 && !*stopped; i++) {
        const OjbSide side = first ^ i;
        OjbSample sample;

        if (!ojb_runner_sample(measurement->hunter->runner, &question,
                               &(OjbSampling){{{side}}, runs}, &sample, error))
            return false;
        gap->tallies[side] = sample.tally;
        gap->kind = sample.untestable ? OJB_GAP_UNTESTABLE : OJB_GAP_UNFINISHED;
        *stopped = sample.untestable || sample.out_of_budget;
    }
    return true;
}

/* Leaves the gap UNFINISHED if more runs are needed. */
static bool weigh(const Measurement *measurement, OjbGapScale scale, OjbGap *gap, GError **error)
{
    const OjbHunter *hunter = measurement->hunter;
    const bool high_is_bad = hunter->result->metric->high_is_bad;
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, measurement->name, error);
    OjbCut cut;

    if (!records)
        return false;
    g_autoptr(GArray) without = ojb_scores_at(records, &(OjbPoint){{OJB_SIDE_WITHOUT}});
    g_autoptr(GArray) with = ojb_scores_at(records, &(OjbPoint){{OJB_SIDE_WITH}});
    gap->scores[OJB_SIDE_WITHOUT] = ojb_stats_spread((double *)without->data, without->len);
    gap->scores[OJB_SIDE_WITH] = ojb_stats_spread((double *)with->data, with->len);
    gap->size = (gap->scores[OJB_SIDE_WITH].median - gap->scores[OJB_SIDE_WITHOUT].median) *
                (high_is_bad ? 1 : -1);

    const bool differ = ojb_stats_cut((double *)without->data, without->len, (double *)with->data,
                                      with->len, hunter->recipe->search.confidence, &cut) &&
                        cut.high_is_bad == high_is_bad;
    const double doubt = hypot(gap->scores[0].error, gap->scores[1].error);
    if (differ && gap->size >= scale.least && gap->size - 2 * doubt > scale.least / SLACK)
        gap->kind = OJB_GAP_LARGE;
    else if (gap->size < scale.sought && gap->size + 2 * doubt < SLACK * scale.sought)
        gap->kind = OJB_GAP_SMALL;
    return true;
}

static bool describe_sides(Measurement *measurement, const OjbTrialPair *pair, GError **error)
{
    const OjbHunter *hunter = measurement->hunter;

    for (OjbSide side = 0; side < 2; side++) {
        OjbRunSpec *spec = &measurement->sides[side];

        if (!ojb_variant_describe_clean(hunter, &pair->sides[side], spec, error))
            return false;
    }
    return true;
}

bool ojb_gap_measure(const OjbHunter *hunter, OjbVariant with, OjbVariant without,
                     OjbGapScale scale, OjbGap *gap, GError **error)
{
    const unsigned most =
        MAX(hunter->recipe->search.reproduce_runs / MOST_RUNS_SHARE, 3 * LEAST_RUNS);
    const unsigned turn = ojb_recipe_jobs(hunter->recipe);
    g_auto(Measurement) measurement = {hunter};
    bool stopped = false;

    *gap = (OjbGap){OJB_GAP_UNTESTABLE, {{without, with}}};
    if (!describe_sides(&measurement, &gap->pair, error))
        return false;
    if (!measurement.sides[0].candidate || !measurement.sides[1].candidate)
        return true;
    g_autofree char *name = ojb_pair_question(measurement.sides);
    measurement.name =
        scale.sitting ? g_strdup_printf("%s:%u", name, scale.sitting) : g_strdup(name);

    /* The first turn has no runs, and only makes both builds. */
    for (unsigned runs = 0; runs < most + turn; runs += turn) {
        if (!take_turn(&measurement, runs, gap, &stopped, error))
            return false;
        if (!stopped && runs >= LEAST_RUNS && !weigh(&measurement, scale, gap, error))
            return false;
        if (stopped || gap->kind != OJB_GAP_UNFINISHED)
            return true;
    }
    gap->kind = OJB_GAP_SMALL;
    return true;
}
