#pragma once

/* The half of the Slurm executor that runs on a node. It needs only the job's folder. */

#include "ojbisect/base/error.h"

/*
 * Executes the job in that folder and leaves the result there. Of several calls for one job, only
 * the first executes it. It stops early once the controlling process has given the job up.
 */
OJB_MUST_CHECK bool ojb_slurm_work(const char *dir, GError **error);
