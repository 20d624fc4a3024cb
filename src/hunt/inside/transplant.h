#pragma once

/*
 * A build may hide the failure, as when the bug depends on the layout of the code. The search then
 * names the commit after the culprit, and only a build that fails can put that right.
 */

#include "stretch.h"

/*
 * `whole` has the ends around a line of OjbCommit, and `found` the one of them that the search
 * names. If that commit is neither enough for the failure nor needed for it, and an earlier one is
 * enough, `found` becomes that one.
 */
OJB_MUST_CHECK bool ojb_transplant_check(OjbInside *inside, const OjbStretch *whole,
                                         const GPtrArray *line, OjbStretch *found, GError **error);
