/*
 * A failure may need a second, earlier commit of another chain. On the timeline that changes
 * nothing. Off it, a point can hold the culprit, lack its partner and pass, and such a pass must
 * not clear the culprit.
 */

#include "internal.h"

/* Allowed for where the timeline can settle the matter. */
#define PARTNER_PRIOR 0.1

void ojb_partner_locate(const OjbSearch *search, OjbCell *cell)
{
    const OjbLayout *layout = search->layout;
    unsigned low = 0;

    cell->partner = 0;
    if (layout->problem.n_chains == 1)
        return;
    for (unsigned high = layout->length; low < high;) {
        const unsigned middle = low + (high - low) / 2;

        if (layout->timeline[(size_t)middle * layout->problem.n_chains + cell->chain] >= cell->last)
            high = middle;
        else
            low = middle + 1;
    }
    cell->company = ojb_layout_point(layout, low);
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);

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

double ojb_partner_prior(const OjbSearch *search)
{
    /* Where points cannot be had, a partner that cannot be ruled out must not block the answer. */
    return ojb_search_has_obstacles(search) ? ojb_layout_mistake(search->layout) : PARTNER_PRIOR;
}
