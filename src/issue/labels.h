#pragma once

/* The words right before and after a SHA. */

#include "shas.h"
#include "wording.h"

/* The clause that leads up to something: the last one that has words. */
char *ojb_lead_clause(const char *text);
/* The side in "SHA passes", "SHA (bad)", "SHA | 0/50" and "SHA is the first to fail". */
OjbWording ojb_suffix_read(const char *after);
/* Whether the words after a SHA say that it is in both builds. */
bool ojb_suffix_is_same(const char *after);
/* Whether a verdict follows the SHAs that a token starts: "(OpenJ9 A, OMR B) was green". */
bool ojb_suffix_follows(const OjbShaToken *token, const OjbShaToken *end);
