#pragma once

/*
 * Runs one subject under different JIT settings, and keeps the finding.
 *
 * A function here or in steps.h that returns false has ended the search: it has either set `error`
 * or called ojb_lab_stop().
 */

#include "dialect.h"
#include "ojbisect/probe/probe.h"

struct OjbLab {
    OjbProbe *probe;
    const OjbSubject *subject;
    const OjbRecipe *recipe;
    const OjbDialect *dialect;
    char *id;     /* a short hash of the subject */
    char *folder; /* for the files that the finding names */
    char *links;  /* NULL, or a temporary folder of plainly named links to the folders of runs */
    unsigned n_links;

    OjbSymptom *failure; /* the one being narrowed, once it was seen */
    char *wording;       /* how its output ends */
    bool wording_varies;
    OjbProblem problem; /* what is known of the rates under `setting` */
    OjbProblem whole;   /* the same for the test as it was given */
    GPtrArray *methods; /* keys of the suspects, in the order of the search */
    GArray *culprits;   /* of unsigned: those that were found, as indices */
    OjbSetting setting; /* the narrowest that is known to fail */
    char *failed_in;    /* the folder of a run that failed under it */

    json_t *finding;
    double confidence;
    OjbStatus status;
    GError *error;
    bool rejected; /* the error is that the VM refused an option */
};

void ojb_lab_init(OjbLab *lab, OjbProbe *probe, const OjbSubject *subject, OjbTally known_bad);
void ojb_lab_clear(OjbLab *lab);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbLab, ojb_lab_clear)

/* The key of the nth method that was found. */
const char *ojb_lab_culprit(const OjbLab *lab, unsigned n);

/* Whether the failure is one that a compilation may have died of. */
bool ojb_lab_is_crash(const OjbLab *lab);

/* A finding with every member null. */
json_t *ojb_finding_new(void);
/* Takes the reference to `value`. */
void ojb_lab_set(OjbLab *lab, const char *member, json_t *value);
/* Adds a sentence to the note. */
G_GNUC_PRINTF(2, 3) void ojb_lab_remark(OjbLab *lab, const char *format, ...);
/* Sets the status, with a sentence for the note, and returns false. */
G_GNUC_PRINTF(3, 4) bool ojb_lab_stop(OjbLab *lab, OjbStatus status, const char *format, ...);
bool ojb_lab_out_of_budget(OjbLab *lab);
OJB_MUST_CHECK bool ojb_lab_save(OjbLab *lab);
/* Saves the finding, and tells the user what is new in it. */
OJB_MUST_CHECK G_GNUC_PRINTF(2, 3) bool ojb_lab_announce(OjbLab *lab, const char *format, ...);

/* What the runs under one setting showed. */
typedef struct {
    OjbTally tally;
    bool failed;
    bool cleared; /* it passed as often as was asked, and never failed */
    char *dir;    /* of the first failure, or else the last run; NULL if there was none */
    char *log;    /* of the same run */
    char *note;   /* why that run was no evidence, or NULL */
} OjbSeen;

void ojb_seen_clear(OjbSeen *seen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbSeen, ojb_seen_clear)

/* Runs a setting until it fails, but at most that often. Replaces *seen, which starts as zeros. */
OJB_MUST_CHECK bool ojb_lab_sample(OjbLab *lab, const char *step, const OjbSetting *setting,
                                   unsigned runs, OjbSeen *seen);
/* The same, for as many runs as show that it does not fail like lab->setting. */
OJB_MUST_CHECK bool ojb_lab_provoke(OjbLab *lab, const char *step, const OjbSetting *setting,
                                    OjbSeen *seen);
/* Like ojb_lab_sample(), for a question with hooks of its own. They may use the next two. */
OJB_MUST_CHECK bool ojb_lab_ask(OjbLab *lab, const OjbQuestion *question, unsigned runs,
                                OjbSeen *seen);
void ojb_lab_describe(const OjbLab *lab, OjbSubject *subject);
/* Fails if a run's output says that the VM refused an option. */
OJB_MUST_CHECK bool ojb_lab_check_accepted(OjbLab *lab, const char *log, GError **error);
/* For an option that the search can do without: if the error is such a refusal, drops it. */
bool ojb_lab_forgive(OjbLab *lab);
/* Checks that too, and overrules the outcome of a run that is no evidence of lab->failure. */
OJB_MUST_CHECK bool ojb_lab_judge(OjbLab *lab, const OjbSetting *setting, const OjbRunContext *run,
                                  GError **error);
/* Takes note of how the output of a run that showed the failure ends. */
void ojb_lab_learn_wording(OjbLab *lab, const char *log);

/* How many passes show that a setting does not fail as `problem` has it. */
unsigned ojb_lab_patience(const OjbProblem *problem);
/* Makes a setting that has failed the one to narrow further. */
void ojb_lab_adopt(OjbLab *lab, const OjbSetting *setting, const OjbSeen *seen);

typedef enum {
    OJB_AXIS_METHODS,   /* a position is the setting's `from` */
    OJB_AXIS_INDEX,     /* its `index`, and the last one is no limit */
    OJB_AXIS_SUB_INDEX, /* likewise */
} OjbAxis;

typedef struct {
    OjbAxis axis;
    unsigned length;
    const double *weights; /* or NULL */
    double base_prior;
    bool reproduced; /* the last position is known to fail */
} OjbSweep;

typedef struct {
    OjbStatus status;  /* FOUND also if position 0 fails */
    unsigned position; /* the likeliest one to be the first that fails */
    double probability;
    unsigned low, high;     /* the positions that are still suspected */
    unsigned first_failure; /* the lowest that was seen to fail, or else the length */
} OjbBoundary;

/* Finds where a setting starts to fail along an axis. What is found adds to the known rates. */
OJB_MUST_CHECK bool ojb_lab_sweep(OjbLab *lab, const OjbSetting *setting, const OjbSweep *sweep,
                                  OjbBoundary *boundary);

/* How the run in that folder failed, or NULL. */
OjbSymptom *ojb_run_symptom(const char *dir);

/* Gets each compilation in a run's verbose logs, and may take its method. */
typedef void (*OjbCompilationFunc)(OjbCompilation *compilation, void *data);
/* How many logs there were. */
unsigned ojb_lab_read_vlogs(const OjbLab *lab, const char *dir, OjbCompilationFunc func,
                            void *data);
