#pragma once

/* The scripts that run a job on its host. They report as `begin` in data/ssh/remote.sh says. */

#include "remote_job.h"

char *ojb_ssh_service_script(const OjbRemoteJob *remote, unsigned index);
char *ojb_ssh_commands_script(const OjbRemoteJob *remote);
