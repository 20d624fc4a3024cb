#pragma once

#include "difference.h"
#include "ojbisect/runner/set.h"

/* A line for each key in which the `release` files of the two products differ. */
json_t *ojb_swap_release_lines(const OjbDifference *difference);
/* "12 files differ: 9 changed, 2 added and 1 removed". */
char *ojb_swap_overview(const OjbDifference *difference);
/* The finding that swap.h describes. `set` may have no items yet. */
json_t *ojb_swap_finding(const OjbDifference *difference, const OjbSet *set);
