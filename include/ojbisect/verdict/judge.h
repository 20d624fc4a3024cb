#pragma once

/* From what a run left behind to its outcome. */

#include "ojbisect/exec/job.h"
#include "ojbisect/search/stats.h"
#include "ojbisect/store/records.h"
#include "ojbisect/verdict/focus.h"

typedef struct OjbJudge OjbJudge;

/* The test and the symptom, which may be NULL, must outlive it. */
OjbJudge *ojb_judge_new(const OjbTestRecipe *test, const OjbSymptom *hunted, GError **error);
void ojb_judge_free(OjbJudge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbJudge, ojb_judge_free)

/* From now on, it keeps to the failures of that focus, which may still change. NULL is none. */
void ojb_judge_set_focus(OjbJudge *judge, const OjbFocus *focus);
/* Whether test.fail_on or a report says what the failure looks like. */
bool ojb_judge_is_told(const OjbJudge *judge);

/* Until there is a cut, every run with a score passes. */
void ojb_judge_set_cut(OjbJudge *judge, OjbCut cut);

typedef struct {
    OjbOutcome outcome;
    OjbTrouble trouble;
    OjbSymptom *symptom; /* of any failure, else NULL */
    char *note;          /* why it is `other` or `error`, else NULL */
    double score;        /* or NAN */
    bool lacks_required; /* it passed, and is an `error` only for lack of test.require */
    bool no_iteration;   /* it stands for the whole log */
    double seconds;
    char *host; /* or NULL */
    char *log;  /* its own output, or NULL */
    /* Of OjbFailure: those that fit the recipe and the report, even if the focus lacks them. */
    GPtrArray *failures;
} OjbRunVerdict;

/* Gives a verdict another outcome, for that reason. */
G_GNUC_PRINTF(3, 4)
void ojb_run_verdict_overrule(OjbRunVerdict *verdict, OjbOutcome outcome, const char *format, ...);

/*
 * An array of at least one OjbRunVerdict: one for each of TKG's iterations, or else one for the
 * whole log. Iterations get logs of their own in `folder`, unless that is NULL. `spec` may be NULL.
 */
GArray *ojb_judge_part(const OjbJudge *judge, const OjbRunSpec *spec, const OjbJobPart *part,
                       const char *folder, GError **error);

/* Whether a VM or another process says in that file that it crashed. */
bool ojb_log_shows_crash(const char *path);
