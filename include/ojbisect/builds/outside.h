#pragma once

/* Output that a build keeps outside its workspace, where we can neither empty nor cache it. */

#include "ojbisect/builds/cache.h"
#include "ojbisect/recipe/recipe.h"

/*
 * After a build on this machine that began at the Unix time `started`. It is a usage error if the
 * draft loads a library from such a folder, or if the build worked there among older files and
 * there is no build.clean to remove them.
 */
OJB_MUST_CHECK bool ojb_outside_check(const OjbRecipe *recipe, const char *state,
                                      const OjbDraft *draft, double started, GError **error);
/* Whether the build's scripts make a folder outside the workspace, whatever they keep there. */
bool ojb_outside_is_used(const OjbRecipe *recipe, const char *state);
