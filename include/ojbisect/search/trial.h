#pragma once

/*
 * A trial asks whether one build fails more often than another. A coin picks the side of every
 * run. So if the two are alike, a failure lands on a side only by the coin, whatever time, load or
 * the choice of host do to the rate. Pure, like the search.
 */

#include "ojbisect/search/search.h"

/* The sides are the positions of the trial's points. */
typedef enum {
    OJB_SIDE_WITHOUT, /* expected to pass */
    OJB_SIDE_WITH,    /* expected to fail */
} OjbSide;

typedef struct {
    OjbTally known_bad; /* earlier runs, which hint at the rates and prove nothing */
    OjbTally known_good;
    double rate_hint;     /* or 0 */
    double stake;         /* builds that are alike end as DIFFER once in so many trials, at most */
    double reversed_odds; /* against DIFFER, at which the trial ends as REVERSED */
    double alike_odds;    /* the same for ALIKE */
    /* passes of the side WITH to allow for each failure so far, and for one more */
    unsigned patience;
    guint32 seed;     /* of the coin */
    bool tells_apart; /* REVERSED and ALIKE have to beat each other too */
    bool probes; /* Both sides are one build. Its first failure gives ALIKE, and none SILENT. */
} OjbTrialPlan;

typedef enum {
    OJB_TRIAL_RUNNING,
    OJB_TRIAL_DIFFER,     /* the side WITH fails more often */
    OJB_TRIAL_REVERSED,   /* the other side does */
    OJB_TRIAL_ALIKE,      /* both fail, and about as often */
    OJB_TRIAL_SILENT,     /* the failure hardly shows on either */
    OJB_TRIAL_UNTESTABLE, /* a side was skipped */
} OjbTrialOutcome;

typedef struct OjbTrial OjbTrial;

OjbTrial *ojb_trial_new(const OjbTrialPlan *plan);
void ojb_trial_free(OjbTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbTrial, ojb_trial_free)

void ojb_trial_add(OjbTrial *trial, OjbSide side, OjbTally tally);
/* A person's verdict. It counts as the number of runs that would settle that side. */
void ojb_trial_add_verdict(OjbTrial *trial, OjbSide side, bool bad);
void ojb_trial_add_pending(OjbTrial *trial, OjbSide side, int runs);
void ojb_trial_skip(OjbTrial *trial, OjbSide side);

OjbTrialOutcome ojb_trial_outcome(OjbTrial *trial);
/* The side of the next run. It follows from the seed and the counts, so nothing need be stored. */
OjbSide ojb_trial_toss(OjbTrial *trial);
/* How many runs a job may hold where a job for each run would be too slow. */
unsigned ojb_trial_stride(const OjbTrial *trial);
/* For a person, who takes the sides in turns: the next side, and how many runs it gets. */
OjbSide ojb_trial_advise(const OjbTrial *trial, unsigned *runs);
/* A rough count of the runs still to come. */
double ojb_trial_remaining(OjbTrial *trial);

OjbTally ojb_trial_tally(const OjbTrial *trial, OjbSide side);
/* The verdicts for "bad" less those for "good". */
int ojb_trial_verdict(const OjbTrial *trial, OjbSide side);
bool ojb_trial_is_skipped(const OjbTrial *trial, OjbSide side);
/* What a bet on DIFFER has made of one unit. If the sides are alike, its mean is 1 at any time. */
double ojb_trial_winnings(const OjbTrial *trial);
/* The log of the chance of the runs, if each side has the fault or lacks it as given. */
double ojb_trial_log_likelihood(const OjbTrial *trial, bool without_is_bad, bool with_is_bad);
