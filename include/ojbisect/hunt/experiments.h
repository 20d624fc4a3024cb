#pragma once

/* The sessions of the commands provoke, isolate and compare. */

#include "ojbisect/runner/runner.h"

/* Takes a claimed session of one of these kinds as far as it goes. */
OJB_MUST_CHECK bool ojb_experiment_run(OjbSession *session, const OjbObserver *observer,
                                       GError **error);
