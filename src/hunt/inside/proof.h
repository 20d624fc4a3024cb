#pragma once

/*
 * Stale output misleads a search, and so does a build that hides the failure, or a failure that is
 * mended and comes back. Clean builds therefore decide whether what it names is to blame.
 */

#include "ways.h"

/*
 * Whether the passing end fails with only what the commit does itself, and the failing end passes
 * without that.
 */
OJB_MUST_CHECK bool ojb_proof_try_commit(OjbInside *inside, const OjbStretch *ends,
                                         const char *commit, bool *proven, GError **error);
/*
 * As ojb_ways_narrow_line(). With inside->proves, it goes on until clean builds bear the suspects
 * out, and leaves them all if they never do.
 */
OJB_MUST_CHECK bool ojb_proof_narrow_line(OjbInside *inside, OjbStretch *stretch,
                                          const GPtrArray *line, unsigned others, unsigned *ways,
                                          GError **error);
/* The same for ojb_stretch_search(). */
OJB_MUST_CHECK bool ojb_proof_search(OjbInside *inside, OjbStretch *stretch,
                                     const GArray *waypoints, GError **error);
