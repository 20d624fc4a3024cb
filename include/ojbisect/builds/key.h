#pragma once

/* Cache keys. Two builds with the same key are treated as the same product. */

#include "ojbisect/base/candidate.h"
#include "ojbisect/recipe/recipe.h"

/*
 * A hash of all that shapes a build, except the commits. An input or patch that cannot be read is a
 * usage error.
 */
char *ojb_key_of_recipe(const OjbRecipe *recipe, GError **error);
/* A hash of the test's commands, and of the scripts outside the workspace that they run. */
char *ojb_key_of_test(const OjbRecipe *recipe);
/* The key of a candidate's product. `role: test` components play no part in it.
 * `clean_in` is NULL, or the session for which it is built from clean. */
char *ojb_key_of_build(const OjbRecipe *recipe, const char *recipe_key,
                       const OjbCandidate *candidate, const char *clean_in);
/* The key of an entry of build.prebuilt. */
char *ojb_key_of_url(const OjbRecipe *recipe, const char *url);

/* The candidate's pins of one role. */
OjbCandidate *ojb_candidate_of_role(const OjbRecipe *recipe, const OjbCandidate *candidate,
                                    OjbRole role);
