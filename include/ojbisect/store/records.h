#pragma once

/*
 * What a session did. A question is one search or sample within it, named "STAGE" or
 * "STAGE:DETAIL", and a point is a place in that question, as text. The strings of a record that
 * is passed in are only read.
 */

#include "ojbisect/base/run_spec.h"
#include "ojbisect/store/session.h"

typedef enum {
    OJB_TROUBLE_NONE,
    OJB_TROUBLE_SKIP, /* the candidate cannot be tested */
    OJB_TROUBLE_LOST, /* the farm lost the run, which says nothing of the candidate */
} OjbTrouble;

typedef struct {
    const char *question;
    const char *point;
    const char *candidate; /* as ojb_candidate_text(), or NULL */
    const char *variant;   /* the label of its specification, or NULL */
    const char *spec;      /* the hash of its specification; NULL for a run of format 1 */
    const char *origin;    /* of its product, or NULL */
    OjbOutcome outcome;
    OjbTrouble trouble;
    const char *signature; /* of a failure's symptom, or NULL */
    const char *note;      /* why it is `other` or `error`, or NULL */
    double score;          /* or NAN */
    double seconds;
    const char *host;
    const char *log; /* absolute here, and relative to the state folder when stored */
    const char *dir; /* the folder with its inputs and outputs, stored like `log`; or NULL */
    double started;  /* Unix time, or 0 if it is not known */
    double ended;    /* set by the store: `seconds` after the start, or else when it was recorded */
    /* How many other jobs of the session may have shared its host at some time. */
    unsigned builds_beside;
    unsigned runs_beside;
} OjbRun;

typedef enum {
    OJB_BUILT,
    OJB_BUILT_BROKEN,  /* the sources do not build */
    OJB_BUILT_RETRIED, /* it failed, and a clean build followed */
    OJB_BUILT_ERROR,   /* it failed, and the machine may be to blame */
    OJB_BUILT_STOPPED,
} OjbBuilt;

extern const char *const ojb_built_names[];

typedef struct {
    const char *question;
    const char *point;
    const char *candidate;
    const char *key; /* in the cache */
    OjbBuilt outcome;
    bool executed; /* false if it is known to be broken without running the command */
    const char *note;
    double seconds;
    const char *host;
    const char *log;
    double ended;
} OjbBuildRecord;

typedef enum {
    OJB_ENTRY_RUNS,
    OJB_ENTRY_GOOD,
    OJB_ENTRY_BAD,
    OJB_ENTRY_SKIP,
} OjbEntryKind;

extern const char *const ojb_entry_kind_names[];

/* What a person reported. */
typedef struct {
    const char *question;
    const char *point;
    const char *candidate;
    OjbEntryKind kind;
    OjbTally tally;
    const char *host;
    unsigned batch; /* entries that one command added share it; set by the store */
    double ended;
} OjbManualResult;

/* Work that was started and has not been recorded yet. */
typedef struct {
    gint64 id;
    const char *question;
    const char *point;
    const char *detail; /* JSON with what a resume needs to follow the job again */
} OjbOpenJob;

/* Each list starts with its oldest record. */
typedef struct {
    GArray *runs;    /* of OjbRun */
    GArray *builds;  /* of OjbBuildRecord */
    GArray *entries; /* of OjbManualResult */
    GArray *jobs;    /* of OjbOpenJob */
    GStringChunk *strings;
} OjbRecords;

/* Loads the records of one question, or of the whole session if `question` is NULL. */
OjbRecords *ojb_records_load(const OjbSession *session, const char *question, GError **error);
void ojb_records_free(OjbRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbRecords, ojb_records_free)

typedef struct {
    unsigned builds; /* that were executed */
    unsigned runs;
    double build_seconds; /* the mean of those that succeeded, or 0 */
    double run_seconds;   /* the mean of those that were evidence, or 0 */
} OjbTotals;

OJB_MUST_CHECK bool ojb_records_totals(const OjbSession *session, OjbTotals *totals,
                                       GError **error);

/* Stores it unless it is there already, and gives its hash. */
char *ojb_records_add_spec(OjbStore *store, const OjbRunSpec *spec, GError **error);

/* Sets job->id, which is never used again in this state folder. */
OJB_MUST_CHECK bool ojb_records_open_job(OjbSession *session, OjbOpenJob *job, GError **error);
/* Adds what a job produced and closes it, all or nothing. `job` may be 0 and `build` NULL. */
OJB_MUST_CHECK bool ojb_records_close_job(OjbSession *session, gint64 job,
                                          const OjbBuildRecord *build, const OjbRun *runs,
                                          unsigned n_runs, GError **error);

/* Adds them as one batch. */
OJB_MUST_CHECK bool ojb_records_add_entries(OjbSession *session, const OjbManualResult *entries,
                                            unsigned count, GError **error);
OJB_MUST_CHECK bool ojb_records_remove_batch(OjbSession *session, unsigned batch, GError **error);

/* Judges the scored runs of a question anew, now that the cut between the scores is known. */
OJB_MUST_CHECK bool ojb_records_apply_cut(OjbSession *session, const char *question, double cut,
                                          bool high_is_bad, GError **error);
/*
 * Moves runs to another question, so that they no longer count: those at one point, or all of them
 * if `point` is NULL. Runs of products with the origin `spared` are not moved.
 */
OJB_MUST_CHECK bool ojb_records_set_aside(OjbSession *session, const char *question,
                                          const char *point, const char *spared, const char *other,
                                          GError **error);
/* Moves all the runs, builds and manual results at a point to another question. */
OJB_MUST_CHECK bool ojb_records_move_point(OjbSession *session, const char *question,
                                           const char *point, const char *other, GError **error);

/*
 * After an outage: the builds and runs that failed since the last working one no longer count
 * against their commits.
 */
OJB_MUST_CHECK bool ojb_records_forget_outage(OjbSession *session, GError **error);
/* Forgets the failed builds and unusable runs of one point, so that it is tried again. */
OJB_MUST_CHECK bool ojb_records_forget_trouble(OjbSession *session, const char *question,
                                               const char *point, GError **error);

/* Gives the runs at a point to another question, in which another point means the same. */
OJB_MUST_CHECK bool ojb_records_move_runs(OjbSession *session, const char *question,
                                          const char *point, const char *other,
                                          const char *other_point, GError **error);

/*
 * Looks up whether an earlier session failed to build this key, and then built other candidates,
 * which shows that its machine worked. Failures with a note, such as timeouts, do not count. *log
 * is that build's log, and may be NULL.
 */
OJB_MUST_CHECK bool ojb_records_known_broken(const OjbSession *session, const char *key, char **log,
                                             GError **error);
