#pragma once

/* Running a job's services and commands on its host, each through a connection of its own. */

#include "remote_job.h"

/*
 * The output goes into the job's log here. If a connection is lost, so is the part. It fails only
 * for an error of this machine or a signal.
 */
OJB_MUST_CHECK bool ojb_ssh_run(const OjbRemoteJob *remote, OjbJobPart *part, char **written,
                                GError **error);
