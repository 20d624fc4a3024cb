#pragma once

/*
 * The smallest set of items that makes a test fail, when all of them together do. Each round holds
 * the items found so far, and searches those that are still open for the last one that is needed.
 */

#include "ojbisect/runner/runner.h"

/* The members are those of OjbQuestion, with `members` saying of each item whether it is in. */
typedef struct {
    const char *name; /* "STAGE" or "STAGE:DETAIL" */
    unsigned count;
    const double *weights; /* or NULL. A likely item is found soonest at the front */
    bool (*describe)(void *data, const bool *members, OjbRunSpec *spec, GError **error);
    bool (*review)(void *data, const bool *members, const OjbRun *run, OjbRunVerdict *verdict,
                   GError **error);
    void *data;
    bool skips_early;
} OjbSetQuestion;

typedef struct {
    /*
     * FOUND; NOT_IN_RANGE if it fails with no item at all; AMBIGUOUS if some had to be taken as a
     * group, as the mixes between them could not be tested; or why the search ended early.
     */
    OjbStatus status;
    GArray *items;     /* of unsigned, in the order found: each one's position less one */
    double confidence; /* of the whole set */
    OjbPoint open;     /* the items up to this point are still in question */
    bool cumulative;   /* an item includes those before it on its chain, as a commit does */
} OjbSet;

/* A set of which nothing is known yet. The search goes on while ojb_set_is_open(). */
OjbSet ojb_set_begin(OjbPoint all, bool cumulative);
bool ojb_set_is_open(const OjbSet *set);
/* Ends a round with its search over the open items, and the status that it ended with. */
void ojb_set_take(OjbSet *set, OjbSearch *search, OjbStatus status);

void ojb_set_clear(OjbSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbSet, ojb_set_clear)

/*
 * Plays all rounds over one list of items, and sorts those found.
 *
 * `problem` is as ojb_evidence_problem() gives it, plus base_prior (that no item is needed) and
 * what is known of the rates. The runs of this search are added to its known_bad and known_good.
 */
OJB_MUST_CHECK bool ojb_runner_find_set(OjbRunner *runner, const OjbSetQuestion *question,
                                        OjbProblem *problem, OjbSet *set, GError **error);
