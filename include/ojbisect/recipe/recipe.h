#pragma once

/*
 * A checked recipe. Strings are NULL and numbers 0 where a key is unset and has no default. Lists
 * and maps are never NULL. Paths are absolute, and times are seconds.
 */

#include "ojbisect/base/json.h"

#include <stdint.h>

#define OJB_RECIPE_FILE "ojbisect.yaml"

typedef struct {
    char *name;
    char *value;
} OjbPair;

/* Maps are GPtrArrays of OjbPair, in the recipe's order. They own copies of what is added. */
GPtrArray *ojb_pairs_new(void);
void ojb_pairs_add(GPtrArray *pairs, const char *name, const char *value);
/* NULL if the name is not there. */
const char *ojb_pairs_get(const GPtrArray *pairs, const char *name);

typedef enum {
    OJB_ROLE_BUILD,
    OJB_ROLE_TEST, /* a change of its commit needs no new build */
} OjbRole;

typedef struct {
    char *name;
    char *repo; /* a URL or an absolute path */
    char *path; /* its place in the workspace: relative, inside it, and "." for the root */
    char *ref;  /* NULL: the repository's HEAD */
    char *web;  /* where pull requests are, such as https://github.com/O/R, if not at `repo` */
    double lag; /* seconds that a merged commit may take to reach builds */
    OjbRole role;
    GStrv patches;
    GStrv omit;     /* globs of the submodules and LFS files that are not fetched */
    GStrv unlikely; /* globs of paths; with the folders of other platforms already added */
} OjbComponent;

typedef struct {
    GStrv run; /* empty: there is no build command */
    char *clean;
    char *product;     /* a glob, relative to the workspace */
    GPtrArray *extras; /* name to glob */
    GStrv inputs;
    GStrv prebuilt; /* archives that are downloaded when chosen: see listed_build.h */
    /* A Jenkins job whose archived builds are added to `prebuilt` when a hunt starts */
    char *nightly_url; /* NULL: the recipe's other Jenkins server */
    char *nightly_job;
    char *nightly_artifact;
    double timeout;
    double cost;
} OjbBuildRecipe;

typedef enum {
    OJB_HARNESS_EXIT,
    OJB_HARNESS_TKG,
    OJB_HARNESS_CMDLINETESTER,
    OJB_HARNESS_STF,
    OJB_HARNESS_JTREG,
} OjbHarness;

typedef struct {
    char *name;
    char *run;
    char *ready_output; /* a pattern */
    bool ready_port;
    double timeout; /* to become ready; 30 by default */
} OjbService;

/* The settings that no recipe has to define: only the failing subtest, and runs cut short. */
#define OJB_SETTING_PART "part"
#define OJB_SETTING_SHORT "short"

/* Another way to run the test, which may change how often it fails. */
typedef struct {
    char *name;
    GStrv options;
    GPtrArray *env;
    bool load;
} OjbSettingRecipe;

typedef struct {
    char *run;
    char *prepare;
    char *target;
    char *subtest;
    GStrv options;
    GPtrArray *settings; /* of OjbSettingRecipe */
    GStrv use;           /* the names of the settings that every run gets */
    GPtrArray *env;
    OjbHarness harness;
    char *fail_on;
    char *require;
    char *metric;
    double timeout;
    bool timeout_fails; /* on_timeout, with its default applied */
    double cost;
    unsigned jobs; /* 0: unset, so as many as the executor takes (1 for local) */
    bool exclusive;
    bool in_tree;
    GPtrArray *services; /* of OjbService */
    GPtrArray *needs;    /* keys below `test` that must be set before a run, each with its help */
    GPtrArray *extras;   /* of OjbPair: names and folders, for a product that lacks them */
    GStrv inputs;        /* files and folders that it needs on a host that does not see ours */
} OjbTestRecipe;

typedef struct {
    double confidence;
    double rate;
    double budget;
    unsigned reproduce_runs;
    unsigned runs;
    double pass_threshold;
    bool provoke;
} OjbSearchRecipe;

typedef struct {
    uint64_t cache;         /* 50G by default */
    uint64_t min_free;      /* 200M by default */
    uint64_t log;           /* kept of each log: its start and its end. 64M by default */
    unsigned keep_failures; /* 3 by default */
} OjbStorageRecipe;

typedef enum {
    OJB_ENGINE_NONE,
    OJB_ENGINE_OPENJ9,
    OJB_ENGINE_HOTSPOT,
    OJB_ENGINE_OUTSIDE, /* engine: {run: COMMAND} */
} OjbEngine;

typedef struct {
    OjbEngine engine;
    char *run;
    bool agent;          /* the JDK has the in-process debug agent: let that do the search */
    char *agent_options; /* further JVM options for it, such as -javaagent: */
} OjbHandoffRecipe;

typedef enum {
    OJB_EXECUTOR_LOCAL,
    OJB_EXECUTOR_SLURM,
    OJB_EXECUTOR_JENKINS,
    OJB_EXECUTOR_SSH,
} OjbExecutorKind;

typedef struct {
    OjbExecutorKind kind;
    unsigned jobs; /* at once; 1 for local */
    GStrv options; /* further arguments of sbatch or ssh */
    /* ssh */
    GStrv hosts;
    char *dir;              /* on the hosts; NULL: the executor's own default */
    const char *recipe_dir; /* lent; where ssh starts, since its options may name files */
    /* Slurm */
    char *partition;
    char *constraint;
    char *program; /* ojbisect on the nodes; NULL: where it is here */
    /* Jenkins. The credentials are $JENKINS_USER and $JENKINS_TOKEN. */
    char *url;
    char *job;
    GPtrArray *parameters; /* name to value, in which ${OJB_...} stands for that variable */
    char *artifact;        /* a glob for the product among a build's artifacts */
    unsigned iterations;   /* the most runs in one Jenkins build; 25 by default */
    double poll;           /* between looks at the farm; 0: the executor's own default */
} OjbExecutorRecipe;

typedef struct {
    char *github_api;
    char *github_repo;
    GStrv github_labels;
    char *github_token_command;
    char *jenkins_url;
    GStrv jenkins_jobs;
    char *folder;
    GStrv trusted;
    GStrv platforms; /* globs; by default the tests' platform, or empty if that is unknown */
    double budget_per_issue;
    double budget_per_pass;
} OjbTriageRecipe;

typedef struct {
    char *run;
} OjbNotifyRecipe;

typedef struct OjbRecipe {
    char *source; /* its file, or "preset NAME", for messages */
    char *dir;    /* OJB_RECIPE_DIR: the file's folder, or the current one for a preset */
    GPtrArray *vars;
    GPtrArray *components; /* of OjbComponent; an outer one precedes those nested in it */
    OjbBuildRecipe build;
    OjbTestRecipe test;
    OjbSearchRecipe search;
    OjbStorageRecipe storage;
    OjbHandoffRecipe handoff;
    OjbExecutorRecipe build_executor; /* `executor`, with `executor.build` merged over it */
    OjbExecutorRecipe test_executor;  /* `executor`, with `executor.test` merged over it */
    OjbTriageRecipe triage;
    OjbNotifyRecipe notify;
    struct OjbRecipeTree *tree; /* private: what was written, from which the rest is derived */
} OjbRecipe;

/* A file or a preset's name. NULL: the nearest ojbisect.yaml upwards, else the preset openj9. */
OjbRecipe *ojb_recipe_load(const char *name, GError **error);
/* Reads `bytes` as if they were the file at the absolute `path`. */
OjbRecipe *ojb_recipe_parse(const char *bytes, size_t size, const char *path, GError **error);
OjbRecipe *ojb_recipe_copy(const OjbRecipe *recipe);
void ojb_recipe_free(OjbRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbRecipe, ojb_recipe_free)

/*
 * Overrides one key, such as "search.confidence" or "vars.jdk", checked as in a file. `origin`,
 * such as "--confidence", starts any message. Pointers into the recipe become invalid. Setting
 * "test.run" first drops what a preset put into `test`. A NULL value unsets the key, and a
 * failure changes nothing.
 */
OJB_MUST_CHECK bool ojb_recipe_set(OjbRecipe *recipe, const char *key, const char *value,
                                   const char *origin, GError **error);
/* Like ojb_recipe_set(), for a list that ends with NULL. */
OJB_MUST_CHECK bool ojb_recipe_set_list(OjbRecipe *recipe, const char *key,
                                        const char *const *values, const char *origin,
                                        GError **error);

/* Checks what can be judged only after all overrides, such as a pass threshold without runs. */
OJB_MUST_CHECK bool ojb_recipe_check(const OjbRecipe *recipe, GError **error);
/* Whether there is a test to run, with all that `test.needs` asks for. Call it before any build. */
OJB_MUST_CHECK bool ojb_recipe_check_test(const OjbRecipe *recipe, GError **error);

/* The whole recipe, needing neither its files nor the presets, for a session or manifest. */
json_t *ojb_recipe_to_json(const OjbRecipe *recipe);
OjbRecipe *ojb_recipe_from_json(const json_t *json, GError **error);

/* NULL if there is none of that name. */
const OjbComponent *ojb_recipe_component(const OjbRecipe *recipe, const char *name);
const OjbSettingRecipe *ojb_recipe_setting(const OjbRecipe *recipe, const char *name);

/* The names of the presets, sorted. */
GStrv ojb_recipe_presets(void);
/* A preset as it was written, or NULL. Never freed. */
const char *ojb_recipe_preset_text(const char *name);
/* A JSON Schema of recipe files. */
json_t *ojb_recipe_schema(void);
