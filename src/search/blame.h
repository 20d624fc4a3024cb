#pragma once

/* Who is to blame, if each build may have a failure rate of its own. See spread.h. */

#include "inquiry.h"

/* What the inquiry believes before it weighs the builds. */
typedef struct {
    double older;       /* the chance that the fault is older than the range */
    bool saw_mending;   /* so that the failure has probably come back */
    bool further_cause; /* There is one that was not found. */
} OjbStory;

typedef struct {
    OjbStory story;
    GArray *builds;    /* of OjbSeen: those that hold no cause which the line takes off */
    GArray *suspects;  /* of OjbSuspect, in the timeline's order */
    double older;      /* with the suspects' probabilities, it adds up to 1 */
    OjbSuspect target; /* the median of the suspects */
    GArray *theories;  /* of OjbTheory, with their probabilities if the target is the cause */
} OjbBlame;

/* Whether a build has failed that holds no cause which the line takes off. */
bool ojb_blame_has_failure(const OjbInquiry *inquiry);
/* Weighs all the runs of the inquiry. */
OjbBlame ojb_blame_weigh(const OjbInquiry *inquiry, const OjbStory *story);
void ojb_blame_clear(OjbBlame *blame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbBlame, ojb_blame_clear)

/* Of OjbTheory: those about the suspect, with their priors. */
GArray *ojb_blame_theories(const OjbBlame *blame, OjbSuspect suspect);
/* The chance that the build has the fault, if the target is the cause. */
double ojb_blame_predict(const OjbBlame *blame, const OjbVariant *build);
/* The share of the suspects' probability that the build holds. */
double ojb_blame_share(const OjbBlame *blame, const OjbVariant *build);
