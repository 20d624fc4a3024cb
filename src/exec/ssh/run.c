#include "run.h"

#include "../process_tree.h"
#include "connection.h"
#include "script.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/text.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* The host enforces the timeout. If it has said nothing this much later, it is lost. */
#define SILENCE_SECONDS 120
/* The host needs two seconds to kill what ignores SIGTERM. */
#define HANGUP_SECONDS 5

/* What the remote shell has reported. */
typedef struct {
    bool listening;
    bool timed_out;
    bool abandoned;
    bool exited;
    bool spoiled; /* the product is not what it was when the run began */
    int status;
    char *written;   /* the file of the product that has changed, or NULL */
    char *complaint; /* the last line that was no reply, or NULL */
} Events;

typedef struct {
    OjbChild *ssh; /* lent */
    int input;     /* the remote shell stops everything when this is closed */
    int errors;    /* a file in memory, with ssh's standard error */
    Events events;
} Shell;

typedef struct {
    const OjbRemoteJob *remote;
    OjbProcessTree *tree;
    GPtrArray *shells; /* those of the services, and then that of the commands */
    OjbJobPart *part;
    char *written;
} Execution;

static void shell_free(void *data)
{
    Shell *shell = data;

    close(shell->errors);
    g_free(shell->events.written);
    g_free(shell->events.complaint);
    g_free(shell);
}

static void note_line(Events *events, const char *line)
{
    if (!g_str_has_prefix(line, OJB_SSH_REPLY)) {
        g_free(events->complaint);
        events->complaint = ojb_text_plain(line);
        return;
    }
    const char *reply = line + strlen(OJB_SSH_REPLY);
    /* What follows the exit is only the clearing up. */
    if (events->exited)
        return;
    events->listening |= strcmp(reply, "listening") == 0;
    events->timed_out |= strcmp(reply, "timeout") == 0;
    events->abandoned |= strcmp(reply, "abandoned") == 0;
    events->spoiled |= g_str_has_prefix(reply, "spoiled");
    if (g_str_has_prefix(reply, "spoiled ") && !events->written)
        events->written = ojb_text_plain(reply + strlen("spoiled "));
    events->exited = g_str_has_prefix(reply, "exit ");
    if (events->exited)
        events->status = (int)g_ascii_strtoll(reply + strlen("exit "), NULL, 10);
    /* ksh gives 256 plus the signal, where other shells give 128 plus the signal. */
    if (events->status > 255)
        events->status = 128 + events->status % 128;
}

static const Events *read_events(Shell *shell)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", shell->errors);
    g_autofree char *text = NULL;

    g_free(shell->events.written);
    g_free(shell->events.complaint);
    shell->events = (Events){0};
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line && line[1]; line++) {
        if (*g_strstrip(*line))
            note_line(&shell->events, *line);
    }
    return &shell->events;
}

static char *ssh_command(const OjbRemoteJob *remote, int input, int errors)
{
    g_auto(GStrv) words = ojb_ssh_arguments(remote->where, remote->host);
    GString *command = g_string_new("exec");

    for (char **word = words; *word; word++)
        ojb_ssh_script_add_word(command, *word);
    g_string_append_printf(command, " </proc/self/fd/%d 2>>/proc/self/fd/%d", input, errors);
    return g_string_free(command, FALSE);
}

static Shell *start_shell(Execution *execution, const char *script, GError **error)
{
    g_auto(GStrv) env = ojb_environ_with(NULL);
    Shell *shell = g_new0(Shell, 1);
    int ends[2] = {-1, -1};

    g_ptr_array_add(execution->shells, shell);
    shell->errors = memfd_create("ssh-errors", 0);
    const bool piped = pipe(ends) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    shell->input = ends[1];
    if (!piped || shell->errors < 0) {
        ojb_fail_errno(error, "cannot start ssh");
        return NULL;
    }
    g_autofree char *command = ssh_command(execution->remote, ends[0], shell->errors);
    shell->ssh = ojb_process_tree_spawn(execution->tree, command,
                                        execution->remote->where->recipe_dir, env, error);
    close(ends[0]);
    if (!shell->ssh)
        return NULL;
    /* If ssh does not take all of it, its end will show why. */
    dprintf(shell->input, "%s", script);
    return shell;
}

static void lose(const Execution *execution, const Events *events)
{
    OjbJobPart *part = execution->part;

    g_free(part->note);
    part->end = OJB_END_LOST;
    part->note =
        g_strdup_printf("the connection to %s was lost%s%s", execution->remote->host,
                        events->complaint ? ": " : "", events->complaint ? events->complaint : "");
}

static bool was_cut(Shell *shell)
{
    const Events *events = read_events(shell);

    return events->abandoned || (shell->ssh->ended && !events->exited && !events->timed_out);
}

static bool start_service(Execution *execution, unsigned index, GError **error)
{
    const OjbService *service = execution->remote->job->services->pdata[index];
    const double deadline = ojb_clock() + service->timeout;
    g_autofree char *script = ojb_ssh_service_script(execution->remote, index);
    Shell *shell = start_shell(execution, script, error);
    OjbJobPart *part = execution->part;

    if (!shell)
        return false;
    if (service->ready_output)
        shell->ssh->awaited = ojb_text_regex(service->ready_output, NULL);
    while (shell->ssh->awaited || (service->ready_port && !read_events(shell)->listening)) {
        if (was_cut(shell)) {
            lose(execution, &shell->events);
            break;
        }
        if (shell->events.exited || ojb_clock() >= deadline) {
            ojb_job_part_lacks_service(part, service, shell->events.exited, shell->events.status);
            break;
        }
        if (!ojb_signals_check(error))
            return false;
        ojb_process_tree_wait(execution->tree, 0.02);
    }
    return true;
}

static bool run_commands(Execution *execution, GError **error)
{
    const double timeout = execution->remote->job->timeout;
    const double deadline = timeout > 0 ? ojb_clock() + timeout + SILENCE_SECONDS : INFINITY;
    g_autofree char *script = ojb_ssh_commands_script(execution->remote);
    Shell *shell = start_shell(execution, script, error);
    OjbJobPart *part = execution->part;

    if (!shell)
        return false;
    while (!shell->ssh->ended && !ojb_signals_caught() && ojb_clock() < deadline)
        ojb_process_tree_wait(execution->tree, deadline - ojb_clock());
    if (was_cut(shell) || !shell->ssh->ended) {
        lose(execution, &shell->events);
    } else if (shell->events.spoiled) {
        part->end = OJB_END_LOST;
        part->note = g_strdup_printf("the product on %s was written to during the run",
                                     execution->remote->host);
        execution->written = g_strdup(shell->events.written);
    } else if (shell->events.timed_out) {
        part->end = OJB_END_TIMED_OUT;
    } else {
        part->end = OJB_END_EXITED;
        part->status = shell->events.status;
    }
    return ojb_signals_check(error);
}

/* A test that lost its server with a connection has not failed by itself. */
static void check_services(const Execution *execution)
{
    const GPtrArray *services = execution->remote->job->services;

    for (unsigned i = 0; i < services->len && execution->part->end != OJB_END_LOST; i++) {
        Shell *shell = execution->shells->pdata[i];

        if (was_cut(shell))
            lose(execution, &shell->events);
        else if (shell->events.exited && !execution->part->note)
            ojb_job_part_service_died(execution->part, services->pdata[i], shell->events.status);
    }
}

static bool run_all(Execution *execution, GError **error)
{
    for (unsigned i = 0; i < execution->remote->job->services->len; i++) {
        if (!start_service(execution, i, error))
            return false;
        if (execution->part->end != OJB_END_EXITED)
            return true;
    }
    if (!run_commands(execution, error))
        return false;
    check_services(execution);
    return true;
}

/* Lets each remote shell stop its processes, so that their last output is in the log. */
static void hang_up(const Execution *execution)
{
    const double deadline = ojb_clock() + HANGUP_SECONDS;

    for (unsigned i = 0; i < execution->shells->len; i++)
        close(((const Shell *)execution->shells->pdata[i])->input);
    for (unsigned i = 0; i < execution->shells->len; i++) {
        const OjbChild *ssh = ((const Shell *)execution->shells->pdata[i])->ssh;

        while (ssh && !ssh->ended && ojb_clock() < deadline)
            ojb_process_tree_wait(execution->tree, 0.05);
    }
}

bool ojb_ssh_run(const OjbRemoteJob *remote, OjbJobPart *part, char **written, GError **error)
{
    const OjbJob *job = remote->job;
    g_autoptr(GPtrArray) shells = g_ptr_array_new_with_free_func(shell_free);
    const double start = ojb_clock();

    part->log = g_build_filename(job->dir, OJB_JOB_LOG, NULL);
    OjbBoundedLog *bounded = ojb_bounded_log_open(part->log, job->log_limit, job->keep, error);
    if (!bounded)
        return false;
    part->started = (double)g_get_real_time() / G_USEC_PER_SEC;
    Execution execution = {remote, ojb_process_tree_new(bounded), shells, part, NULL};
    const bool ran = run_all(&execution, error);

    part->seconds = ojb_clock() - start;
    *written = execution.written;
    hang_up(&execution);
    ojb_process_tree_end(execution.tree);
    return ojb_bounded_log_close(bounded, ran ? error : NULL) && ran;
}
