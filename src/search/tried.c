/*
 * The builds of earlier trials, as evidence for a search. They share its two rates, so a trial
 * that fails on both sides teaches the search that good builds fail too.
 */

#include "internal.h"

/* The chance that a build breaks the model: it hides the failure, or holds a second cause. */
#define ODD_BUILD 0.001
/* Builds differ somewhat and the grid is coarse, so more failures tell no more of the rate. */
#define MOST_FAILURES 25.0

static void weigh(const OjbGrid *grid, OjbTried *tried)
{
    const OjbTally tally = tried->tally;
    const double share = MOST_FAILURES / MAX(tally.failures, MOST_FAILURES);
    double top = -INFINITY;

    for (unsigned i = 0; i < OJB_RATES; i++) {
        tried->logs[i] =
            share * (tally.failures * grid->log_fail[i] + tally.passes * grid->log_pass[i]);
        top = MAX(top, tried->logs[i]);
    }
    for (unsigned i = 0; i < OJB_RATES; i++)
        tried->logs[i] = log(exp(tried->logs[i] - top) + ODD_BUILD);
}

static OjbTried *tried_for(OjbSearch *search, const OjbVariant *variant, const OjbPoint *origin)
{
    for (unsigned i = 0; i < search->tried->len; i++) {
        if (ojb_variant_equal(&ojb_tried_at(search, i)->variant, variant))
            return ojb_tried_at(search, i);
    }
    const OjbTried tried = {*variant, *origin};
    g_array_append_val(search->tried, tried);
    return ojb_tried_at(search, search->tried->len - 1);
}

void ojb_tried_add(OjbSearch *search, const OjbVariant *variant, const OjbPoint *origin,
                   OjbTally tally, int verdict)
{
    if (ojb_tally_runs(tally) == 0 && verdict == 0)
        return;
    OjbTried *tried = tried_for(search, variant, origin);

    ojb_tally_add(&tried->tally, tally);
    tried->verdict += verdict;
    weigh(&search->layout->grid, tried);
    memset(&search->fresh, 0, sizeof search->fresh);
}

static bool holds(const OjbTried *tried, unsigned chain, unsigned position)
{
    return position == 0 ||
           ojb_variant_holds(&tried->variant,
                             (OjbSuspect){chain, tried->origin.at[chain] + position});
}

unsigned ojb_tried_cut(const OjbSearch *search, unsigned chain, unsigned first, unsigned last)
{
    for (unsigned i = 0; i < search->tried->len; i++) {
        const OjbTried *tried = ojb_tried_at(search, i);
        const OjbVariant *variant = &tried->variant;
        unsigned edges[OJB_MAX_CAUSES + 2] = {variant->point.at[chain], variant->applied.position};

        for (unsigned k = 0; k < variant->n_removed; k++)
            edges[2 + k] = variant->removed[k].position;
        /* What a variant holds can change only on either side of those positions. */
        for (unsigned k = 0; k < 2 * (2 + variant->n_removed); k++) {
            const unsigned at = edges[k / 2] - k % 2 - tried->origin.at[chain];

            if (at >= first && at < last && holds(tried, chain, at) != holds(tried, chain, at + 1))
                last = at;
        }
    }
    return last;
}

double ojb_tried_weigh(const OjbSearch *search, const OjbCell *cell, double *bad, double *good)
{
    double denials = 0;

    for (unsigned t = 0; t < search->tried->len; t++) {
        const OjbTried *tried = ojb_tried_at(search, t);
        const bool is_bad = holds(tried, cell->chain, cell->first);
        double *logs = is_bad ? bad : good;

        for (unsigned i = 0; i < OJB_RATES; i++)
            logs[i] += tried->logs[i];
        if (is_bad ? tried->verdict < 0 : tried->verdict > 0)
            denials += log(ODD_BUILD);
    }
    return denials;
}

void ojb_tried_sides(const OjbSearch *search, OjbSuspect suspect, OjbTally *bad, OjbTally *good)
{
    for (unsigned i = 0; i < search->tried->len; i++) {
        const OjbTried *tried = ojb_tried_at(search, i);

        ojb_tally_add(holds(tried, suspect.chain, suspect.position) ? bad : good, tried->tally);
    }
}
