#pragma once

#include "ojbisect/hunt/manual.h"

/* In the request's `asked`, this stands for an offer of more than one candidate. */
#define OJB_ASKED_SEVERAL "several"

/* As ojb_manual_offer(), but nothing is remembered. It brings the session's result up to date. */
GArray *ojb_manual_choose(const OjbHunt *hunt, unsigned count, GError **error);
