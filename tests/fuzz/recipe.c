#include "ojbisect/recipe/recipe.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* A session stores its recipe, so whatever is accepted must come back from JSON unchanged. */
static void check_round_trip(const OjbRecipe *recipe)
{
    g_autoptr(json_t) stored = ojb_recipe_to_json(recipe);
    g_autoptr(OjbRecipe) restored = ojb_recipe_from_json(stored, NULL);

    require(restored != NULL);
    g_autoptr(OjbRecipe) copy = ojb_recipe_copy(restored);
    require(copy != NULL);
    g_autoptr(json_t) again = ojb_recipe_to_json(copy);
    require(json_equal(stored, again));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRecipe) recipe =
        ojb_recipe_parse((const char *)data, size, "/nonexistent/" OJB_RECIPE_FILE, &error);

    require(recipe ? !error : g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE));
    if (!recipe)
        return 0;
    check_round_trip(recipe);
    require(ojb_recipe_set(recipe, "test.run", "true", "--test", NULL));
    check_round_trip(recipe);
    return 0;
}
