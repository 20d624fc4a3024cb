#include "../process_tree.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lock.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/relocate.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/text.h"
#include "ojbisect/exec/executor.h"

#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* A harness runs its VM in a folder of its own, though not a deep one. */
#define OUTPUT_DEPTH 6

typedef struct {
    const OjbJob *job;
    OjbProcessTree *tree;
    GStrv env;
    unsigned *ports;     /* for each service */
    GPtrArray *services; /* of OjbChild, lent */
    char *link;          /* to OJB_FILES, or NULL */
    OjbJobPart part;
} Execution;

/*
 * An abstract socket serves as the lock, because it has the same scope as a fixed port: one network
 * stack. It is released when the supervisor ends.
 */
static bool wait_for_turn(GError **error)
{
    const struct sockaddr_un name = {.sun_family = AF_UNIX, .sun_path = "\0ojbisect-exclusive"};
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    while (bind(fd, (const struct sockaddr *)&name, sizeof name) != 0) {
        if (errno != EADDRINUSE)
            return ojb_fail_errno(error, "cannot make the run exclusive");
        if (!ojb_sleep(0.02, error))
            return false;
    }
    return true;
}

/*
 * Quiet runs share one lock. Builds, preparations and runs with load, which would disturb them,
 * share another. Each kind goes ahead only while the other's lock is free.
 */
static bool wait_for_other_kind(const OjbJob *job, OjbLock **held, GError **error)
{
    const bool quiet = job->placement.quiet;

    if (!job->takes_turns)
        return true;
    g_autofree char *ours =
        g_build_filename(job->state, quiet ? "quiet.lock" : "builds.lock", NULL);
    g_autofree char *theirs =
        g_build_filename(job->state, quiet ? "builds.lock" : "quiet.lock", NULL);

    for (;;) {
        g_autoptr(OjbLock) probe = NULL;

        if (!ojb_lock_take(ours, OJB_LOCK_SHARED, INFINITY, held, error) ||
            !ojb_lock_take(theirs, OJB_LOCK_EXCLUSIVE, 0, &probe, error))
            return false;
        if (probe)
            return true;
        g_clear_pointer(held, ojb_lock_free);
        /* The delay differs between processes, so that two that collided do not collide again. */
        if (!ojb_sleep(0.02 + 0.001 * (getpid() % 50), error))
            return false;
    }
}

static bool make_copy(const OjbJobCopy *copy, GError **error)
{
    if (!copy->from)
        return true;
    return ojb_tree_copy(copy->from, copy->to, error) &&
           (!copy->old_path ||
            ojb_relocate(copy->to, &(OjbRelocation){copy->old_path, copy->new_path}, error));
}

static struct sockaddr_in loopback(unsigned port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

/* Claims the number among all supervisors, so that two runs are never given the same free port. */
static bool claim_port(unsigned port)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    g_snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "ojbisect-port-%u", port);
    if (bind(fd, (const struct sockaddr *)&name, sizeof name) == 0)
        return true;
    close(fd);
    return false;
}

static bool find_free_port(unsigned *port, GError **error)
{
    for (unsigned tries = 0; tries < 100; tries++) {
        struct sockaddr_in address = loopback(0);
        socklen_t size = sizeof address;
        const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        const bool bound = bind(fd, (struct sockaddr *)&address, size) == 0 &&
                           getsockname(fd, (struct sockaddr *)&address, &size) == 0;

        close(fd);
        *port = ntohs(address.sin_port);
        if (bound && claim_port(*port))
            return true;
    }
    return ojb_fail_machine(error, "cannot find a free port for a service");
}

static bool port_answers(unsigned port)
{
    const struct sockaddr_in address = loopback(port);
    const struct timeval patience = {.tv_sec = 1};
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    const bool answers = connect(fd, (const struct sockaddr *)&address, sizeof address) == 0;
    close(fd);
    return answers;
}

static void set_variable(Execution *execution, const char *assignment)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);

    execution->env = g_environ_setenv(execution->env, sides[0], sides[1], TRUE);
}

/*
 * If the path has characters that VM options cannot carry, OJB_FILES is a link with a plain name.
 */
static bool make_files_plain(Execution *execution, GError **error)
{
    const char *files = g_environ_getenv(execution->job->env, "OJB_FILES");

    if (!files || ojb_job_path_is_plain(files))
        return true;
    /* Supervisors inherit the state of GLib's own generator, so they would draw the same name. */
    g_autoptr(GRand) random = g_rand_new();
    g_autofree char *name = g_strdup_printf("%08x%08x", g_rand_int(random), g_rand_int(random));
    execution->link = g_strconcat(ojb_job_path_is_plain(g_get_tmp_dir()) ? g_get_tmp_dir() : "/tmp",
                                  "/ojbisect-", name, NULL);
    execution->env = g_environ_setenv(execution->env, "OJB_FILES", execution->link, TRUE);
    return symlink(files, execution->link) == 0 ||
           ojb_fail_errno(error, "cannot make the link '%s'", execution->link);
}

/* Moves the files of that pattern out of the test's folder, which may be removed afterwards. */
static bool collect(const char *pattern, const char *folder, const char *to, unsigned depth,
                    GError **error)
{
    g_auto(GStrv) names = ojb_folder_list(folder);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *kept = g_build_filename(to, *name, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            continue;
        if (g_pattern_match_simple(pattern, *name) && rename(path, kept) != 0)
            return ojb_fail_errno(error, "cannot keep '%s'", path);
        if (depth < OUTPUT_DEPTH && !collect(pattern, path, to, depth + 1, error))
            return false;
    }
    return true;
}

static bool collect_outputs(const OjbJob *job, GError **error)
{
    const char *files = g_environ_getenv(job->env, "OJB_FILES");

    for (char **glob = job->outputs; glob && *glob; glob++) {
        if (g_str_has_prefix(*glob, "**/") && !collect(*glob + 3, job->cwd, files, 0, error))
            return false;
    }
    return true;
}

static bool make_environment(Execution *execution, GError **error)
{
    const OjbJob *job = execution->job;

    execution->env = g_environ_setenv(ojb_environ_with(NULL), "PWD", job->cwd, TRUE);
    for (char **assignment = job->env; assignment && *assignment; assignment++)
        set_variable(execution, *assignment);
    if (!make_files_plain(execution, error))
        return false;
    for (unsigned i = 0; i < job->services->len; i++) {
        const OjbService *service = job->services->pdata[i];

        if (!find_free_port(&execution->ports[i], error))
            return false;
        g_autofree char *port = g_strdup_printf("%u", execution->ports[i]);
        g_autofree char *assignment = ojb_text_variable("OJB_PORT_", service->name, port);
        set_variable(execution, assignment);
    }
    for (char **assignment = job->late_env; assignment && *assignment; assignment++) {
        g_autofree char *expanded = ojb_job_expand(*assignment, execution->env);

        set_variable(execution, expanded);
    }
    return true;
}

static int shell_status(const OjbChild *child)
{
    return WIFEXITED(child->status) ? WEXITSTATUS(child->status) : 128 + WTERMSIG(child->status);
}

/* A command that starts a daemon and ends with 0 has not failed. */
static bool has_died(const OjbChild *service)
{
    return service->ended && shell_status(service) != 0;
}

static bool start_service(Execution *execution, unsigned index, GError **error)
{
    const OjbService *service = execution->job->services->pdata[index];
    const double deadline = ojb_clock() + service->timeout;
    OjbChild *child = ojb_process_tree_spawn(execution->tree, service->run, execution->job->cwd,
                                             execution->env, error);

    if (!child)
        return false;
    g_ptr_array_add(execution->services, child);
    if (service->ready_output)
        child->awaited = ojb_text_regex(service->ready_output, NULL);
    while (child->awaited || (service->ready_port && !port_answers(execution->ports[index]))) {
        const bool gone = has_died(child) || (child->ended && child->fd < 0 && child->awaited);

        if (gone || ojb_clock() >= deadline) {
            ojb_job_part_lacks_service(&execution->part, service, gone, shell_status(child));
            break;
        }
        if (!ojb_signals_check(error))
            return false;
        ojb_process_tree_wait(execution->tree, 0.02);
    }
    return true;
}

static bool run_command(Execution *execution, const char *command, double deadline, GError **error)
{
    const OjbChild *child = ojb_process_tree_spawn(execution->tree, command, execution->job->cwd,
                                                   execution->env, error);

    if (!child)
        return false;
    while (!child->ended && !ojb_signals_caught() && ojb_clock() < deadline)
        ojb_process_tree_wait(execution->tree, deadline - ojb_clock());
    if (child->ended) {
        execution->part.end = WIFEXITED(child->status) ? OJB_END_EXITED : OJB_END_SIGNALLED;
        execution->part.status = shell_status(child);
    } else {
        execution->part.end = OJB_END_TIMED_OUT;
    }
    /* A signal that stops us may have hit the command too, so its failure then means nothing. */
    return ojb_signals_check(error);
}

static bool going_well(const Execution *execution)
{
    return execution->part.end == OJB_END_EXITED && execution->part.status == 0;
}

static bool run_all(Execution *execution, GError **error)
{
    const OjbJob *job = execution->job;

    if (!make_environment(execution, error))
        return false;
    for (unsigned i = 0; i < job->services->len && going_well(execution); i++) {
        if (!start_service(execution, i, error))
            return false;
    }
    for (unsigned i = 0; job->placement.load && i < g_get_num_processors(); i++) {
        if (!ojb_process_tree_spawn(execution->tree, "while :; do :; done", job->cwd,
                                    execution->env, error))
            return false;
    }
    const double deadline = job->timeout > 0 ? ojb_clock() + job->timeout : INFINITY;
    for (char **command = job->commands; *command && going_well(execution); command++) {
        if (!run_command(execution, *command, deadline, error))
            return false;
    }
    for (unsigned i = 0; i < execution->services->len && !execution->part.note; i++) {
        const OjbChild *child = execution->services->pdata[i];

        if (has_died(child))
            ojb_job_part_service_died(&execution->part, job->services->pdata[i],
                                      shell_status(child));
    }
    return true;
}

static bool execute(const OjbExecutorRecipe *where G_GNUC_UNUSED, const OjbJob *job,
                    OjbJobResult *result)
{
    g_autofree char *log = g_build_filename(job->dir, OJB_JOB_LOG, NULL);
    g_autofree unsigned *ports = g_new0(unsigned, job->services->len + 1);
    g_autoptr(GPtrArray) services = g_ptr_array_new();
    g_autoptr(OjbLock) turn = NULL;

    if ((job->placement.exclusive && !wait_for_turn(&result->error)) ||
        !wait_for_other_kind(job, &turn, &result->error))
        return !ojb_signals_caught();
    const double start = ojb_clock();
    const double started = (double)g_get_real_time() / 1e6;
    OjbBoundedLog *bounded =
        make_copy(&job->copy, &result->error)
            ? ojb_bounded_log_open(log, job->log_limit, job->keep, &result->error)
            : NULL;

    if (!bounded)
        return !ojb_signals_caught();
    Execution execution = {job, ojb_process_tree_new(bounded), .ports = ports, .services = services,
                           .part.started = started};
    const bool ran = run_all(&execution, &result->error);

    ojb_process_tree_end(execution.tree);
    g_strfreev(execution.env);
    if (execution.link)
        unlink(execution.link);
    g_free(execution.link);
    if (ojb_bounded_log_close(bounded, ran ? &result->error : NULL) && ran &&
        collect_outputs(job, &result->error)) {
        execution.part.seconds = ojb_clock() - start;
        execution.part.host = g_strdup(g_get_host_name());
        execution.part.log = g_steal_pointer(&log);
        g_array_append_val(result->parts, execution.part);
    }
    return !g_error_matches(result->error, OJB_ERROR, OJB_ERROR_INTERRUPTED);
}

const OjbExecutor ojb_executor_local = {.execute = execute,
                                        .ready = "this machine",
                                        .is_here = true,
                                        .crowds = true,
                                        .takes_files = true};
