#pragma once

/* Places in time, by which the commits of separate repositories are paired. */

#include "ojbisect/git/timeline.h"

/* Sets *commit to the full SHA, or to NULL if the component has no such revision. */
OJB_MUST_CHECK bool ojb_history_look_up(OjbHistory *history, const char *component,
                                        const char *revision, char **commit, GError **error);
/* Every component as its `ref` was at that time, or at its first commit. */
OjbCandidate *ojb_history_at(OjbHistory *history, gint64 time, GError **error);
/*
 * When a revision was on the component's `ref`, or branched off it. A release is tagged up to three
 * months after its branch was cut, and the other repositories were cut at the same time.
 */
OJB_MUST_CHECK bool ojb_history_time_of(OjbHistory *history, const char *component,
                                        const char *revision, gint64 *time, GError **error);
/* The same for the two ends of the ranges that move built components. Both are 0 if none does. */
OJB_MUST_CHECK bool ojb_history_period(OjbHistory *history, const GPtrArray *ranges, bool find_fix,
                                       gint64 period[2], GError **error);
