#pragma once

/*
 * A job can take a parameter and not heed it. These fail, with a usage error, if its console shows
 * another commit than it was given. One that shows none passes.
 */

#include "console.h"

#include "ojbisect/exec/job.h"

OJB_MUST_CHECK bool ojb_jenkins_check_built(const OjbJob *job, const OjbJenkinsConsole *console,
                                            const char *url, GError **error);
/* Checks the JDK, and the test repositories whose commits were passed. */
OJB_MUST_CHECK bool ojb_jenkins_check_tested(const OjbExecutorRecipe *where, const OjbJob *job,
                                             const OjbJenkinsConsole *console, const char *url,
                                             GError **error);
