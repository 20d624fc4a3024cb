#pragma once

/* The names of git commits, full or shortened. */

#include <stdbool.h>

#define OJB_SHA_DIGITS 40

/* Whether the text could be a full or short SHA. */
bool ojb_sha_like(const char *text);
/* Whether both can name one commit. Either may be the shorter, and case does not matter. */
bool ojb_sha_matches(const char *a, const char *b);
