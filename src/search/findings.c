/* The belief, in the form in which callers show it. */

#include "internal.h"

static int by_probability(const void *a, const void *b)
{
    const double first = ((const OjbSuspect *)a)->probability;
    const double second = ((const OjbSuspect *)b)->probability;

    /* Rounding must not reorder suspects of the same weight. */
    return (second > first * (1 + 1e-9)) - (first > second * (1 + 1e-9));
}

void ojb_suspects_sort(GArray *suspects)
{
    g_array_sort(suspects, by_probability);
}

static void append_cell(const OjbLayout *layout, const OjbCell *cell, GArray *suspects)
{
    for (unsigned at = cell->first; at <= cell->last; at++) {
        const double share = ojb_layout_prior(layout, cell->chain, at) / cell->prior;
        const OjbSuspect suspect = {cell->chain, at, cell->mass * share};

        g_array_append_val(suspects, suspect);
    }
}

GArray *ojb_search_suspects(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    GArray *suspects = g_array_sized_new(FALSE, FALSE, sizeof(OjbSuspect), search->layout->length);

    for (unsigned s = 1; s < belief->cells->len; s++)
        append_cell(search->layout, ojb_cell_at(belief, s), suspects);
    ojb_suspects_sort(suspects);
    return suspects;
}

double ojb_search_base_probability(OjbSearch *search)
{
    return ojb_cell_at(ojb_belief(search), 0)->mass;
}

unsigned ojb_search_shortlist(OjbSearch *search)
{
    if (ojb_search_status(search) == OJB_STATUS_AMBIGUOUS) {
        const OjbGroup group = ojb_group_find(search);

        return group.size - ojb_cell_at(&search->belief, 0)->grouped;
    }
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    double sum = ojb_search_base_probability(search);
    unsigned count = 0;

    while (count < suspects->len && sum < search->layout->problem.confidence)
        sum += g_array_index(suspects, OjbSuspect, count++).probability;
    return count;
}

OjbRates ojb_search_rates(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    double bad[OJB_RATES] = {0};
    double good[OJB_RATES] = {0};

    for (unsigned s = 0; s < belief->cells->len; s++) {
        const OjbCell *cell = ojb_cell_at(belief, s);

        for (unsigned i = 0; i < OJB_RATES; i++) {
            bad[i] += cell->mass * cell->bad[i];
            good[i] += cell->mass * cell->good[i];
        }
    }
    return (OjbRates){ojb_grid_interval(&search->layout->grid, bad),
                      ojb_grid_interval(&search->layout->grid, good)};
}

void ojb_search_sides(OjbSearch *search, OjbTally *bad, OjbTally *good)
{
    const OjbSuspect leader = ojb_belief(search)->leader;

    *bad = search->layout->problem.known_bad;
    *good = search->layout->problem.known_good;
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);

        ojb_tally_add(mark->point.at[leader.chain] >= leader.position ? bad : good,
                      ojb_hosts_tally(search, mark));
    }
}

/* Of the points at that position which have failed, or passed, the nearest to `near`. */
static OjbPoint nearest_tested(const OjbSearch *search, OjbSuspect at, bool failed,
                               const OjbPoint *near, OjbPoint otherwise)
{
    unsigned shortest = UINT_MAX;

    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);
        const unsigned away = ojb_point_distance(&mark->point, near);

        if (mark->point.at[at.chain] == at.position && away < shortest &&
            (failed ? mark->tally.failures : mark->tally.passes) > 0) {
            otherwise = mark->point;
            shortest = away;
        }
    }
    return otherwise;
}

void ojb_search_bracket(const OjbSearch *search, OjbSuspect suspect, OjbPoint *failing,
                        OjbPoint *passing)
{
    const OjbLayout *layout = search->layout;
    const unsigned step = ojb_layout_step_to(layout, suspect.chain, suspect.position);

    *failing =
        nearest_tested(search, suspect, true, &(OjbPoint){0}, ojb_layout_point(layout, step));
    *passing = *failing;
    passing->at[suspect.chain] = --suspect.position;
    *passing = nearest_tested(search, suspect, false, failing, *passing);
}

/* In nats, taking the suspects of a cell as equals. */
static double entropy_of(const OjbBelief *belief)
{
    double entropy = 0;

    for (unsigned s = 0; s < belief->cells->len; s++) {
        const OjbCell *cell = ojb_cell_at(belief, s);

        if (cell->mass > 0)
            entropy -= cell->mass * log(cell->mass / (cell->last - cell->first + 1));
    }
    return entropy;
}

double ojb_search_remaining(OjbSearch *search)
{
    if (ojb_search_status(search) != OJB_STATUS_RUNNING)
        return 0;
    const OjbLayout *layout = search->layout;
    const OjbCosts *costs = &search->costs;
    const OjbBelief *belief = ojb_belief(search);
    const double spread = entropy_of(belief);
    const double proof = MAX(log((1 - belief->leader.probability) / layout->doubt), 0);
    const double points = spread / G_LN2 + !ojb_status_is_reproduced(search);
    /* A nat takes about e failures' worth of runs if the failure is rare, and one run at best. */
    const double runs = layout->problem.fixed_runs > 0
                            ? MAX(points, 0.5) * layout->problem.fixed_runs
                            : points + (spread + proof / 2) * G_E * (1 / belief->rate - 0.7);
    const bool builds = layout->any_build && !layout->problem.prebuilt_only;

    return (builds ? points * costs->build : 0) + MAX(runs / costs->runners, points) * costs->run;
}
