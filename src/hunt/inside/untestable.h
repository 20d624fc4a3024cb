#pragma once

/* What the first stage does where the culprit lies among commits that cannot be tested. */

#include "../hunter.h"

/*
 * For a search of the timeline that ended as AMBIGUOUS. It borrows the commit that mends the build,
 * and tests the commits of the merges. If that leaves fewer suspects, their neighbours in the
 * timeline get stand-ins, and *status is RUNNING: search anew. It may also become OUT_OF_BUDGET.
 */
OJB_MUST_CHECK bool ojb_untestable_resolve(OjbHunter *hunter, OjbSearch *search, OjbStatus *status,
                                           GError **error);
