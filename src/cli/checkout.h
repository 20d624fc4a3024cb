#pragma once

/* Hunting in a plain checkout, with the arguments that `git bisect` has taught people. */

#include "ojbisect/cli/command.h"

/*
 * Turns `GOOD..BAD ^GOOD -- COMMAND...` into the options that mean the same. `command` holds the
 * words after the two dashes, and is NULL if there are no dashes.
 */
OJB_MUST_CHECK bool ojb_cli_translate_checkout(OjbCli *cli, char **command, GError **error);
/* The recipe of a checkout that has none: no build, and a test that runs in the tree. */
OjbRecipe *ojb_cli_checkout_recipe(const char *folder, GError **error);
