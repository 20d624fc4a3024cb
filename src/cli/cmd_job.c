#include "ojbisect/cli/command.h"
#include "ojbisect/exec/slurm.h"

static bool run(OjbCli *cli, GError **error)
{
    return ojb_slurm_work(g_ptr_array_index(cli->words, 0), error);
}

const OjbCommand ojb_command_job = {
    .name = "job",
    .usage = "DIR",
    .summary = "execute one build or run on a Slurm node",
    .examples = "ojbisect job /shared/state/sessions/1/jobs/7\n",
    .min_words = 1,
    .max_words = 1,
    .hidden = true,
    .run = run,
};
