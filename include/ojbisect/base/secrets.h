#pragma once

/*
 * The values that must not be stored or shown: those of the variables, in our environment or in a
 * recipe, whose names mark them as secret. In a text, "[secret:NAME]" stands for one.
 */

#include <glib.h>
#include <stdbool.h>

/* Whether a variable holds a secret. A path does not, nor a word too short to tell from others. */
bool ojb_secret_is(const char *name, const char *value);
/* Adds a secret that is not in the environment. Its name must contain a dot. */
void ojb_secrets_add(const char *name, const char *value);

/* A copy of a text without its secrets, or NULL if it has none or is NULL. */
char *ojb_secrets_hide_if_any(const char *text);
/* A copy of a text without its secrets. */
char *ojb_secrets_hide(const char *text);
/* The same, and then as ojb_text_plain(): all that is shown to people goes through here. */
char *ojb_secrets_plain(const char *text);
/* Rewrites a log without its secrets, since a process that does not know them may quote it. */
void ojb_secrets_hide_in_file(const char *path);
/*
 * Puts the known secrets back into JSON text. *missing is the name of one that is unknown, or NULL.
 */
char *ojb_secrets_reveal(const char *json, char **missing);
/* Quotes a text as one shell word, in which each secret is replaced by its variable. */
char *ojb_secrets_shell_word(const char *text);
