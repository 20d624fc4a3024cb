#pragma once

/* Putting a job's files in place on its host. */

#include "remote_job.h"

/*
 * Sends the job's folder, and of its other paths what the host does not have yet. Sets the root and
 * the ports. `ours` is set if the error is one of this machine, which another try would not cure.
 */
OJB_MUST_CHECK bool ojb_ssh_send_inputs(OjbRemoteJob *remote, bool *ours, GError **error);
