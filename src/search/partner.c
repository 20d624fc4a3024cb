/*
 * A failure may need a second, earlier commit of another chain. On the timeline that changes
 * nothing. Off it, a point can hold the culprit, lack its partner and pass, and such passes must
 * not rule out the culprit for good.
 */

#include "internal.h"

#define PARTNER_ODDS 0.05

void ojb_partner_locate(const OjbSearch *search, OjbCell *cell)
{
    const OjbLayout *layout = search->layout;

    cell->partner = 0;
    if (layout->problem.n_chains == 1)
        return;
    cell->company = ojb_layout_point(layout, ojb_layout_step_to(layout, cell->chain, cell->last));
    for (unsigned i = 0; i < search->belief.tested->len; i++) {
        const OjbMark *mark = ojb_tested_at(search, i);

        if ((mark->tally.failures == 0 && mark->verdict <= 0) ||
            !ojb_cell_is_in(cell, &mark->point))
            continue;
        for (unsigned c = 0; c < layout->problem.n_chains; c++)
            cell->company.at[c] = MIN(cell->company.at[c], mark->point.at[c]);
    }
}

bool ojb_partner_may_lack(const OjbLayout *layout, const OjbCell *cell, const OjbPoint *point)
{
    for (unsigned c = 0; c < layout->problem.n_chains; c++) {
        if (c != cell->chain && point->at[c] < cell->company.at[c])
            return ojb_cell_is_in(cell, point);
    }
    return false;
}

double ojb_partner_odds(const OjbSearch *search)
{
    /*
     * If some points cannot be tested, a partner might never be ruled out, so it gets only a tiny
     * prior.
     */
    return ojb_search_has_obstacles(search) ? ojb_layout_mistake(search->layout) : PARTNER_ODDS;
}
