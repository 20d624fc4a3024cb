#pragma once

/*
 * A session keeps its recipe, but not what that names: scripts, patches, variables and compilers.
 * Someone may change those between its processes, or under one.
 */

#include "ojbisect/recipe/revise.h"
#include "ojbisect/runner/runner.h"

/* What the changes since ojb_edits_accept() may have touched. 0 if there are none. */
OjbReach ojb_edits_reach(const OjbSession *session);
/* Words for what has changed, which fit before "changed". */
const char *ojb_edits_phrase(OjbReach reach);
/* Notes the present state in the session's result. */
void ojb_edits_accept(OjbSession *session);

/*
 * Calls `work`, and watches for edits meanwhile. One ends the question under way with an error,
 * drops the builds that it may have touched, and has `work` called again, as a resume would.
 */
OJB_MUST_CHECK bool ojb_edits_watch(OjbRunner *runner, bool (*work)(void *data, GError **error),
                                    void *data, GError **error);
