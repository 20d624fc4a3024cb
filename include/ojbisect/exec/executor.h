#pragma once

/* Where jobs run. Each job is looked after by a forked process of its own, its supervisor. */

#include "ojbisect/exec/job.h"

typedef struct {
    /*
     * Puts job->reads in place, runs the job, and brings back job->writes and job->outputs.
     *
     * Called in the supervisor, and blocks until the job has ended. If the job's folder shows that
     * it was submitted before, it follows that submission and makes no other. It returns false soon
     * after ojb_signals_caught() is set, having ended the job. Only if ojb_supervisor_orphaned()
     * too does it leave a remote job running, for the next process.
     */
    bool (*execute)(const OjbExecutorRecipe *where, const OjbJob *job, OjbJobResult *result);
    /* A usage error unless it can carry out such a run. It asks no server. NULL if it runs any. */
    bool (*can_run)(const OjbExecutorRecipe *where, const OjbRunSpec *spec, GError **error);
    /* Whether the farm can be reached and takes the jobs as they are configured. May be NULL. */
    bool (*check)(const OjbExecutorRecipe *where, GError **error);
    /* Downloads an artifact with the farm's credentials. NULL if builds leave none. */
    bool (*download)(const OjbExecutorRecipe *where, const char *url, const char *path,
                     GError **error);
    const char *ready; /* what `doctor` says if `check` succeeds */
    bool outlives_us;  /* its jobs go on when we are killed */
    bool is_here;      /* its jobs share this machine's processors and disks */
    bool crowds; /* no scheduler shares out a host's processors, so its jobs compete for them */
    /* It runs the recipe's commands on our files. If not, the farm has commands of its own. */
    bool takes_files;
} OjbExecutor;

extern const OjbExecutor ojb_executor_local;
extern const OjbExecutor ojb_executor_ssh;
extern const OjbExecutor ojb_executor_slurm;
extern const OjbExecutor ojb_executor_jenkins;

const OjbExecutor *ojb_executor_for(const OjbExecutorRecipe *where);
/* Runs its check, if it has one. */
OJB_MUST_CHECK bool ojb_executor_check(const OjbExecutorRecipe *where, GError **error);
OJB_MUST_CHECK bool ojb_executor_can_run(const OjbExecutorRecipe *where, const OjbRunSpec *spec,
                                         GError **error);
/* Whether the jobs of both may meet on one host. */
bool ojb_executors_share_hosts(const OjbExecutorRecipe *one, const OjbExecutorRecipe *other);

typedef struct OjbSupervisor OjbSupervisor;

OjbSupervisor *ojb_supervisor_start(const OjbExecutorRecipe *where, const OjbJob *job,
                                    GError **error);
/* Becomes readable when the job has ended. */
int ojb_supervisor_fd(const OjbSupervisor *supervisor);
/* Asks it to end the job, and does not wait. */
void ojb_supervisor_cancel(OjbSupervisor *supervisor);
/* Waits for its end and frees it. The result is also in the job's folder; NULL if it has none. */
OjbJobResult *ojb_supervisor_finish(OjbSupervisor *supervisor);
/* In a supervisor: whether the process that started it has died. */
bool ojb_supervisor_orphaned(void);

/* Executes one job and waits for it. The result has one part, or else there is an error. */
OjbJobResult *ojb_job_run(const OjbExecutorRecipe *where, const OjbJob *job, GError **error);
