#pragma once

/* What affects a build besides the recipe and the commits: scripts, variables and compilers. */

#include "ojbisect/recipe/recipe.h"

/*
 * The build's commands, followed by the text of the scripts outside the workspace that they run or
 * read in, and of those that these do.
 */
char *ojb_surroundings_build_scripts(const OjbRecipe *recipe);
/* The same for the test, its preparation and its services. */
char *ojb_surroundings_test_scripts(const OjbRecipe *recipe);
/* Lines for the variables of our environment that the scripts name or that build tools obey. */
char *ojb_surroundings_variables(const char *scripts);
/* Lines that change when one of this machine's compilers is replaced. */
char *ojb_surroundings_compilers(void);
