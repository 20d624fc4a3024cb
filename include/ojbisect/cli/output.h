#pragma once

/* Everything that reaches the terminal. No text passes on an escape sequence. */

#include "ojbisect/cli/command.h"
#include "ojbisect/render/document.h"

/* Results, to standard output. */
G_GNUC_PRINTF(1, 2) void ojb_print(const char *format, ...);
void ojb_print_doc(const OjbDoc *doc);
void ojb_print_json(const json_t *document);
void ojb_print_error(const char *message);
/* The help of one command, or of the program for NULL. */
void ojb_print_help(const OjbCommand *command);

/* Progress on standard error: one line that is redrawn on a terminal, plain lines elsewhere. */
OjbObserver ojb_display_start(bool quiet);
/* Takes the redrawn line away, before something else is printed. */
void ojb_display_clear(void);
