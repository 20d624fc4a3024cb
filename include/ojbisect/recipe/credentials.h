#pragma once

/* This is the only place that decides which server gets which token. */

#include "ojbisect/net/http.h"
#include "ojbisect/recipe/recipe.h"

/*
 * A client for URLs from any source. The GitHub token goes to the recipe's API. The Jenkins token
 * goes to the Jenkins servers that the recipe names, or to $JENKINS_URL if it names none. The
 * recipe and the observer may be NULL.
 */
OjbHttp *ojb_recipe_http(const OjbRecipe *recipe, const OjbObserver *observer);
