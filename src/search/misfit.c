/*
 * Under a single change all bad points fail at one rate, and all good points at another. This
 * looks for a stretch of points, on either side of the likeliest change, that does not.
 */

#include "internal.h"

/* The log of a likelihood ratio. Chance reaches it in a few hunts of ten thousand. */
#define SUSPICIOUS 9.0

typedef struct {
    unsigned step;
    OjbTally tally;
} Sample;

static double rate_of(OjbTally tally)
{
    return (double)tally.failures / MAX(ojb_tally_runs(tally), 1);
}

static int by_step(const void *a, const void *b)
{
    const unsigned first = ((const Sample *)a)->step;
    const unsigned second = ((const Sample *)b)->step;

    return (first > second) - (first < second);
}

static GArray *samples_on(const OjbSearch *search, const OjbCell *cell, bool bad, OjbTally *all)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));

    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbPoint *point = &ojb_mark_at(search, i)->point;
        Sample sample = {ojb_layout_step(search->layout, point),
                         ojb_hosts_tally(search, ojb_mark_at(search, i))};

        if (ojb_tally_runs(sample.tally) == 0 || ojb_cell_is_in(cell, point) != bad ||
            (cell->partner > 0.5 && ojb_partner_may_lack(search->layout, cell, point)))
            continue;
        all->passes += sample.tally.passes;
        all->failures += sample.tally.failures;
        g_array_append_val(samples, sample);
    }
    g_array_sort(samples, by_step);
    return samples;
}

static void examine(const OjbSearch *search, const OjbCell *cell, bool bad, double *strength,
                    OjbMisfit *misfit)
{
    OjbTally all = {0};
    g_autoptr(GArray) samples = samples_on(search, cell, bad, &all);
    const double as_one = ojb_tally_log_likelihood(all);

    /* A stretch that begins with the first point is the same as the rest, seen from its end. */
    for (unsigned first = 1; first < samples->len && all.failures > 0; first++) {
        OjbTally within = {0};

        for (unsigned last = first; last < samples->len; last++) {
            within.passes += g_array_index(samples, Sample, last).tally.passes;
            within.failures += g_array_index(samples, Sample, last).tally.failures;
            const OjbTally rest = {all.passes - within.passes, all.failures - within.failures};
            const double ratio =
                ojb_tally_log_likelihood(within) + ojb_tally_log_likelihood(rest) - as_one;
            const bool rises = last + 1 == samples->len && rate_of(within) > rate_of(rest);

            if (ratio > *strength) {
                *strength = ratio;
                *misfit = rises ? OJB_MISFIT_TWO_STEPS : OJB_MISFIT_COMES_AND_GOES;
            }
        }
    }
}

static bool verdicts_clash(const OjbSearch *search)
{
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *bad = ojb_mark_at(search, i);

        for (unsigned k = 0; bad->verdict > 0 && k < search->marks->len; k++) {
            const OjbMark *good = ojb_mark_at(search, k);

            if (good->verdict < 0 && ojb_layout_precedes(search->layout, &bad->point, &good->point))
                return true;
        }
    }
    return false;
}

OjbMisfit ojb_misfit(OjbSearch *search, double *strength)
{
    const OjbBelief *belief = ojb_belief(search);
    const OjbCell *cell = ojb_cell_at(belief, belief->heaviest);
    OjbMisfit misfit = verdicts_clash(search) ? OJB_MISFIT_COMES_AND_GOES : OJB_MISFIT_NONE;

    *strength = SUSPICIOUS;
    examine(search, cell, true, strength, &misfit);
    examine(search, cell, false, strength, &misfit);
    return misfit;
}

OjbMisfit ojb_search_misfit(OjbSearch *search)
{
    g_auto(GStrv) blind = ojb_search_blind_hosts(search);
    double strength = 0;

    if (blind[0] && (ojb_search_base_probability(search) > 0.9 || ojb_hosts_are_hopeless(search)))
        return OJB_MISFIT_FOLLOWS_HOST;
    if (ojb_search_status(search) == OJB_STATUS_INCONCLUSIVE && ojb_silence_is_too_long(search))
        return OJB_MISFIT_STOPPED;
    return ojb_misfit(search, &strength);
}
