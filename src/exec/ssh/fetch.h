#pragma once

/* Bringing back what a job has made on its host. */

#include "remote_job.h"

/*
 * Kills what is left of the job, brings its outputs into its folder, and removes that folder on
 * the host. If it succeeded, the folders that it writes are brought back too. Of a build's
 * workspace only the products come, into a folder that *workspace then names.
 */
OJB_MUST_CHECK bool ojb_ssh_fetch_outputs(const OjbRemoteJob *remote, bool succeeded,
                                          char **workspace, GError **error);
