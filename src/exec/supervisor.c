#include "ojbisect/exec/executor.h"

#include "ojbisect/base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct OjbSupervisor {
    pid_t pid;
    int fd;
    char *result_path;
};

/* Set only in a supervisor. */
static pid_t starter;
/* A supervisor that has left its result, and that nobody has waited for yet; or 0. */
static pid_t leaving;

const OjbExecutor *ojb_executor_for(const OjbExecutorRecipe *where)
{
    static const OjbExecutor *const executors[] = {[OJB_EXECUTOR_LOCAL] = &ojb_executor_local,
                                                   [OJB_EXECUTOR_SSH] = &ojb_executor_ssh,
                                                   [OJB_EXECUTOR_SLURM] = &ojb_executor_slurm,
                                                   [OJB_EXECUTOR_JENKINS] = &ojb_executor_jenkins};

    return executors[where->kind];
}

bool ojb_executor_check(const OjbExecutorRecipe *where, GError **error)
{
    const OjbExecutor *executor = ojb_executor_for(where);

    return !executor->check || executor->check(where, error);
}

bool ojb_executor_can_run(const OjbExecutorRecipe *where, const OjbRunSpec *spec, GError **error)
{
    const OjbExecutor *executor = ojb_executor_for(where);

    return !executor->can_run || executor->can_run(where, spec, error);
}

bool ojb_executors_share_hosts(const OjbExecutorRecipe *one, const OjbExecutorRecipe *other)
{
    return one->kind == other->kind;
}

bool ojb_supervisor_orphaned(void)
{
    return starter != 0 && getppid() != starter;
}

/*
 * This avoids setsid(), because Linux shares the processors out by session first, which would undo
 * `nice`.
 */
static void leave_terminal(void)
{
    const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC | O_NOCTTY);

    setpgid(0, 0);
    if (terminal >= 0) {
        ioctl(terminal, TIOCNOTTY);
        close(terminal);
    }
}

/*
 * Exiting takes as long as a short test, so the starter is told before. The pipe is closed last,
 * because the other descriptors hold locks that the starter may want next.
 */
static void announce_end(int pipe_end)
{
    dup2(pipe_end, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    close(STDIN_FILENO);
}

G_GNUC_NORETURN static void supervise(const OjbExecutorRecipe *where, const OjbJob *job,
                                      const OjbSupervisor *supervisor, int pipe_end)
{
    OjbJobResult *result = ojb_job_result_new();
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    GError *error = NULL;

    /*
     * The supervisor gets its own process group and name, so that it survives Ctrl-C and `pkill
     * ojbisect` and can clean up. It closes our output, so that no reader waits for it.
     */
    leave_terminal();
    prctl(PR_SET_NAME, "ojb-supervisor");
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    ojb_signals_catch();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (!ojb_supervisor_orphaned() && ojb_executor_for(where)->execute(where, job, result) &&
        !ojb_job_result_save(result, supervisor->result_path, &error))
        _exit(ENOSPC);
    announce_end(pipe_end);
    _exit(0);
}

static int wait_for_exit(pid_t pid)
{
    int status = 0;

    while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void replace_leaving(pid_t pid)
{
    wait_for_exit(leaving);
    leaving = pid;
}

OjbSupervisor *ojb_supervisor_start(const OjbExecutorRecipe *where, const OjbJob *job,
                                    GError **error)
{
    const pid_t self = getpid();
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0) {
        ojb_fail_errno(error, "cannot start a job");
        return NULL;
    }
    OjbSupervisor *supervisor = g_new(OjbSupervisor, 1);
    supervisor->fd = ends[0];
    supervisor->result_path = g_build_filename(job->dir, OJB_JOB_RESULT, NULL);
    supervisor->pid = fork();
    if (supervisor->pid == 0) {
        starter = self;
        supervise(where, job, supervisor, ends[1]);
    }
    if (supervisor->pid < 0) {
        ojb_fail_errno(error, "cannot start a job");
        close(ends[0]);
        g_free(supervisor->result_path);
        g_clear_pointer(&supervisor, g_free);
    }
    close(ends[1]);
    replace_leaving(0);
    return supervisor;
}

int ojb_supervisor_fd(const OjbSupervisor *supervisor)
{
    return supervisor->fd;
}

void ojb_supervisor_cancel(OjbSupervisor *supervisor)
{
    kill(supervisor->pid, SIGTERM);
}

OjbJobResult *ojb_supervisor_finish(OjbSupervisor *supervisor)
{
    char nothing = 0;

    while (read(supervisor->fd, &nothing, 1) < 0 && errno == EINTR)
        continue;
    OjbJobResult *result = ojb_job_result_load(supervisor->result_path);
    const int status = result ? 0 : wait_for_exit(supervisor->pid);

    replace_leaving(result ? supervisor->pid : 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == ENOSPC) {
        result = ojb_job_result_new();
        ojb_fail_machine(&result->error, "cannot write '%s': is the disk full?",
                         supervisor->result_path);
    }
    close(supervisor->fd);
    g_free(supervisor->result_path);
    g_free(supervisor);
    return result;
}

OjbJobResult *ojb_job_run(const OjbExecutorRecipe *where, const OjbJob *job, GError **error)
{
    OjbSupervisor *supervisor = ojb_supervisor_start(where, job, error);

    if (!supervisor)
        return NULL;
    struct pollfd end = {.fd = supervisor->fd, .events = POLLIN};
    while (!ojb_signals_caught() && poll(&end, 1, 250) <= 0)
        continue;
    if (ojb_signals_caught())
        ojb_supervisor_cancel(supervisor);

    g_autoptr(OjbJobResult) result = ojb_supervisor_finish(supervisor);
    if (!ojb_signals_check(error))
        return NULL;
    if (result && result->error)
        g_propagate_error(error, g_steal_pointer(&result->error));
    else if (!result || result->parts->len == 0)
        ojb_fail_machine(error, "the job in '%s' ended without a result", job->dir);
    else
        return g_steal_pointer(&result);
    return NULL;
}
