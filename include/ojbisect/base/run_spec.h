#pragma once

/* A run specification: all that sets one run of the recipe's test apart from another. */

#include "ojbisect/base/candidate.h"

/* In `options` and `env`, this stands for the folder of a run's inputs and outputs. */
#define OJB_FILES "${OJB_FILES}"

/* Where a job runs, and what may run beside it. */
typedef struct {
    char *host;     /* NULL: the executor chooses */
    bool exclusive; /* no other exclusive job is on its host meanwhile */
    bool quiet;     /* none of our builds, and no run with `load`, is on its host meanwhile */
    bool load;      /* the processors of its host are kept busy */
} OjbPlacement;

/* It owns its members. Any of them may be NULL, but it must name a build. */
typedef struct {
    /* The build. */
    OjbCandidate *candidate; /* to build, or the sources of `product` */
    char *product;           /* a folder to use as it is */
    char *key;               /* an entry of the cache to use */
    char *url;               /* with `key`: an archive to download if that entry is missing */
    bool clean;              /* it must be built from clean */

    GStrv options; /* JVM options. The test gets them as OJB_OPTIONS */
    GStrv env;     /* "NAME=value". These override test.env, which may also refer to them */
    GStrv inputs;  /* "NAME=text": files to put into OJB_FILES */
    /*
     * Globs for the files to bring back from OJB_FILES. One that starts with two stars and a slash
     * is looked for at any depth in the test's own folder. All end up in the run's folder.
     */
    GStrv outputs;
    OjbPlacement placement;
    char *command; /* runs in place of test.run, and its exit status is its result */
    double cut;    /* a run that lasts so many seconds has passed; 0: none is cut short */

    /* These only instruct the runner, and are neither stored nor hashed. */
    double limit;       /* a run that lasts so many seconds is no evidence; 0: there is none */
    bool as_reported;   /* run without the setting that the session has chosen */
    bool own_options;   /* not test.options */
    bool under_trial;   /* it may fail in new ways, which must not become the hunted failure */
    bool shows_failure; /* a failure of this run is the one to hunt */

    char *label; /* a short line for people, which is neither stored nor hashed */
} OjbRunSpec;

void ojb_run_spec_clear(OjbRunSpec *spec);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbRunSpec, ojb_run_spec_clear)
OjbRunSpec ojb_run_spec_copy(const OjbRunSpec *spec);

/* The content as JSON text. A product inside the folder `state` is named relative to it. */
char *ojb_run_spec_text(const OjbRunSpec *spec, const char *state);
/* The hash of that text, under which it is stored. */
char *ojb_run_spec_hash(const OjbRunSpec *spec, const char *state);
