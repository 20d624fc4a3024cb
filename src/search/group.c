/* Suspects that stay together because the points between them cannot be tested. */

#include "internal.h"

static bool go_together(const OjbSearch *search, const OjbCell *a, const OjbCell *b)
{
    for (unsigned i = 0; i < search->belief.tested->len; i++) {
        const OjbMark *mark = ojb_tested_at(search, i);

        if (ojb_search_is_testable(search, mark) &&
            ojb_cell_is_in(a, &mark->point) != ojb_cell_is_in(b, &mark->point))
            return false;
    }
    return true;
}

OjbGroup ojb_group_find(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    const OjbCell *seed = ojb_cell_at(belief, belief->heaviest);
    OjbGroup group = {0};

    for (unsigned s = 0; s < belief->cells->len; s++) {
        OjbCell *cell = ojb_cell_at(belief, s);

        cell->grouped = cell->prior > 0 && go_together(search, cell, seed);
        if (cell->grouped) {
            group.mixed |= s > 0 && cell->chain != seed->chain;
            group.mass += cell->mass;
            group.size += cell->last - cell->first + 1;
        }
    }
    return group;
}

bool ojb_group_is_split(const OjbSearch *search, const OjbPoint *point)
{
    bool reached = false;
    bool ahead = false;

    for (unsigned s = 0; s < search->belief.cells->len; s++) {
        const OjbCell *cell = ojb_cell_at(&search->belief, s);

        reached |= cell->grouped && point->at[cell->chain] >= cell->first;
        ahead |= cell->grouped && point->at[cell->chain] < cell->last;
    }
    return reached && ahead;
}

bool ojb_group_is_hopeless(const OjbSearch *search, OjbGroup group, bool only_skipped)
{
    unsigned tries = 0;

    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);
        const bool skipped = mark->skipped || !search->layout->any_build;

        tries += ojb_mark_is_dead(mark) && (skipped || !only_skipped) &&
                 ojb_group_is_split(search, &mark->point);
    }
    /* Enough to bisect for both ends of a broken stretch, and some for other combinations. */
    return tries >= 2 * g_bit_storage(group.size) + (group.mixed ? 8 : 3);
}
