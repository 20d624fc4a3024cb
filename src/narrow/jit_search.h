#pragma once

/*
 * Runs one subject under different JIT settings, and keeps the finding.
 *
 * A function here or in steps.h that returns false has ended the search: it has either set `error`
 * or called ojb_jit_stop().
 */

#include "dialects/dialect.h"
#include "ojbisect/runner/set.h"

struct OjbJitSearch {
    OjbRunner *runner;
    const OjbRunSpec *subject;
    const OjbRecipe *recipe;
    const OjbDialect *dialect;
    char *id;     /* a short hash of the subject */
    char *folder; /* for the files that the finding names */

    OjbSymptom *failure; /* the one being narrowed, once it was seen */
    char *wording;       /* how its output ends */
    bool wording_varies;
    OjbProblem problem;    /* what is known of the rates under `setting` */
    OjbProblem whole;      /* the same with all methods compiled */
    GPtrArray *methods;    /* keys of the suspects, in the order of the search */
    GArray *culprits;      /* of unsigned: those that were found, as indices */
    OjbJitOptions setting; /* the narrowest that is known to fail */
    char *failed_in;       /* the folder of a run that failed under it */

    OjbTally as_given;  /* the runs that first showed the failure */
    GArray *levels;     /* for `setting` */
    bool has_own_xjit;  /* the VM under test has an -Xjit: option of the test's */
    GPtrArray *leaders; /* of OjbJitSuspect, from the sweep whose answer is not final yet */

    OjbNarrowResult *finding;
    double confidence;
    OjbStatus status;
    GError *error;
    bool again;    /* the search is to start anew, under another setting of the test */
    bool rejected; /* the error is that the VM refused an option */
};

void ojb_jit_init(OjbJitSearch *jit, OjbRunner *runner, const OjbRunSpec *subject,
                  OjbTally known_bad);
void ojb_jit_clear(OjbJitSearch *jit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbJitSearch, ojb_jit_clear)

/* The key of the nth method that was found. */
const char *ojb_jit_culprit(const OjbJitSearch *jit, unsigned n);

/* Whether the failure is one that a compilation may have died of. */
bool ojb_jit_is_crash(const OjbJitSearch *jit);

/* Whether the compiler crashed, and said on which method. */
bool ojb_jit_is_compiler_crash(const OjbJitSearch *jit);

/* Adds a sentence to the note. */
G_GNUC_PRINTF(2, 3) void ojb_jit_remark(OjbJitSearch *jit, const char *format, ...);
/* Sets the status, with a sentence for the note, and returns false. */
G_GNUC_PRINTF(3, 4) bool ojb_jit_stop(OjbJitSearch *jit, OjbStatus status, const char *format, ...);
bool ojb_jit_out_of_budget(OjbJitSearch *jit);
OJB_MUST_CHECK bool ojb_jit_save(OjbJitSearch *jit);
/* Saves the finding, and tells the user what is new in it. */
OJB_MUST_CHECK G_GNUC_PRINTF(2, 3) bool ojb_jit_announce(OjbJitSearch *jit, const char *format,
                                                         ...);

/* What the runs under one setting showed. */
typedef struct {
    OjbTally tally;
    bool failed;
    bool cleared; /* it passed as often as was asked, and never failed */
    char *dir;    /* of the first failure, or else the last run; NULL if there was none */
    char *log;    /* of the same run */
    char *note;   /* why that run was no evidence, or NULL */
} OjbJitSample;

void ojb_jit_sample_clear(OjbJitSample *seen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbJitSample, ojb_jit_sample_clear)

/* Runs a setting until it fails, but at most that often. Replaces *seen, which starts as zeros. */
OJB_MUST_CHECK bool ojb_jit_sample(OjbJitSearch *jit, const char *step,
                                   const OjbJitOptions *setting, unsigned runs, OjbJitSample *seen);
/* The same, for as many runs as show that it does not fail like jit->setting. */
OJB_MUST_CHECK bool ojb_jit_provoke(OjbJitSearch *jit, const char *step,
                                    const OjbJitOptions *setting, OjbJitSample *seen);
/* Like ojb_jit_sample(), for a question of the caller's own, which may use the next two. */
OJB_MUST_CHECK bool ojb_jit_ask(OjbJitSearch *jit, const OjbQuestion *question, unsigned runs,
                                OjbJitSample *seen);
/* The test as it was given, with these variables, which it takes. */
OjbRunSpec ojb_jit_spec(const OjbJitSearch *jit, GStrv variables);
/* A run of that build under those JIT options. */
OjbRunSpec ojb_jit_spec_with(const OjbJitSearch *jit, const OjbRunSpec *build,
                             const OjbJitOptions *setting);
/* Fails if a run's output says that the VM refused an option. */
OJB_MUST_CHECK bool ojb_jit_check_accepted(OjbJitSearch *jit, const char *log, GError **error);
/* For an option that the search can do without: if the error is such a refusal, drops it. */
bool ojb_jit_forgive(OjbJitSearch *jit);
/*
 * Checks that too, and overrules the outcome of a run that is no evidence of jit->failure.
 */
OJB_MUST_CHECK bool ojb_jit_judge(OjbJitSearch *jit, const OjbJitOptions *setting,
                                  const OjbRun *run, OjbRunVerdict *verdict, GError **error);
/* Takes note of how the output of a run that showed the failure ends. */
void ojb_jit_learn_wording(OjbJitSearch *jit, const char *log);

/* How many passes show that a setting does not fail at the rate that `problem` expects. */
unsigned ojb_jit_patience(const OjbProblem *problem);
/* The same for a setting that compiles all methods, or all but one. */
unsigned ojb_jit_patience_with_all(const OjbJitSearch *jit);
/* How many runs to give a shortcut, which is only worth taking if it fails as often as before. */
unsigned ojb_jit_brief_patience(const OjbJitSearch *jit);
/* Makes a setting that has failed the one to narrow further. */
void ojb_jit_adopt(OjbJitSearch *jit, const OjbJitOptions *setting, const OjbJitSample *seen);

typedef enum {
    OJB_AXIS_METHODS,   /* a position is the setting's `from` */
    OJB_AXIS_INDEX,     /* its `index`, and the last one is no limit */
    OJB_AXIS_SUB_INDEX, /* likewise */
} OjbAxis;

/* The VM's name for either index. */
const char *ojb_axis_option(OjbAxis axis);

typedef struct {
    OjbAxis axis;
    unsigned length;
    const double *weights; /* or NULL */
    double base_prior;
    bool reproduced; /* the last position is known to fail */
    OjbSet *set;     /* NULL, or the set of which this is a round */
} OjbSweep;

typedef struct {
    OjbStatus status;  /* FOUND also if position 0 fails */
    unsigned position; /* the likeliest one to be the first that fails */
    double probability;
    unsigned low, high;     /* the positions that are still suspected */
    unsigned first_failure; /* the lowest that was seen to fail, or else the length */
} OjbBoundary;

/* Finds where a setting starts to fail along an axis. What is found adds to the known rates. */
OJB_MUST_CHECK bool ojb_jit_sweep(OjbJitSearch *jit, const OjbJitOptions *setting,
                                  const OjbSweep *sweep, OjbBoundary *boundary);

/* `setting` is that of position 0, and `length` is 0 for a sample. */
char *ojb_format_1_question(const char *step, const char *id, const OjbJitOptions *setting,
                            unsigned length);

/* How the run in that folder failed, or NULL. */
OjbSymptom *ojb_run_symptom(const char *dir);

/* Gets each compilation in a run's verbose logs, and may take its method. */
typedef void (*OjbCompilationFunc)(OjbCompilation *compilation, void *data);
/* How many logs there were. */
unsigned ojb_jit_read_vlogs(const OjbJitSearch *jit, const char *dir, OjbCompilationFunc func,
                            void *data);
