#pragma once

/* Where a session stands, as plain data. hunt/summary.h makes one, and render.h shows it. */

#include "ojbisect/git/timeline.h"
#include "ojbisect/store/records.h"

/* A step of the timeline. */
typedef struct {
    const OjbCommitChain *chain;
    const OjbStep *step;
    double probability;
} OjbBlamed;

/* All that is known of one candidate of the first stage. */
typedef struct {
    OjbPoint point;
    unsigned visit; /* 1 for the candidate that was tried first */
    OjbTally tally; /* reported runs too */
    unsigned others;
    unsigned errors;
    unsigned called_good;
    unsigned called_bad;
    bool skipped;
    const OjbBuildRecord *build; /* the last that ended for good, or NULL */
    const char *log;             /* of its first failure, else of its first run; or NULL */
} OjbTested;

typedef struct {
    const char *name;
    OjbTally tally;
    OjbTally exposed; /* on the subjects that failed somewhere, where hosts can be compared */
    unsigned others;  /* runs that were no evidence */
} OjbHostCount;

/* The runs that did not pass, and ended in the same way. */
typedef struct {
    OjbOutcome outcome;
    const char *signature;
    unsigned count;
    const char *log; /* of the first, or NULL */
} OjbSymptomCount;

/* One record of any kind: exactly one of the three is set. */
typedef struct {
    const OjbBuildRecord *build;
    const OjbRun *run;
    const OjbManualResult *entry;
    const char *question;
    const char *point;
    const char *candidate;
    const char *host;
    double ended;
} OjbEvent;

typedef struct {
    const OjbSession *session; /* lent */
    OjbRecords *records;
    OjbResult *result; /* a copy of the session's, brought up to date with the records */
    OjbStatus status;  /* of that result */
    double confidence; /* in the answer, or in the leader while there is none; NAN if unknown */
    bool busy;         /* another process is working on it */
    const char *state; /* lent: the --state that suggested commands need, or NULL */

    unsigned builds;  /* that were executed */
    unsigned runs;    /* the same */
    unsigned entered; /* runs that a person reported */
    OjbTally tally;   /* of all runs */
    GArray *events;   /* of OjbEvent, the oldest first */
    GArray *hosts;    /* of OjbHostCount, by name */
    GArray *symptoms; /* of OjbSymptomCount, by outcome and then the commonest first */

    /* The rest is for hunts; other sessions have no timeline, and empty lists. */
    const OjbTimeline *timeline;
    const OjbCulprit *culprit; /* the first, which is suspect 0; NULL unless the status is FOUND */
    bool manual;
    bool stages_left; /* the culprit is known, and the last stage has not been run */
    GArray *suspects; /* of OjbSuspect: all of them, the likeliest first */
    unsigned shortlist;
    double base_probability;
    OjbRates rates;
    GArray *tested; /* of OjbTested, from the passing end to the failing end */
    /* The nearest tested candidates without any and with all of the shortlist; or NULL. */
    const OjbTested *before;
    const OjbTested *after;
} OjbSummary;

/* Takes the records, and counts them. The points of `question`, if not NULL, fill `tested`. */
OjbSummary *ojb_summary_new(const OjbSession *session, OjbRecords *records, const char *question);
void ojb_summary_free(OjbSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSummary, ojb_summary_free)

/* Sets `before` and `after`, once the suspects are known. */
void ojb_summary_bracket(OjbSummary *summary);

/* The suspect of that rank, 0 being the likeliest. */
OjbBlamed ojb_summary_suspect(const OjbSummary *summary, unsigned rank);
/* All of them, as OjbBlamed, in the order of the merged timeline. */
GArray *ojb_summary_steps(const OjbSummary *summary);
/* The index of the line of a component, or -1 if it is held still. */
int ojb_summary_line_of(const OjbSummary *summary, const char *component);
/* The points of `before` and `after`, or the ends of the range in their place. */
void ojb_summary_bounds(const OjbSummary *summary, OjbPoint *low, OjbPoint *high);

bool ojb_tested_is_broken(const OjbTested *tested);
