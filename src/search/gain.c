/*
 * What a test is worth: how far it is expected to raise the log-odds of the true culprit. While
 * the belief is spread out, that is the information which the outcome gives about the culprit.
 * Unlike the information, it does not fade as a leader emerges, and so it also tells how to share
 * the last runs between the leader and its parent.
 */

#include "internal.h"

/* Runs between two plans, as a share of the runs that a failure takes. */
#define STRIDE 0.15

typedef struct {
    const OjbCell *cell;
    OjbForecast side[2]; /* on a good point and on a bad one */
} Prospect;

GArray *ojb_outlook_cells_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(Prospect));
}

static void forecast(const OjbGrid *grid, const double *rates, unsigned lowest,
                     OjbForecast *restrict side)
{
    for (unsigned i = 0; i < OJB_RATES; i++) {
        if (rates[i] < 1e-9)
            continue;
        for (unsigned k = 0; k < OJB_WINDOW; k++) {
            side->fails[k] += rates[i] * grid->fails[i][lowest + k];
            side->runs[k] += rates[i] * grid->runs[i][lowest + k];
        }
    }
    for (unsigned k = 0; k < OJB_WINDOW; k++)
        side->entropy[k] = ojb_entropy(side->fails[k]);
}

const OjbOutlook *ojb_outlook(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    const OjbGrid *grid = &search->layout->grid;
    OjbOutlook *outlook = &search->outlook;

    if (search->fresh.outlook)
        return outlook;
    outlook->lowest =
        (unsigned)CLAMP(log2(STRIDE / belief->rate) + 0.5, 0, OJB_LEVELS - OJB_WINDOW);
    g_array_set_size(outlook->cells, 0);
    for (unsigned s = 0; s < belief->cells->len; s++) {
        const OjbCell *cell = ojb_cell_at(belief, s);

        if (cell->mass < search->layout->doubt * 1e-3)
            continue;
        g_array_set_size(outlook->cells, outlook->cells->len + 1);
        Prospect *prospect = &g_array_index(outlook->cells, Prospect, outlook->cells->len - 1);
        prospect->cell = cell;
        forecast(grid, cell->good, outlook->lowest, &prospect->side[false]);
        forecast(grid, cell->bad, outlook->lowest, &prospect->side[true]);
    }
    search->fresh.outlook = true;
    return outlook;
}

static double within_odds(double p)
{
    return CLAMP(p, 1e-12, 1 - 1e-12);
}

OjbGain ojb_gain(OjbSearch *search, const OjbPoint *point, unsigned level)
{
    const GArray *prospects = ojb_outlook(search)->cells;
    const OjbBelief *belief = &search->belief;
    const OjbSuspect *leader = &belief->leader;
    const bool leader_is_in = point->at[leader->chain] >= leader->position;
    double total = 0;
    double fails = 0;
    double entropy = 0;
    double runs = 0;
    double fails_if_leader = 0;

    for (unsigned s = 0; s < prospects->len; s++) {
        const Prospect *prospect = &g_array_index(prospects, Prospect, s);
        const OjbForecast *side = prospect->side;
        const double mass = prospect->cell->mass;
        const double bad = mass * ojb_cell_share(search->layout, prospect->cell, point);
        const double good = mass - bad;

        total += mass;
        fails += bad * side[true].fails[level] + good * side[false].fails[level];
        entropy += bad * side[true].entropy[level] + good * side[false].entropy[level];
        runs += bad * side[true].runs[level] + good * side[false].runs[level];
        if (prospect->cell == ojb_cell_at(belief, belief->leader_cell))
            fails_if_leader = side[leader_is_in].fails[level];
    }
    double nats = ojb_entropy(fails / total) - entropy / total;

    /* The information holds the leader against all suspects; its odds are against the others. */
    const double lead = leader->probability;
    if (lead > 0.05 && total > lead) {
        const double all = within_odds(fails / total);
        const double others = within_odds((fails - lead * fails_if_leader) / (total - lead));

        nats += lead * (fails_if_leader * log(all / others) +
                        (1 - fails_if_leader) * log((1 - all) / (1 - others)));
    }
    return (OjbGain){MAX(nats, 0), runs / total};
}
