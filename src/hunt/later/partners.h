#pragma once

/* Clean builds decide which commit of another component the culprit needs. */

#include "checker.h"

/*
 * Moves a point that has the fault back along one chain, as far as the fault stays. `guess` is
 * where the search expects that to end. It gives FOUND if the commit there is needed, NOT_IN_RANGE
 * if none is, and otherwise AMBIGUOUS or INCONCLUSIVE. See the checker for whether it has stopped.
 */
OjbStatus ojb_partners_settle(OjbChecker *checker, unsigned chain, unsigned guess, OjbPoint *point);
/* Whether the point has the fault. */
bool ojb_partners_see_fault(OjbChecker *checker, const OjbPoint *point);
