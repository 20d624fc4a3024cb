#pragma once

#include "node.h"
#include "ojbisect/recipe/recipe.h"

struct OjbRecipeTree {
    OjbNode *root;
};

/* The recipe that `root` describes. Takes `root`, whether or not it succeeds. */
OjbRecipe *ojb_recipe_derive(OjbNode *root, const char *source, const char *dir, GError **error);
/* The recipe with the keys of `change` put over its own, as options put theirs. */
OjbRecipe *ojb_recipe_overlay(const OjbRecipe *recipe, const OjbNode *change, GError **error);
