/*
 * What a test is worth: how far it is expected to raise the log-odds of the true culprit. While
 * the belief is spread out, that is the information which the outcome gives about the culprit.
 * Unlike the information, it does not fade as a leader emerges, and so it also tells how to share
 * the last runs between the leader and its parent.
 */

#include "internal.h"

/* Runs between two plans, as a share of the runs that a failure takes. */
#define STRIDE 0.15
/* What the first failure is worth for what it tells of the rate, in nats, and how many count. */
#define FAILURE_WORTH 0.3
#define FAILURES_WANTED 8.0

typedef struct {
    double fails[OJB_WINDOW];
    double runs[OJB_WINDOW];
    double entropy[OJB_WINDOW];
} Side;

/* What tests of each length would show if the cell holds the culprit. */
typedef struct {
    const OjbCell *cell;
    Side side[2]; /* on a good point and on a bad one */
} Prospect;

GArray *ojb_outlook_cells_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Prospect));
}

static Side forecast(const OjbGrid *grid, const double *rates, unsigned lowest)
{
    Side side = {0};

    for (unsigned i = 0; i < OJB_RATES; i++) {
        const double *fails = grid->fails[i] + lowest;
        const double *runs = grid->runs[i] + lowest;
        const double weight = rates[i];

        if (weight < 1e-7)
            continue;
        for (unsigned k = 0; k < OJB_WINDOW; k++) {
            side.fails[k] += weight * fails[k];
            side.runs[k] += weight * runs[k];
        }
    }
    return side;
}

/* Most plans never look at the longer tests, and logarithms are what takes the time. */
static void reach_level(OjbOutlook *outlook, unsigned level)
{
    for (; outlook->levels <= level; outlook->levels++) {
        for (unsigned s = 0; s < outlook->cells->len; s++) {
            Side *side = g_array_index(outlook->cells, Prospect, s).side;

            side[false].entropy[outlook->levels] = ojb_entropy(side[false].fails[outlook->levels]);
            side[true].entropy[outlook->levels] = ojb_entropy(side[true].fails[outlook->levels]);
        }
    }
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
    outlook->levels = 0;
    outlook->failure_worth = FAILURE_WORTH * (1 - belief->rate) *
                             MAX(1 - ojb_search_failures(search) / FAILURES_WANTED, 0);
    g_array_set_size(outlook->cells, 0);
    for (unsigned s = 0; s < belief->cells->len; s++) {
        const OjbCell *cell = ojb_cell_at(belief, s);

        if (cell->mass < search->layout->doubt * 1e-3)
            continue;
        g_array_set_size(outlook->cells, outlook->cells->len + 1);
        Prospect *prospect = &g_array_index(outlook->cells, Prospect, outlook->cells->len - 1);
        prospect->cell = cell;
        prospect->side[false] = forecast(grid, cell->good, outlook->lowest);
        prospect->side[true] = forecast(grid, cell->bad, outlook->lowest);
    }
    search->fresh.outlook = true;
    return outlook;
}

static double within_odds(double p)
{
    return CLAMP(p, 1e-12, 1 - 1e-12);
}

/*
 * Information compares the leader's predictions with those of all suspects, itself included. Its
 * odds compare them with those of the other suspects only. This is the difference: lead *
 * E[log(P_all / P_others)], over the outcomes if the leader is the culprit.
 */
static double odds_beyond_information(double lead, double fails, double fails_if_leader)
{
    if (lead < 0.05 || lead >= 1)
        return 0;
    const double all = within_odds(fails);
    const double others = within_odds((fails - lead * fails_if_leader) / (1 - lead));

    return lead * (fails_if_leader * log(all / others) +
                   (1 - fails_if_leader) * log((1 - all) / (1 - others)));
}

OjbGain ojb_gain(OjbSearch *search, const OjbPoint *point, unsigned level)
{
    const GArray *prospects = ojb_outlook(search)->cells;
    const OjbBelief *belief = &search->belief;
    const OjbSuspect *leader = &belief->leader;
    double total = 0;
    double fails = 0;
    double entropy = 0;
    double runs = 0;
    double fails_if_leader = 0;

    reach_level(&search->outlook, level);
    for (unsigned s = 0; s < prospects->len; s++) {
        const Prospect *prospect = &g_array_index(prospects, Prospect, s);
        const OjbCell *cell = prospect->cell;
        const Side *side = prospect->side;
        const bool lonely = cell->partner > 0 && ojb_partner_may_lack(search->layout, cell, point);
        const double shows = lonely ? 1 - cell->partner : 1;
        const double bad = cell->mass * shows * ojb_cell_share(search->layout, cell, point);
        const double good = cell->mass - bad;

        total += cell->mass;
        fails += bad * side[true].fails[level] + good * side[false].fails[level];
        entropy += bad * side[true].entropy[level] + good * side[false].entropy[level];
        runs += bad * side[true].runs[level] + good * side[false].runs[level];
        if (cell == ojb_cell_at(belief, belief->leader_cell)) {
            const double in = point->at[leader->chain] >= leader->position ? shows : 0;

            fails_if_leader = in * side[true].fails[level] + (1 - in) * side[false].fails[level];
        }
    }
    fails /= total;
    return (OjbGain){
        MAX(ojb_entropy(fails) - entropy / total, 0),
        odds_beyond_information(leader->probability / total, fails, fails_if_leader) +
            search->outlook.failure_worth * fails,
        runs / total,
    };
}
