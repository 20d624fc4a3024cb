/* When a search is over, and with what. */

#include "internal.h"

/* A misfit that no further run will explain away. */
#define BEYOND_REPAIR 30.0
/* The leader's probability at which it is put to a trial, if builds cost nothing. */
#define NOMINATION 0.62
/* What a trial of the wrong leader wastes in runs, as the number of failures that take as long. */
#define REFUTATION 1.6
/* The same probability for the good end, whose trial is a long one. */
#define BASE_NOMINATION 0.9

bool ojb_status_is_reproduced(const OjbSearch *search)
{
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);

        if (mark->tally.failures > 0 || mark->verdict > 0)
            return true;
    }
    return search->layout->problem.reproduced;
}

static OjbStatus while_reproducing(OjbSearch *search)
{
    const OjbProblem *problem = &search->layout->problem;
    OjbMark end;

    if (!ojb_options_bad_end(search, &end))
        return OJB_STATUS_AMBIGUOUS;
    const bool exhausted = problem->fixed_runs > 0 ? ojb_fixed_lacking(search, &end) == 0
                                                   : search->reproduce_runs > 0 &&
                                                         end.tally.passes >= search->reproduce_runs;
    return exhausted || end.verdict < 0 ? OJB_STATUS_NOT_REPRODUCED : OJB_STATUS_RUNNING;
}

static bool is_ambiguous(OjbSearch *search)
{
    if (!ojb_search_has_obstacles(search))
        return false;
    const OjbGroup group = ojb_group_find(search);
    if (group.mass < 1 - search->layout->doubt)
        return false;

    const GArray *options = ojb_options(search);
    for (unsigned i = 0; i < options->len; i++) {
        if (ojb_group_is_split(search, &g_array_index(options, OjbExperiment, i).point))
            return false;
    }
    return true;
}

/* Whether none of the possible tests would give any information. */
static bool is_stuck(OjbSearch *search)
{
    if (!ojb_search_has_obstacles(search))
        return false;
    const GArray *options = ojb_options(search);

    for (unsigned i = 0; i < options->len; i++) {
        const OjbPoint *point = &g_array_index(options, OjbExperiment, i).point;

        for (unsigned level = 1; level < OJB_WINDOW; level += 2) {
            if (ojb_gain(search, point, level).nats > search->layout->doubt / 1000)
                return false;
        }
    }
    return true;
}

/*
 * A wrong nominee costs two builds, so the more a build costs compared with a run, the surer it
 * must be.
 */
static bool has_nominee(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    const OjbCosts *costs = &search->costs;
    const double runs = REFUTATION * costs->run * MAX(1 / (belief->rate * costs->runners), 1);
    const double doubt = (1 - NOMINATION) * runs / (runs + costs->build);
    const double least = belief->leader.position > 0 ? 1 - doubt : MAX(1 - doubt, BASE_NOMINATION);

    return belief->leader.probability >= MIN(least, 1 - search->layout->doubt);
}

/* As if a single change had to explain the evidence. */
static OjbStatus believed(OjbSearch *search)
{
    const OjbSuspect *leader = &ojb_belief(search)->leader;
    const bool fixed = search->layout->problem.fixed_runs > 0;
    OjbMark next;

    if (fixed && ojb_fixed_due(search, &next))
        return OJB_STATUS_RUNNING;
    if (search->layout->problem.nominates && has_nominee(search))
        return leader->position > 0 ? OJB_STATUS_FOUND : OJB_STATUS_NOT_IN_RANGE;
    if (ojb_contrast_lacks(search, &next) && !ojb_hosts_are_hopeless(search))
        return OJB_STATUS_RUNNING;
    if (leader->probability >= 1 - search->layout->doubt)
        return leader->position > 0 ? OJB_STATUS_FOUND : OJB_STATUS_NOT_IN_RANGE;
    if (is_ambiguous(search))
        return OJB_STATUS_AMBIGUOUS;
    if ((fixed ? !ojb_fixed_choose(search, &next) : is_stuck(search)) ||
        ojb_hosts_are_hopeless(search))
        return OJB_STATUS_INCONCLUSIVE;
    return OJB_STATUS_RUNNING;
}

static OjbStatus decide(OjbSearch *search)
{
    if (!ojb_status_is_reproduced(search))
        return while_reproducing(search);
    const OjbStatus status = believed(search);
    double strength = 0;

    if (status == OJB_STATUS_RUNNING && ojb_silence_is_too_long(search))
        return OJB_STATUS_INCONCLUSIVE;
    /* The trials that follow tell several causes apart. */
    if (search->layout->problem.nominates)
        return status;
    /* Looking for a misfit takes time, and a few failures cannot make a gross one. */
    if ((status == OJB_STATUS_RUNNING && ojb_search_failures(search) < 10) ||
        ojb_misfit(search, &strength) == OJB_MISFIT_NONE)
        return status;
    return status == OJB_STATUS_RUNNING && strength < BEYOND_REPAIR ? status
                                                                    : OJB_STATUS_INCONCLUSIVE;
}

OjbStatus ojb_search_status(OjbSearch *search)
{
    if (!search->fresh.status)
        search->status = decide(search);
    search->fresh.status = true;
    return search->status;
}
