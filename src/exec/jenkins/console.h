#pragma once

#include "ojbisect/exec/job.h"

/*
 * Adds a judged OjbJobPart to the empty `parts` for each iteration in a test job's console log, and
 * gives each a log of its own. Of an `interrupted` build, the iteration under way is left out.
 */
OJB_MUST_CHECK bool ojb_jenkins_split(const OjbJob *job, const char *console, bool interrupted,
                                      GArray *parts, GError **error);
