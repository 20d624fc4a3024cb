#pragma once

#include "ojbisect/cli/command.h"

/* A component is given as --NAME, so it cannot have the name of such an option. */
bool ojb_cli_is_hunt_option(const char *name);
