#pragma once

#include "ojbisect/net/jenkins.h"

/*
 * Ends a build that has up to so many iterations, and waits until it is over. `poll` is the
 * recipe's, which may be 0. The error names the build's URL.
 */
OJB_MUST_CHECK bool ojb_jenkins_stop(OjbJenkins *jenkins, unsigned number, unsigned iterations,
                                     double poll, GError **error);
