unit_tests += {'recipe': files('recipe.c')}
