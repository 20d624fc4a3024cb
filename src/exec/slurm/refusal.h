#pragma once

/* Tells what Slurm will never accept from what it cannot do at the moment. */

#include <stdbool.h>

/* Whether this error of sbatch is about the settings, and so will not go away. */
bool ojb_slurm_refuses_settings(const char *complaint);
/* Whether a job that squeue shows as waiting for this reason would wait for ever. */
bool ojb_slurm_never_starts(const char *reason);
