#pragma once

/* JVM options as items that can be left out one by one. */

#include <glib.h>
#include <stdbool.h>

/* Adds those that `items` lacks. -Xjit:a,b gives -Xjit:a and -Xjit:b, and likewise for -Xaot:. */
void ojb_option_items_add(GPtrArray *items, GStrv options);
/* The items that are `members`, or all for NULL, with one -Xjit: and one -Xaot: at most. */
GStrv ojb_option_items_join(GStrv items, const bool *members);
