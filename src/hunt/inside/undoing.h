#pragma once

/*
 * A change that is reverted and lands again, or is switched off and on, passes every experiment
 * on its first landing. Only the diffs show where to look for a build that passes in between.
 */

#include "stretch.h"

/*
 * The indices, as unsigned and the newest first, of a few OjbCommit after the suspect that undo it
 * or are undone in turn. The line leads to the newer of the ends.
 */
GArray *ojb_undoing_find(const OjbInside *inside, const OjbStretch *ends, const GPtrArray *line,
                         unsigned suspect, GError **error);
