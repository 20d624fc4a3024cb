#pragma once

/*
 * Ends for all components at once: a date, a release, a JDK update, a finished build or a revision.
 */

#include "ojbisect/git/timeline.h"
#include "ojbisect/issue/version.h"

typedef struct {
    char *text; /* NULL if there is no such end */
    bool is_good;
    bool is_reported; /* so it can only be a version, and never names a file or a URL */
} OjbEnd;

/* Both ends of a hunt, in the order of a range: the older first. */
typedef struct {
    OjbEnd ends[2];
    GStrvBuilder *told; /* gets a sentence on each end that is resolved, or is NULL */
    GStrv also_good;    /* further ends like the good one, or NULL */
} OjbEnds;

void ojb_ends_clear(OjbEnds *ends);
/* The index of the good end or of the bad one. */
unsigned ojb_ends_index(bool find_fix, bool is_good);

/*
 * Fills in the ends that the OjbRange lack, adds ranges for the other components, and says what
 * each end was resolved to. A finished build is imported into the cache.
 */
OJB_MUST_CHECK bool ojb_ends_resolve(const OjbEnds *ends, bool find_fix, const OjbRecipe *recipe,
                                     OjbHistory *history, const char *cache, GPtrArray *ranges,
                                     const OjbObserver *observer, GError **error);
/*
 * If the ranges are long, gives each built component without a range one over the same dates. An
 * old OpenJ9 does not build with a new OMR, and the cause may lie in either.
 */
OJB_MUST_CHECK bool ojb_ends_follow(const OjbEnds *ends, const OjbRecipe *recipe,
                                    OjbHistory *history, GPtrArray *ranges, bool find_fix,
                                    const OjbObserver *observer, GError **error);
/* NULL if the component has none. */
OjbRange *ojb_ranges_find(const GPtrArray *ranges, const char *component);
