#pragma once

/* How the controlling process and a node communicate, through files in the job's folder. */

#include "ojbisect/exec/job.h"

bool ojb_slurm_node_started(const OjbJob *job);
bool ojb_slurm_node_ended(const OjbJob *job);
/* Moves the node's result into `result`. Returns false if there is none. */
bool ojb_slurm_node_collect(const OjbJob *job, OjbJobResult *result);
/* Makes the node stop, or never start. This works while Slurm itself cannot be reached. */
void ojb_slurm_node_dismiss(const OjbJob *job);
