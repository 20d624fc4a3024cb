#pragma once

/* Who is to blame, if each build may have a failure rate of its own. See spread.h. */

#include "inquiry.h"
#include "theories.h"

/* What the inquiry believes before it weighs the builds. */
typedef struct {
    bool odd; /* Some runs have gone against the answer. */
    OjbHints hints;
} OjbStory;

typedef struct {
    OjbStory story;
    GArray *builds;    /* of OjbSeen: those that hold no cause which the line takes off */
    GArray *suspects;  /* of OjbSuspect, in the timeline's order */
    GArray *blocks;    /* of OjbBlock */
    double older;      /* with the suspects' probabilities, it adds up to 1 */
    OjbSuspect target; /* the median of the suspects */
    GArray *theories;  /* of OjbTheory, with their probabilities if the target is the cause */
} OjbBlame;

/* The runs of the builds that have failed, and hold no cause which the line takes off. */
OjbTally ojb_blame_failing_runs(const OjbInquiry *inquiry);
/* Weighs all the runs of the inquiry. */
OjbBlame ojb_blame_weigh(const OjbInquiry *inquiry, const OjbStory *story);
void ojb_blame_clear(OjbBlame *blame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbBlame, ojb_blame_clear)

/* Of OjbTheory: those about the suspect, with their priors. */
GArray *ojb_blame_theories(const OjbBlame *blame, OjbSuspect suspect);
/* The chance that the build has the fault, if the target is the cause. */
double ojb_blame_predict(const OjbBlame *blame, const OjbVariant *build);
/* The chance of the theories that pass the test, if the target is the cause. */
double ojb_blame_chance(const OjbBlame *blame, bool (*test)(const OjbTheory *));
/* The share of the suspects' probability that the build holds. */
double ojb_blame_share(const OjbBlame *blame, const OjbVariant *build);
