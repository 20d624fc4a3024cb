#pragma once

/* The ways to get commits that can be tested between the suspects of a stretch. */

#include "stretch.h"

typedef enum {
    OJB_WAY_REPLAYED = 1, /* The suspects were merged into the older end. */
    OJB_WAY_OWN = 2,      /* They were tested as their authors committed them. */
    OJB_WAY_PARTLY = 4,   /* They were merged without their lines in conflict. */
    OJB_WAY_BORROWED = 8, /* The commit that mends the build was put before them. */
} OjbWay;

/*
 * Fills an empty stretch with a line of OjbCommit and with "all else". `others` is how many more
 * lines or commits that stands for.
 */
OJB_MUST_CHECK bool ojb_ways_fill(const OjbInside *inside, OjbStretch *stretch,
                                  const GPtrArray *line, unsigned others, GError **error);
/* The same, and then narrows it as far as any way can. It adds to *ways those that did. */
OJB_MUST_CHECK bool ojb_ways_narrow_line(OjbInside *inside, OjbStretch *stretch,
                                         const GPtrArray *line, unsigned others, unsigned *ways,
                                         GError **error);
/*
 * Narrows a stretch whose suspects all have heads that cannot be tested, but for the last, which
 * has to be what mends them. It adds the commits that it borrowed to `borrowed`.
 */
OJB_MUST_CHECK bool ojb_ways_borrow(OjbInside *inside, OjbStretch *stretch, GPtrArray *borrowed,
                                    GError **error);
