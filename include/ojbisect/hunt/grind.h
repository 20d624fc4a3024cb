#pragma once

/* The failure rate of one build. */

#include "ojbisect/runner/runner.h"

/* Stores a new, claimed session for the subject's candidate, or else its product folder. */
OjbSession *ojb_grind_create(OjbStore *store, const OjbRecipe *recipe, const OjbRunSpec *subject,
                             unsigned runs, GError **error);
/* Does the runs that are still lacking. The status is FOUND once all are done. */
OJB_MUST_CHECK bool ojb_grind_run(OjbSession *session, const OjbObserver *observer, GError **error);
