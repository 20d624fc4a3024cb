/*
 * The belief pools all bad points, which takes their rates to be equal. If the rate climbs along
 * the range instead, one lucky failure and a few passes of its parent look like the change. And off
 * the timeline, a point may pass for want of a second commit. So a commit is named only once the
 * runs with it differ from those without it, all else being equal.
 */

#include "internal.h"

/* The likelihood ratio that is asked for is the inverse of this share of the doubt. */
#define STRICTNESS 0.8

double ojb_tally_log_likelihood(OjbTally tally)
{
    const unsigned runs = ojb_tally_runs(tally);

    return runs ? -(double)runs * ojb_entropy((double)tally.failures / runs) : 0;
}

double ojb_tallies_contrast(OjbTally a, OjbTally b)
{
    const OjbTally both = {a.passes + b.passes, a.failures + b.failures};

    return ojb_tally_log_likelihood(a) + ojb_tally_log_likelihood(b) -
           ojb_tally_log_likelihood(both);
}

static double contrast_of(OjbTally parent, OjbTally child)
{
    return (double)child.failures * parent.passes > (double)parent.failures * child.passes
               ? ojb_tallies_contrast(parent, child)
               : 0;
}

/* Two points that differ in the leader alone. */
typedef struct {
    OjbMark parent;
    OjbMark child;
    unsigned untested; /* how many of the two; UINT_MAX if they cannot be compared */
} Pair;

static Pair pair_at(const OjbSearch *search, OjbPoint point)
{
    const OjbSuspect *leader = &search->belief.leader;
    Pair pair;

    point.at[leader->chain] = leader->position - 1;
    pair.parent = ojb_search_look_up(search, &point);
    point.at[leader->chain] = leader->position;
    pair.child = ojb_search_look_up(search, &point);
    pair.untested = !ojb_mark_is_tested(&pair.parent) + !ojb_mark_is_tested(&pair.child);
    pair.parent.tally = ojb_hosts_tally(search, &pair.parent);
    pair.child.tally = ojb_hosts_tally(search, &pair.child);

    const OjbCell *cell = ojb_cell_at(&search->belief, search->belief.leader_cell);
    if (!ojb_search_is_testable(search, &pair.parent) ||
        !ojb_search_is_testable(search, &pair.child) ||
        (cell->partner > 0.5 && ojb_partner_may_lack(search->layout, cell, &point)))
        pair.untested = UINT_MAX;
    return pair;
}

static bool differs(const OjbLayout *layout, const Pair *pair)
{
    /* A side that has a person's verdict needs no contrast in runs. */
    return (pair->untested == 0 && (pair->parent.verdict != 0 || pair->child.verdict != 0)) ||
           contrast_of(pair->parent.tally, pair->child.tally) >= -log(layout->doubt * STRICTNESS);
}

/* The contrast is cheapest with about a third of the runs on the child if failures are rare. */
static const OjbMark *shorter_of(const Pair *pair, double rate)
{
    const double on_parent = ojb_tally_runs(pair->parent.tally) + pair->parent.pending;
    const double on_child = ojb_tally_runs(pair->child.tally) + pair->child.pending;

    if (pair->untested > 0)
        return ojb_mark_is_tested(&pair->child) ? &pair->parent : &pair->child;
    return on_child * (1.7 - 0.7 * rate) < on_parent ? &pair->child : &pair->parent;
}

bool ojb_contrast_lacks(OjbSearch *search, OjbMark *next)
{
    const OjbLayout *layout = search->layout;
    const OjbBelief *belief = ojb_belief(search);
    const OjbSuspect *leader = &belief->leader;
    bool off_timeline = false;

    if (!layout->any_build || layout->problem.fixed_runs > 0 || leader->position == 0 ||
        leader->probability < 1 - layout->doubt)
        return false;
    Pair best = pair_at(search, ojb_layout_point(layout, ojb_layout_step_to(layout, leader->chain,
                                                                            leader->position)));
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);
        const unsigned at = mark->point.at[leader->chain];

        if (!ojb_mark_is_tested(mark))
            continue;
        off_timeline |= !ojb_layout_is_on_timeline(layout, &mark->point);
        if (at != leader->position && at + 1 != leader->position)
            continue;
        const Pair pair = pair_at(search, mark->point);
        if (differs(layout, &pair))
            return false;
        if (pair.untested < best.untested)
            best = pair;
    }
    /* Along the timeline alone, a side that was never tested is an end, and taken on trust. */
    if (best.untested == UINT_MAX || (best.untested > 0 && !off_timeline))
        return false;
    *next = *shorter_of(&best, belief->rate);
    return true;
}
