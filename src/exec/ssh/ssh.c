/* Jobs on hosts that have only sshd, a POSIX shell and tar, and that do not see our files. */

#include "connection.h"
#include "fetch.h"
#include "hosts.h"
#include "run.h"
#include "send.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/exec/executor.h"

/* A host that was just unreachable is tried again no sooner than this, so an outage can pass. */
#define DEFAULT_POLL 30.0

static bool check_host(const OjbExecutorRecipe *where, const char *host, bool *answered,
                       GError **error)
{
    g_autoptr(OjbSshConnection) connection = ojb_ssh_open(where, host, error);
    g_autoptr(GString) script = ojb_ssh_script_new();

    if (!connection)
        return false;
    g_string_append(script, "check_host");
    ojb_ssh_script_add_word(script, ojb_remote_dir(where));
    ojb_ssh_send(connection, g_string_append(script, "\nexit\n")->str);
    g_autofree char *problem = ojb_ssh_reply(connection, error);
    *answered = problem != NULL;
    if (problem && *problem)
        return ojb_fail_usage(error, "cannot work on the host %s: %s", host, problem);
    return *answered;
}

/* A host that is down does not hold up the others. Its first job is lost, which names it. */
static bool check(const OjbExecutorRecipe *where, GError **error)
{
    g_autoptr(GError) outage = NULL;
    bool any = false;

    for (char **host = where->hosts; *host; host++) {
        g_autoptr(GError) cause = NULL;
        bool answered = false;

        if (check_host(where, *host, &answered, &cause)) {
            any = true;
        } else if (answered || ojb_signals_caught()) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        } else if (!outage) {
            outage = g_steal_pointer(&cause);
        }
    }
    if (!any)
        g_propagate_error(error, g_steal_pointer(&outage));
    return any;
}

static void lose(const OjbRemoteJob *remote, const GError *cause, OjbJobResult *result)
{
    ojb_job_result_add_lost(result, "%s", cause->message);
    g_array_index(result->parts, OjbJobPart, 0).host = g_strdup(remote->host);
}

static bool send_inputs(OjbRemoteJob *remote, OjbJobResult *result)
{
    const double poll = remote->where->poll > 0 ? remote->where->poll : DEFAULT_POLL;
    g_autoptr(GError) cause = NULL;
    bool ours = false;

    if (!ojb_sleep(poll - ojb_ssh_host_down_for(remote), NULL))
        return false;
    if (ojb_ssh_send_inputs(remote, &ours, &cause)) {
        ojb_ssh_host_set_down(remote, false);
        return true;
    }
    if (ours) {
        result->error = g_steal_pointer(&cause);
    } else if (!ojb_signals_caught()) {
        ojb_ssh_host_set_down(remote, true);
        lose(remote, cause, result);
    }
    return false;
}

static void run_and_fetch(const OjbRemoteJob *remote, OjbJobResult *result)
{
    g_autoptr(GError) cause = NULL;

    g_array_append_val(result->parts, (OjbJobPart){.host = g_strdup(remote->host)});
    OjbJobPart *part = &g_array_index(result->parts, OjbJobPart, 0);
    if (!ojb_ssh_run(remote, part, &result->written, &result->error)) {
        g_array_set_size(result->parts, 0);
        return;
    }
    if (part->end == OJB_END_LOST)
        return;
    const bool succeeded = part->end == OJB_END_EXITED && part->status == 0;
    if (!ojb_ssh_fetch_outputs(remote, succeeded, &result->workspace, &cause)) {
        g_free(part->note);
        part->note = g_strdup(cause->message);
        part->end = OJB_END_LOST;
    }
}

static bool execute(const OjbExecutorRecipe *where, const OjbJob *job, OjbJobResult *result)
{
    g_autoptr(OjbLock) seat = NULL;
    g_autoptr(OjbRemoteJob) remote = ojb_ssh_choose_host(where, job, &seat, &result->error);

    if (remote && send_inputs(remote, result))
        run_and_fetch(remote, result);
    return !ojb_signals_caught();
}

const OjbExecutor ojb_executor_ssh = {
    .execute = execute,
    .check = check,
    .ready = "a host answers, and has tar and a folder that can be written",
    .crowds = true,
    .takes_files = true,
};
