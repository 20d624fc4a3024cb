#pragma once

#include "ojbisect/net/jenkins.h"
#include "ojbisect/recipe/recipe.h"

/*
 * A usage error unless the jobs that the recipe has on Jenkins, if any, are told which candidate
 * they work on. It asks no server.
 */
OJB_MUST_CHECK bool ojb_jenkins_check_recipe(const OjbRecipe *recipe, GError **error);
/* The same for a component of the recipe that has a range: the test job must get its commits. */
OJB_MUST_CHECK bool ojb_jenkins_check_moving(const OjbRecipe *recipe, const char *name,
                                             GError **error);

/* JVM options as a Grinder's EXTRA_OPTIONS, so that they add to those of the test. */
char *ojb_jenkins_merging_options(const char *options);
