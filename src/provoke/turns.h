#pragma once

/* The policy of all the experiments here: a few points, and a rule for whose turn it is. */

#include "ojbisect/runner/runner.h"
#include "ojbisect/search/settings.h"

/* All that one point has done. */
typedef struct {
    OjbTally tally;
    unsigned others; /* the runs that failed in another way */
    unsigned errors;
    double seconds;
    unsigned pending;
    bool untestable;
} OjbSideCount;

typedef struct {
    bool done;
    unsigned side;
    unsigned runs; /* The rule is asked again after so many, or after any run that does not pass. */
} OjbTurn;

typedef struct {
    unsigned count;
    OjbSideCount *sides;
    const OjbPoint *points; /* of the sides; NULL if each is at its index */
    OjbTurn (*rule)(const OjbSideCount *sides, unsigned count, void *data);
    void *data;
    bool counts_others;   /* Other failures never make a side untestable. */
    bool takes_more_runs; /* as in OjbPolicy */
} OjbTurns;

/* Adds the question's stored runs to `sides`, and then runs until the rule is done. */
OJB_MUST_CHECK bool ojb_turns_take(OjbRunner *runner, const OjbQuestion *question,
                                   const OjbTurns *turns, bool *out_of_budget, GError **error);

static inline unsigned ojb_side_runs(const OjbSideCount *side)
{
    return ojb_tally_runs(side->tally) + side->others + side->errors;
}

/*
 * Runs a build as reported until it has failed so often, or search.reproduce_runs times. These runs
 * show which failure counts from then on.
 */
OJB_MUST_CHECK bool ojb_reproduce(OjbRunner *runner, const char *name, const OjbRunSpec *build,
                                  unsigned failures, OjbSample *sample, GError **error);
