#pragma once

/* Which host gets a job. The supervisors agree on that through files in the state folder. */

#include "remote_job.h"

#include "ojbisect/base/lock.h"

/*
 * The host with the fewest jobs, and of those the first. Hosts that the job avoids or that were
 * just unreachable are taken only if there is no other. The job counts there while *seat is held.
 */
OjbRemoteJob *ojb_ssh_choose_host(const OjbExecutorRecipe *where, const OjbJob *job, OjbLock **seat,
                                  GError **error);
/* The seconds since the host was last found unreachable; INFINITY if it has answered since. */
double ojb_ssh_host_down_for(const OjbRemoteJob *remote);
void ojb_ssh_host_set_down(const OjbRemoteJob *remote, bool down);
