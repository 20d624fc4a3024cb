#pragma once

/* Going on with a recipe that has changed. */

#include "ojbisect/recipe/recipe.h"

/* Whether an option or a report set a key, such as "test.run". */
bool ojb_recipe_was_given(const OjbRecipe *recipe, const char *key);
/* The recipe `file`, with all that options or a report had set in `old`. */
OjbRecipe *ojb_recipe_revise(const OjbRecipe *old, const OjbRecipe *file, GError **error);
/* The keys of `file` that an option or a report overrides in the revised recipe. */
GStrv ojb_recipe_overridden(const OjbRecipe *revised, const OjbRecipe *file);
/* The keys, such as "test.run", whose values differ. */
GStrv ojb_recipe_changes(const OjbRecipe *old, const OjbRecipe *new);

/* Which earlier results a change of the recipe may invalidate. */
typedef enum {
    OJB_REACH_HANDOFF = 1 << 0,
    OJB_REACH_BROKEN_BUILDS = 1 << 1,
    OJB_REACH_OUR_BUILDS = 1 << 2,  /* the runs of products that we built */
    OJB_REACH_SLOW_RUNS = 1 << 3,   /* those that reached the old timeout, or the new one */
    OJB_REACH_FAILED_RUNS = 1 << 4, /* those that did not pass */
    OJB_REACH_ALL_RUNS = 1 << 5,
} OjbReach;

OjbReach ojb_recipe_reach(GStrv keys);
