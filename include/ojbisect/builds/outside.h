#pragma once

/*
 * The record of what a project's builds have left outside their workspaces. It outlives sessions
 * and recipes, as those files do.
 */

#include "ojbisect/base/lock.h"
#include "ojbisect/builds/footprint.h"

typedef struct {
    char *folder;
    const OjbRecipe *recipe;
    OjbPathMap *places; /* the topmost files and folders that builds made, and those they edit */
    OjbPathMap *sums;   /* of the files that builds wrote there, as the last build left them */
    OjbLock *lock;
} OjbOutside;

/* It stays locked until it is freed. */
OjbOutside *ojb_outside_open(const char *state, const OjbRecipe *recipe, GError **error);
void ojb_outside_free(OjbOutside *outside);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbOutside, ojb_outside_free)
/* As ojb_file_changed_at(), for the last time that a build changed one of the files. */
gint64 ojb_outside_changed_at(const char *state, const OjbRecipe *recipe);

/* The `hide` of a clean build: the places through which builds have passed something on. */
OjbPathMap *ojb_outside_to_hide(const OjbOutside *outside);

/* What a build owes to other builds. */
typedef struct {
    char *place;    /* NULL if it owes them nothing */
    bool is_new;    /* what clean builds see has changed because of it */
    bool is_lack;   /* the place was hidden from the build, and proved to be an input */
    bool is_unsure; /* it read a file that a build beside it may have written */
} OjbDebt;

void ojb_debt_clear(OjbDebt *debt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbDebt, ojb_debt_clear)

/* Takes in the footprint of a build, which was `alone` if no other build ran meanwhile. */
OJB_MUST_CHECK bool ojb_outside_learn(OjbOutside *outside, const OjbFootprint *footprint,
                                      bool succeeded, bool alone, OjbDebt *debt, GError **error);

/* Notes in a cache entry how the build that was last learned saw the files when it ended. */
OJB_MUST_CHECK bool ojb_outside_save_view(const OjbOutside *outside, const OjbFootprint *footprint,
                                          const char *entry, GError **error);
/* The files that are not as that entry's build saw them, in the form of a job's `watched`. */
OjbPathMap *ojb_outside_differences(const OjbOutside *outside, const char *entry);
/* One of those files that the test depends on, or NULL. */
char *ojb_outside_misused(const OjbOutside *outside, const OjbFootprint *footprint,
                          const char *entry);
