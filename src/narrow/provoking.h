#pragma once

/*
 * A search of its own makes a failure frequent if it is still rare with its timing fixed. It then
 * starts again under the setting, and checks its answer without that.
 */

#include "jit_search.h"

/* Whether this session may still choose a setting. A hunt has done that before it hands over. */
bool ojb_jit_may_provoke(const OjbSession *session);
/* Goes on with the choice, if one has begun. */
OJB_MUST_CHECK bool ojb_jit_choose_setting(OjbRunner *runner, const OjbRunSpec *given,
                                           bool *out_of_budget, GError **error);
/* The build under the session's setting, whose runs are thus stored apart from any others. */
OjbRunSpec ojb_jit_subject_under_setting(const OjbSession *session, const OjbRunSpec *given);

/* A step: it ends the search, with jit->again, if settings are worth trying. */
OJB_MUST_CHECK bool ojb_jit_require_frequent(OjbJitSearch *jit);
/* After a search under a setting of its own choice: drops that, with jit->again, if it misled. */
void ojb_jit_review_setting(OjbJitSearch *jit, const OjbRunSpec *given);
