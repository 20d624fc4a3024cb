#pragma once

/*
 * A policy decides which point of a question runs next, and when the question is answered. It is
 * told the stored runs first and then the new ones, so it needs no saved state of its own.
 */

#include "ojbisect/base/observer.h"
#include "ojbisect/search/search.h"
#include "ojbisect/store/records.h"

typedef struct {
    /*
     * What to start now. It is asked again after each start and each end. A point that is to RUN
     * is built first if need be. It must not WAIT while nothing is under way.
     */
    OjbAction (*next)(void *self, bool can_run, bool can_build);
    bool (*is_done)(void *self);
    /* Gets every run, whatever its outcome. */
    void (*add_run)(void *self, const OjbPoint *point, const OjbRun *run);
    /* Runs under way: they are added when they start, and subtracted however they end. */
    void (*add_pending)(void *self, const OjbPoint *point, int runs);
    /* The point cannot be tested, and must not be chosen again. */
    void (*skip)(void *self, const OjbPoint *point);

    /* The rest may be NULL. Without set_build, a point that does not build is skipped. */
    void (*set_build)(void *self, const OjbPoint *point, OjbBuildState state);
    void (*set_costs)(void *self, const OjbCosts *costs);
    void (*add_manual)(void *self, const OjbPoint *point, const OjbManualResult *result);
    GStrv (*hosts_to_avoid)(void *self);
    /* Fills in what it knows of the suspects and the time to come. */
    void (*show)(void *self, OjbProgress *progress);
} OjbPolicyMethods;

typedef struct {
    const OjbPolicyMethods *methods;
    void *self;
    bool counts_others;   /* it counts other failures too, so they never make a point be skipped */
    bool takes_more_runs; /* it may be given more than it asked for, where a job's setup is slow */
} OjbPolicy;

/* Tells a new policy the stored records of its question, for a reader who runs nothing. */
void ojb_policy_feed(const OjbPolicy *policy, const OjbRecords *records);
