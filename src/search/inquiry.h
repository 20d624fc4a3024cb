#pragma once

/*
 * What the steps of ojb_causes_find() share. Once the lab has stopped, they do nothing.
 *
 * A *line* is the range as it is searched at present: causes that were found are reverted on it,
 * and it may start after a *mending*, a commit that fixed an earlier cause. The search of a line
 * proposes a suspect, its *nominee*, and *trials* of two builds decide about it. A trial bets on
 * the side that each failure lands on, and ends as DIFFER once its *winnings* reach its *stake*,
 * which builds that are alike do once in `stake` trials at most. It ends as SILENT when its
 * *patience*, a number of runs without a failure, is used up.
 */

#include "ledger.h"

/* A trial that was held. One that is held again keeps what it knew before its first run. */
typedef struct {
    OjbTrialPair pair;
    OjbTrialPlan plan;
    OjbTally heard; /* the plan's bad runs up to their last failure, which set the patience */
    OjbTrial *trial;
    unsigned sittings;
} OjbHeld;

typedef struct {
    const OjbProblem *problem;
    const OjbLab *lab;
    bool stopped;
    bool nominates;
    bool owes_control; /* The stakes were lowered, on condition that the good end passes. */
    OjbPoint end;

    OjbLine line;
    OjbSearch *search; /* the last one. Its points count from the line's origin */
    OjbSearch *first;  /* the last one on the first line, until a cause is found */
    OjbLedger *ledger;
    GArray *held;         /* of OjbHeld: the trials on this line */
    GArray *dead;         /* of OjbVariant: those that cannot be tested */
    GArray *faulty;       /* of OjbVariant: those on this line that fail, if only seldom */
    OjbTally carried_bad; /* from the lines before this one */
    OjbTally carried_good;
    bool ends_differ;  /* on this line, by a trial */
    bool seemed_alike; /* a nominee's trial has said so, which the ends need only bear out */
    unsigned doubts;   /* nominees that were given up early */
    unsigned alikes;   /* trials of nominees in which both sides failed alike */
    unsigned silences;
    unsigned refutations;
    OjbProof last; /* of the last trial that had runs */
    OjbProof ends;
} OjbInquiry;

/* How much evidence against its side WITH ends a trial. */
typedef enum {
    OJB_RIGOUR_CONTROL, /* of a build against itself, until it fails */
    OJB_RIGOUR_PROBE,   /* the same, with more patience */
    OJB_RIGOUR_SAMPLE,  /* just enough runs to place each build, where many builds decide */
    OJB_RIGOUR_GLANCE,  /* the first sign */
    OJB_RIGOUR_VETO,    /* the same, where another trial gives the proof, so less is at stake */
    OJB_RIGOUR_USUAL,
    OJB_RIGOUR_THOROUGH, /* enough to be reported as the answer */
} OjbRigour;

/* line.c */

/* A point of the line's search, counted from the good end of the whole range. */
OjbPoint ojb_line_whole_point(const OjbLine *line, OjbPoint point);
bool ojb_line_takes_off(const OjbLine *line, OjbSuspect suspect);
/* Whether it has to take that suspect off by force. */
bool ojb_line_forces(const OjbLine *line, OjbSuspect suspect);
/* The variant without the line's causes. */
OjbVariant ojb_line_take_off(const OjbLine *line, OjbVariant variant);

/* inquiry.c */

void ojb_inquiry_init(OjbInquiry *inquiry, const OjbProblem *problem, const OjbLab *lab);
void ojb_inquiry_clear(OjbInquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbInquiry, ojb_inquiry_clear)

/* To be called when the line's origin or its removed causes have changed. */
void ojb_inquiry_start_line(OjbInquiry *inquiry, const OjbCause *last);
/* The line's candidate at a point that counts from the good end of the whole range. */
OjbVariant ojb_inquiry_variant(const OjbInquiry *inquiry, const OjbPoint *point);
/* The chain that the timeline advances next from that point on it. */
unsigned ojb_inquiry_next_chain(const OjbInquiry *inquiry, const OjbPoint *point, unsigned step);
/* The point of the timeline that has just taken that suspect. */
OjbPoint ojb_inquiry_point_of(const OjbInquiry *inquiry, OjbSuspect suspect);
/* Whether the present search has seen the suspect's own build fail. */
bool ojb_inquiry_saw_fail(const OjbInquiry *inquiry, OjbSuspect suspect);
/* Searches the line anew, with the suspects weighted by the trials so far. */
OjbStatus ojb_inquiry_search(OjbInquiry *inquiry);
/* The last search's leader, with the runs on its two sides. */
OjbCause ojb_inquiry_leader(const OjbInquiry *inquiry);
/* Whether a trial has found that the variant cannot be made or tested. */
bool ojb_inquiry_is_dead(const OjbInquiry *inquiry, const OjbVariant *variant);
/* RUNNING if the lab has stopped. Leaves the runs in inquiry->last. */
OjbTrialOutcome ojb_inquiry_try(OjbInquiry *inquiry, const OjbTrialPair *pair, OjbRigour rigour);
OjbTrialOutcome ojb_inquiry_try_ends(OjbInquiry *inquiry, OjbRigour rigour);
/* Whether a trial on this line has seen the clean build fail. With NULL, any build. */
bool ojb_inquiry_has_failed(const OjbInquiry *inquiry, const OjbVariant *variant);
void ojb_inquiry_tell(const OjbInquiry *inquiry, const OjbInquiryEvent *event);

static inline OjbTrialPair ojb_trial_pair(OjbVariant with, OjbVariant without)
{
    return (OjbTrialPair){.sides = {without, with}};
}

/* Whether the side WITHOUT failed at least as often as the other. */
static inline bool ojb_trial_goes_against(OjbTrialOutcome outcome)
{
    return outcome == OJB_TRIAL_REVERSED || outcome == OJB_TRIAL_ALIKE;
}

/* causes.c */

/* The causes that still matter at the bad end. */
unsigned ojb_causes_count_named(const OjbCauses *found);

/* examine.c */

typedef enum {
    OJB_EXAMINED_UPHELD,
    OJB_EXAMINED_UNPROVEN,   /* its build differs from its parent's, but no intervention agrees */
    OJB_EXAMINED_REJECTED,   /* for now: the search has to go on */
    OJB_EXAMINED_UNTESTABLE, /* no trial can be made */
    OJB_EXAMINED_CHECK_ENDS, /* the failure shows everywhere or nowhere */
} OjbExamined;

/* Fills in the cause's proof. It may turn out to be the commit before the nominee. */
OjbExamined ojb_examine(OjbInquiry *inquiry, OjbCause *cause, bool may_doubt);
/* Puts a suspect in the cause's place, if a trial can prove it. `last_resort` may be NULL. */
bool ojb_examine_prove(OjbInquiry *inquiry, OjbSuspect suspect, const OjbTrialPair *last_resort,
                       OjbCause *cause);
/* Sets the search's evidence aside if the last trial contradicts it, or else if `anyway`. */
void ojb_examine_search(OjbInquiry *inquiry, bool anyway);

/* mending.c */

/* Tries the later builds that may pass. If the cause was mended, the line now starts after that. */
bool ojb_mending_skip(OjbInquiry *inquiry, const OjbCause *cause);
#define OJB_MOST_SURVEYED 16

/* The later builds that have to fail if a cause lasts to the bad end. A long range is sampled. */
typedef struct {
    OjbLine line;
    OjbPoint points[OJB_MOST_SURVEYED];
    unsigned count;
} OjbSurvey;

/* Takes those of the present line that its search has not seen fail. */
OjbSurvey ojb_survey_plan(const OjbInquiry *inquiry, const OjbCause *cause);
/* Like ojb_mending_skip(), as the last resort where the cause cannot be taken off the bad end. */
bool ojb_survey_finds_mending(OjbInquiry *inquiry, const OjbCause *cause, const OjbSurvey *survey);

/* control.c */

/* False if a build that has to pass for the only cause has failed, or could not be run. */
bool ojb_control_passes(OjbInquiry *inquiry, OjbCause *cause);

/* review.c */

/* Tests a doubtful answer on further builds. Causes may be dropped, replaced or added. */
void ojb_review(OjbInquiry *inquiry, OjbCauses *found);
