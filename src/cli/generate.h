#pragma once

#include "ojbisect/cli/command.h"

/* The manual page, in roff. */
char *ojb_generate_man(void);
/* Completion scripts. */
char *ojb_generate_bash(void);
char *ojb_generate_zsh(void);
