#pragma once

/* Single values: what each kind accepts and becomes. Errors do not say where the value stands. */

#include "keys.h"

/* The first half of the list means true. */
extern const char *const ojb_flag_words[];

/* What text of this kind must match, in a syntax that JSON Schema shares; NULL if anything. */
const char *ojb_value_pattern(OjbValue kind);
/* Checks text and returns it normalized. Relative paths start from `dir`. */
char *ojb_value_text(OjbValue kind, const char *text, const char *dir, GError **error);
/* For the kinds that are not text: parses into `out`, which may be NULL. */
OJB_MUST_CHECK bool ojb_value_parse(const OjbKey *key, const char *text, void *out, GError **error);
/* Replaces each ${NAME} by that var. */
char *ojb_value_expand(const char *text, const GPtrArray *vars, GError **error);
