#pragma once

/* A workspace for builds. It outlives sessions, which keeps builds incremental. */

#include "ojbisect/builds/cache.h"
#include "ojbisect/git/history.h"

typedef struct {
    char *dir;
    char *sources; /* OJB_WORKSPACE */
    OjbLock *lock;
} OjbBuildWorkspace;

/* The first one under `folder` for that recipe that nobody is using. */
OjbBuildWorkspace *ojb_build_workspace_take(const char *folder, const char *recipe_key,
                                            GError **error);
/* The one at `dir`, if that job's build is still the last thing that happened there; else NULL. */
OjbBuildWorkspace *ojb_build_workspace_retake(const char *dir, const char *job);
void ojb_build_workspace_free(OjbBuildWorkspace *build_workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbBuildWorkspace, ojb_build_workspace_free)

typedef enum {
    OJB_START_INCREMENTAL,
    OJB_START_CLEANED, /* with build.clean if there is one, or else as OJB_START_EMPTY */
    OJB_START_EMPTY, /* in an empty workspace, and with any build.clean for what lies outside it */
} OjbBuildStart;

typedef struct {
    GStrv commands;
    OjbBuildStart start; /* at least as clean as was asked for */
    char *conflict;      /* set instead if a patch does not apply */
} OjbBuildPlan;

void ojb_build_plan_clear(OjbBuildPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbBuildPlan, ojb_build_plan_clear)

/*
 * Checks the candidate out. A build that was cut short may have left half a file that looks up to
 * date, so the next one is clean: by build.clean, or else in an emptied workspace.
 */
OJB_MUST_CHECK bool ojb_build_workspace_prepare(OjbBuildWorkspace *build_workspace,
                                                OjbHistory *history, const OjbBuildRecipe *build,
                                                const OjbCandidate *candidate, OjbBuildStart start,
                                                OjbBuildPlan *plan, GError **error);
/* A build that began and did not end counts as cut short. */
OJB_MUST_CHECK bool ojb_build_workspace_begin(OjbBuildWorkspace *build_workspace, const char *job,
                                              GError **error);
void ojb_build_workspace_end(OjbBuildWorkspace *build_workspace);
/* The folder of the job that was cut short, or NULL. */
char *ojb_build_workspace_unfinished(const OjbBuildWorkspace *build_workspace);

/*
 * Copies the product and the extras into the draft for the entry `key`, with all else that they
 * need of the workspace. If one is not there, *missing says so.
 */
OJB_MUST_CHECK bool ojb_build_workspace_harvest(const OjbBuildWorkspace *build_workspace,
                                                const OjbRecipe *recipe, const char *state,
                                                const char *key, OjbDraft *draft, char **missing,
                                                GError **error);
