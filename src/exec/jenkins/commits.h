#pragma once

/*
 * A job can accept a parameter and ignore it. These functions fail with a usage error if its
 * console shows other commits or options than it was given. A console that shows none passes.
 */

#include "console.h"

#include "ojbisect/exec/job.h"

OJB_MUST_CHECK bool ojb_jenkins_check_built(const OjbJob *job, const OjbJenkinsConsole *console,
                                            const char *url, GError **error);
/* Checks the JDK, its options, and the test repositories whose commits were passed. */
OJB_MUST_CHECK bool ojb_jenkins_check_tested(const OjbExecutorRecipe *where, const OjbJob *job,
                                             const OjbJenkinsConsole *console, const char *url,
                                             GError **error);
