#pragma once

/* The work of the commands provoke, isolate and compare. Each stores its result and its status. */

#include "ojbisect/runner/runner.h"

OJB_MUST_CHECK bool ojb_experiment_provoke(OjbRunner *runner, const OjbRunSpec *build,
                                           GError **error);
OJB_MUST_CHECK bool ojb_experiment_isolate(OjbRunner *runner, const OjbRunSpec *build,
                                           GError **error);
/* A build is NULL where the session's request has counts in its place. */
OJB_MUST_CHECK bool ojb_experiment_compare(OjbRunner *runner, const OjbRunSpec *before,
                                           const OjbRunSpec *after, GError **error);

/* Gives every point the OjbRunSpec that `data` is. */
bool ojb_describe_as_given(void *data, const OjbPoint *point, OjbRunSpec *spec, GError **error);
