/* The same number of runs for every point, ended early once the pass threshold settles it. */

#include "internal.h"

static bool knows_rates(const OjbProblem *problem)
{
    return problem->known_bad.failures > 0;
}

/* Without a threshold, the failures from which the bad rate is likelier than the good one. */
static unsigned derive_failures(const OjbSearch *search)
{
    const OjbProblem *problem = &search->layout->problem;
    const unsigned runs = problem->fixed_runs;
    const OjbTally bad = knows_rates(problem)
                             ? problem->known_bad
                             : ojb_search_look_up(search, &search->layout->end).tally;
    const OjbTally good = knows_rates(problem) ? problem->known_good
                                               : ojb_search_look_up(search, &(OjbPoint){0}).tally;
    const double p = (bad.failures + 0.5) / (ojb_tally_runs(bad) + 1);
    const double q = (good.failures + 0.1) / (MAX(ojb_tally_runs(good), runs) + 1);
    const double per_pass = log((1 - q) / (1 - p));
    const double cut = p > q ? per_pass / (per_pass + log(p / q)) : p;

    return (unsigned)CLAMP(ceil(runs * cut), 1, runs);
}

static bool measures_ends(const OjbSearch *search)
{
    return search->layout->problem.pass_threshold <= 0 && !knows_rates(&search->layout->problem);
}

unsigned ojb_fixed_lacking(const OjbSearch *search, const OjbMark *mark)
{
    const OjbLayout *layout = search->layout;
    const unsigned runs = layout->problem.fixed_runs;
    const unsigned done = ojb_tally_runs(mark->tally);

    if (mark->verdict != 0 || done >= runs)
        return 0;
    if (done == 0)
        return runs;
    if (measures_ends(search) && (ojb_layout_same(layout, &mark->point, &layout->end) ||
                                  ojb_layout_same(layout, &mark->point, &(OjbPoint){0})))
        return runs - done;

    const unsigned passes =
        layout->problem.pass_threshold <= 0
            ? runs + 1 - derive_failures(search)
            : (unsigned)CLAMP(ceil(layout->problem.pass_threshold * runs - 1e-9), 1, runs);
    const bool settled = mark->tally.passes >= passes || mark->tally.failures > runs - passes;
    return settled ? 0 : runs - done;
}

static bool is_due(const OjbSearch *search, const OjbMark *mark)
{
    return ojb_search_is_testable(search, mark) && ojb_fixed_lacking(search, mark) > 0;
}

bool ojb_fixed_due(OjbSearch *search, OjbMark *mark)
{
    const bool reproduced = ojb_status_is_reproduced(search);

    if ((measures_ends(search) || !reproduced) && ojb_options_bad_end(search, mark) &&
        is_due(search, mark))
        return true;
    *mark = ojb_search_look_up(search, &(OjbPoint){0});
    if (measures_ends(search) && reproduced && is_due(search, mark))
        return true;
    for (unsigned i = 0; i < search->marks->len; i++) {
        *mark = *ojb_mark_at(search, i);
        if (ojb_mark_is_tested(mark) && is_due(search, mark))
            return true;
    }
    return false;
}

bool ojb_fixed_choose(OjbSearch *search, OjbMark *mark)
{
    const GArray *options = ojb_options(search);
    const OjbGroup group = ojb_group_find(search);
    const OjbExperiment *best = NULL;
    double best_score = 0;

    for (unsigned i = 0; i < options->len; i++) {
        const OjbExperiment *option = &g_array_index(options, OjbExperiment, i);
        const bool begun = ojb_search_look_up(search, &option->point).pending > 0 ||
                           option->state == OJB_BUILD_STARTED;
        const double head_start = option->state == OJB_BUILD_UNTRIED ? 1 : 1.2;
        const double score = option->chance * ojb_entropy(option->mass) * head_start + begun;

        /* Outside the group, a point has to be able to remove much of the doubt. */
        if (!ojb_group_is_split(search, &option->point) &&
            MIN(option->mass, 1 - option->mass) <
                MAX((1 - group.mass) / 4, search->layout->doubt / 2))
            continue;
        if (!best || score > best_score) {
            best = option;
            best_score = score;
        }
    }
    if (best)
        *mark = ojb_search_look_up(search, &best->point);
    return best != NULL;
}
