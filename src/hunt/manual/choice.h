#pragma once

#include "ojbisect/hunt/manual.h"

/* In the request's `asked`, this stands for an offer of more than one candidate. */
#define OJB_ASKED_SEVERAL "several"

/* As ojb_manual_offer(), but nothing is remembered. It brings the session's result up to date. */
GArray *ojb_manual_choose(const OjbHunt *hunt, unsigned count, GError **error);
/* Brings the session's result up to date with results that were entered or taken back. */
OJB_MUST_CHECK bool ojb_manual_reconsider(const OjbHunt *hunt, GError **error);

/*
 * For `asked`: the point, and unless the question is NULL, that and the candidate on further lines.
 */
char *ojb_manual_asked_text(const char *question, const char *point, const char *candidate);
/* Whether a later stage asked last for this commit of the one component that moves. */
bool ojb_manual_was_asked(const OjbHunt *hunt, const char *commit);
