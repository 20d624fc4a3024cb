#pragma once

/* A workspace for builds. It outlives sessions, which keeps builds incremental. */

#include "ojbisect/history/history.h"
#include "ojbisect/product/cache.h"

typedef struct {
    char *dir;
    char *sources; /* OJB_WORKSPACE */
    OjbLock *lock;
} OjbWorkshop;

/* The first one under `folder` for that recipe that nobody is using. */
OjbWorkshop *ojb_workshop_take(const char *folder, const char *recipe_key, GError **error);
/* The one at `dir`, if that job's build is still the last thing that happened there; else NULL. */
OjbWorkshop *ojb_workshop_retake(const char *dir, const char *job);
void ojb_workshop_free(OjbWorkshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbWorkshop, ojb_workshop_free)

typedef struct {
    GStrv commands;
    bool cleans;    /* they start with build.clean */
    char *conflict; /* set instead if a patch does not apply */
} OjbBuildPlan;

void ojb_build_plan_clear(OjbBuildPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbBuildPlan, ojb_build_plan_clear)

/*
 * Checks the candidate out. A build that was cut short may have left half a file that looks up to
 * date, so the next one is clean: by build.clean, or else in an emptied workspace.
 */
OJB_MUST_CHECK bool ojb_workshop_prepare(OjbWorkshop *workshop, OjbHistory *history,
                                         const OjbBuildRecipe *build, const OjbCandidate *candidate,
                                         bool clean, OjbBuildPlan *plan, GError **error);
/* A build that began and did not end counts as cut short. */
OJB_MUST_CHECK bool ojb_workshop_begin(OjbWorkshop *workshop, const char *job, GError **error);
void ojb_workshop_end(OjbWorkshop *workshop);

/* Copies the product and the extras into the draft. If one is not there, *missing says so. */
OJB_MUST_CHECK bool ojb_workshop_harvest(const OjbWorkshop *workshop, const OjbBuildRecipe *build,
                                         const OjbDraft *draft, char **missing, GError **error);
