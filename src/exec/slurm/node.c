#include "node.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/exec/slurm.h"

#include <poll.h>
#include <signal.h>
#include <sys/stat.h>

/* The job's folder for the node's own supervisor. Making it is what claims the job. */
#define NODE_FOLDER "node"
#define NODE_RESULT "node.json"
#define DISMISSED "dismissed"

/* A test may die of a shutdown's signal a moment before that signal reaches us. */
#define SIGNAL_GRACE 0.2

static volatile sig_atomic_t continued;

/* This lists the folder, because NFS remembers for a minute that a name was missing. */
static bool folder_has(const char *dir, const char *name)
{
    g_auto(GStrv) names = ojb_folder_list(dir);

    return g_strv_contains((const char *const *)names, name);
}

bool ojb_slurm_node_started(const OjbJob *job)
{
    return folder_has(job->dir, NODE_FOLDER);
}

bool ojb_slurm_node_ended(const OjbJob *job)
{
    return folder_has(job->dir, NODE_RESULT);
}

bool ojb_slurm_node_collect(const OjbJob *job, OjbJobResult *result)
{
    g_autofree char *path = g_build_filename(job->dir, NODE_RESULT, NULL);
    g_autoptr(OjbJobResult) account = ojb_slurm_node_ended(job) ? ojb_job_result_load(path) : NULL;

    if (!account)
        return false;
    const OjbJobResult empty = *result;
    *result = *account;
    *account = empty;
    return true;
}

void ojb_slurm_node_dismiss(const OjbJob *job)
{
    g_autofree char *path = g_build_filename(job->dir, DISMISSED, NULL);

    g_file_set_contents(path, "", 0, NULL);
}

static bool is_dismissed(const char *dir)
{
    return folder_has(dir, DISMISSED) || !g_file_test(dir, G_FILE_TEST_IS_DIR);
}

static void note_continued(int number G_GNUC_UNUSED)
{
    continued = 1;
}

static OjbJobResult *execute(const OjbJob *job, const char *dir, GError **error)
{
    static const OjbExecutorRecipe here = {.kind = OJB_EXECUTOR_LOCAL};
    OjbSupervisor *supervisor = ojb_supervisor_start(&here, job, error);

    if (!supervisor)
        return NULL;
    struct pollfd end = {.fd = ojb_supervisor_fd(supervisor), .events = POLLIN};
    while (poll(&end, 1, 2000) <= 0) {
        if (ojb_signals_caught() || is_dismissed(dir))
            ojb_supervisor_cancel(supervisor);
    }
    return ojb_supervisor_finish(supervisor);
}

/* Returns why the result says nothing about the candidate, or NULL if it is valid. */
static const char *find_doubt(const OjbJob *job, const OjbJobResult *result)
{
    if (!ojb_sleep(SIGNAL_GRACE, NULL) || !result)
        return "the job was stopped";
    if (result->error)
        return result->error->message;

    /* Slurm sends SIGCONT after a suspension, which trips timeouts, and before ending a job. */
    const OjbJobPart *part = &g_array_index(result->parts, OjbJobPart, 0);
    const bool built = job->is_build && part->end == OJB_END_EXITED && part->status == 0;
    return continued && !built ? "the job was suspended" : NULL;
}

static bool give_account(const OjbJob *job, OjbJobResult *result, const char *doubt,
                         const char *dir, GError **error)
{
    const char *node = g_getenv("SLURMD_NODENAME");
    g_autofree char *path = g_build_filename(dir, NODE_RESULT, NULL);
    g_autoptr(OjbJobResult) lost = ojb_job_result_new();

    doubt = doubt ? doubt : find_doubt(job, result);
    if (doubt) {
        /* Even an error of this node is worth another try on the next. */
        ojb_job_result_add_lost(lost, "%s", doubt);
        result = lost;
    }
    OjbJobPart *part = &g_array_index(result->parts, OjbJobPart, 0);
    g_free(part->host);
    part->host = g_strdup(node ? node : g_get_host_name());
    return ojb_job_result_save(result, path, error);
}

bool ojb_slurm_work(const char *dir, GError **error)
{
    const struct sigaction action = {.sa_handler = note_continued, .sa_flags = SA_RESTART};
    const char *cpus = g_getenv("SLURM_CPUS_ON_NODE");
    g_autoptr(OjbJob) job = ojb_job_load(dir, error);
    g_autoptr(GError) cause = NULL;

    if (!job)
        return false;
    g_free(job->dir);
    job->dir = g_build_filename(dir, NODE_FOLDER, NULL);
    if (mkdir(job->dir, 0777) != 0)
        return ojb_fail_errno(error, "cannot claim the job '%s'", dir);
    if (is_dismissed(dir))
        return give_account(job, NULL, "the job was given up before it started", dir, error);
    if (job->is_build && cpus)
        job->env = g_environ_setenv(job->env, "OJB_JOBS", cpus, TRUE);
    sigaction(SIGCONT, &action, NULL);

    g_autoptr(OjbJobResult) result = execute(job, dir, &cause);
    return give_account(job, result, cause ? cause->message : NULL, dir, error) &&
           ojb_signals_check(error);
}
