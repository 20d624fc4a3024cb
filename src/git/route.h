#pragma once

/* The commits that one component passes through, from the older end of its range to the newer. */

#include "ojbisect/git/timeline.h"
#include "repository.h"

/* How far back a range without a good commit reaches: about two years of OpenJ9. */
#define OJB_OPEN_RANGE_COMMITS 2000

typedef struct {
    OjbRepository repository;
    const OjbRange *range;
    GPtrArray *also_good; /* of git_commit */
    GPtrArray *commits;   /* of git_commit, both ends included; just one if it is held still */
    unsigned turn;        /* the index of the oldest: the route runs back to it, and then forward */
    bool open;            /* no good commit is known */
    bool capped;          /* it is open, and older commits were left out */
} OjbRoute;

/* The route borrows the range. */
OjbRoute *ojb_route_find(OjbHistory *history, const OjbRange *range, bool find_fix, GError **error);
void ojb_route_free(OjbRoute *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbRoute, ojb_route_free)
