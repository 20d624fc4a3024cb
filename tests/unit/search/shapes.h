#pragma once

/* Problems and shorthands that the search's tests share. */

#include "suite.h"

#include "ojbisect/search/search.h"

#define AT(...) (&(OjbPoint){{__VA_ARGS__}})

/* One chain, or two of the same length that take turns. Builds take 20 minutes and runs 5. */
static inline OjbSearch *search_of(unsigned chains, unsigned length, OjbProblem problem)
{
    const OjbChain each[] = {{.length = length, .needs_build = true},
                             {.length = length, .needs_build = true}};
    g_autofree unsigned *order = g_new(unsigned, chains *length + 1);

    for (unsigned i = 0; i < chains * length; i++)
        order[i] = i % chains;
    problem.chains = each;
    problem.n_chains = chains;
    problem.timeline = order;
    problem.confidence = problem.confidence > 0 ? problem.confidence : 0.99;
    OjbSearch *search = ojb_search_new(&problem);
    ojb_search_set_costs(search, &(OjbCosts){1200, 300, 1, 1});
    return search;
}

static inline OjbSuspect leader_of(OjbSearch *search)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);

    return g_array_index(suspects, OjbSuspect, 0);
}

static inline bool has_found(OjbSearch *search, unsigned chain, unsigned position)
{
    const OjbSuspect leader = leader_of(search);

    return ojb_search_status(search) == OJB_STATUS_FOUND && leader.chain == chain &&
           leader.position == position;
}
