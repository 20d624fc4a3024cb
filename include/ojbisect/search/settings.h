#pragma once

/*
 * Which of several ways to run a test fails most often per hour? Pure, like the search. Arm 0 is
 * the way that is in use, and each other arm multiplies its failure rate by an unknown factor.
 */

#include "ojbisect/base/outcome.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    OjbTally tally; /* Runs that were no evidence count as passes, since they took their time. */
    double seconds; /* of those runs together */
    double share;   /* until it has run: how long a run is thought to be beside arm 0; 0 means 1 */
    unsigned pending; /* runs under way */
    bool dropped;
} OjbArm;

typedef struct {
    unsigned best; /* 0 unless another arm seems better */
    unsigned next; /* the arm to run */
    unsigned runs; /* how often before choosing again, unless it fails sooner */
    bool settled;  /* More runs would cost more than they are likely to save. */
    bool sure;     /* The best arm is clearly better than arm 0. */
} OjbArmChoice;

typedef enum {
    OJB_ARMS_LIKELY,  /* the best guess for a search, found cheaply */
    OJB_ARMS_FURTHER, /* the same, when arm 0 has a setting already */
    OJB_ARMS_DEAR,    /* the same, when checking the answer costs half a search without a setting */
    OJB_ARMS_PROVEN,  /* an answer for a person, for which every arm is run */
} OjbArmGoal;

OjbArmChoice ojb_arms_choose(const OjbArm *arms, unsigned count, OjbArmGoal goal);

/* Whether the first runs as reported leave it open if the failure is too frequent to provoke. */
bool ojb_steadiness_is_open(OjbTally tally);
bool ojb_failure_is_steady(OjbTally tally);
/* Whether settings are worth trying for a search that has begun. */
bool ojb_failure_is_rare(OjbTally tally);
