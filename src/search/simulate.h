#pragma once

/* Hunts in a made-up world, for estimates, the benchmark and the tests. */

#include "ojbisect/search/search.h"

typedef struct OjbWorld OjbWorld;
struct OjbWorld {
    OjbSuspect culprit; /* at position 0 if every point is bad */
    double bad_rate;
    double good_rate;
    double (*rate)(const OjbWorld *world, const OjbPoint *point); /* if set, replaces the above */
    bool (*builds)(const OjbWorld *world, const OjbPoint *point); /* NULL: all do */
    unsigned haste; /* above 1, so many times the runs between two plans: faster but rougher */
    GRand *random;
};

typedef struct {
    unsigned builds;
    unsigned runs;
    unsigned plans;
    double seconds;
} OjbEffort;

/*
 * Drives the search to its end, or for at most that many plans. With as many builders as runners
 * they are the same workers, as on a farm.
 */
OjbEffort ojb_simulate(OjbSearch *search, const OjbWorld *world, unsigned max_plans);
