#pragma once

#include "ojbisect/base/error.h"

/* Valid UTF-8 in which control characters other than newline and tab are made visible. */
char *ojb_text_plain(const char *text);
/* The word that `word` most likely misspells, lent from `known`; NULL if that is empty. */
const char *ojb_text_nearest(const char *word, const char *const *known);
/* The index of `word` in a NULL-terminated list, or -1. */
int ojb_text_index(const char *word, const char *const *known);
/* "PREFIX" + the name in upper case with `_` for punctuation + "=value". */
char *ojb_text_variable(const char *prefix, const char *name, const char *value);
/* The word as a shell reads it back, quoted only if need be. */
char *ojb_text_shell_word(const char *word);
/* "" for 1 and "s" otherwise. */
const char *ojb_text_plural(unsigned count);
/* Compiles a pattern for matching raw log bytes, with ^ and $ at each line. A usage error. */
GRegex *ojb_text_regex(const char *pattern, GError **error);
