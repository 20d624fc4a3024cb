#pragma once

#include "difference.h"
#include "ojbisect/runner/set.h"

/* A line for each key in which the `release` files of the two products differ. */
GStrv ojb_swap_release_lines(const OjbDifference *difference);
/* "12 files differ: 9 changed, 2 added and 1 removed". */
char *ojb_swap_overview(const OjbDifference *difference);
/* `set` may have no items yet. */
OjbSwapResult *ojb_swap_result(const OjbDifference *difference, const OjbSet *set);
