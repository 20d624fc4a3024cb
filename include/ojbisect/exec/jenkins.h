#pragma once

#include "ojbisect/net/jenkins.h"
#include "ojbisect/recipe/recipe.h"

/*
 * A usage error unless the jobs that the recipe has on Jenkins, if any, are told which candidate
 * they work on. It asks no server.
 */
OJB_MUST_CHECK bool ojb_jenkins_check_recipe(const OjbRecipe *recipe, GError **error);
