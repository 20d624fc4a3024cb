#include "connection.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/signals.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

GStrv ojb_ssh_arguments(const OjbExecutorRecipe *where, const char *host)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    /* ssh uses the first value of an option, so the recipe's options override ours. */
    g_strv_builder_add(words, "ssh");
    g_strv_builder_addv(words, (const char **)where->options);
    /* A connection of ours may use the user's master, but is too short-lived to be one. */
    g_strv_builder_add_many(words, "-T", "-oBatchMode=yes", "-oControlMaster=no",
                            "-oClearAllForwardings=yes", "-oRemoteCommand=none",
                            "-oConnectTimeout=30", "-oServerAliveInterval=15", NULL);
    /* This command means the same to every login shell, csh included. */
    g_strv_builder_add_many(words, "--", host, "exec sh", NULL);
    return g_strv_builder_end(words);
}

GString *ojb_ssh_script_new(void)
{
    return g_string_new(ojb_resource_text("ssh/remote.sh"));
}

void ojb_ssh_script_add_word(GString *script, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);

    g_string_append_printf(script, " %s", quoted);
}

OjbSshConnection *ojb_ssh_open(const OjbExecutorRecipe *where, const char *host, GError **error)
{
    g_auto(GStrv) argv = ojb_ssh_arguments(where, host);
    g_auto(GStrv) env = ojb_environ_with(NULL);
    const int errors = memfd_create("ssh-errors", MFD_CLOEXEC);
    GPid pid = 0;
    int to = -1;
    int from = -1;

    if (!g_spawn_async_with_pipes_and_fds(
            where->recipe_dir, (const char *const *)argv, (const char *const *)env,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, NULL, NULL, -1,
            -1, errors, NULL, NULL, 0, &pid, &to, &from, NULL, error)) {
        close(errors);
        return NULL;
    }
    OjbSshConnection *connection = g_new(OjbSshConnection, 1);
    *connection = (OjbSshConnection){host, fdopen(to, "w"), fdopen(from, "r"), errors, pid};
    return connection;
}

/* Returns whether ssh ended with status 0. */
static bool reap(OjbSshConnection *connection)
{
    int status = -1;

    while (connection->pid && waitpid(connection->pid, &status, 0) < 0 && errno == EINTR)
        kill(connection->pid, SIGKILL);
    connection->pid = 0;
    return status == 0;
}

void ojb_ssh_close(OjbSshConnection *connection)
{
    if (connection->pid)
        kill(connection->pid, SIGKILL);
    reap(connection);
    ojb_ssh_end_input(connection);
    fclose(connection->from);
    close(connection->errors);
    g_free(connection);
}

void ojb_ssh_send(OjbSshConnection *connection, const char *script)
{
    fputs(script, connection->to);
    fflush(connection->to);
}

void ojb_ssh_end_input(OjbSshConnection *connection)
{
    g_clear_pointer(&connection->to, fclose);
}

static void explain_silence(OjbSshConnection *connection, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", connection->errors);

    /* ssh may still be writing its complaint when its output ends. */
    ojb_ssh_end_input(connection);
    reap(connection);
    g_autofree char *complaint = g_strdelimit(g_strstrip(ojb_file_tail(path, 2)), "\n", ' ');
    ojb_fail_machine(error, "ssh to %s failed: %s", connection->host,
                     *complaint ? complaint : "the connection was closed");
}

bool ojb_ssh_finish(OjbSshConnection *connection, GError **error)
{
    ojb_ssh_end_input(connection);
    while (!ojb_signals_caught() && getc(connection->from) != EOF)
        continue;
    if (!ojb_signals_check(error))
        return false;
    if (reap(connection))
        return true;
    explain_silence(connection, error);
    return false;
}

char *ojb_ssh_reply(OjbSshConnection *connection, GError **error)
{
    g_autofree char *line = NULL;
    size_t size = 0;

    while (!ojb_signals_caught() && getline(&line, &size, connection->from) > 0) {
        if (g_str_has_prefix(line, OJB_SSH_REPLY) && g_str_has_suffix(line, "\n"))
            return g_strchomp(g_strdup(line + strlen(OJB_SSH_REPLY)));
    }
    if (ojb_signals_check(error))
        explain_silence(connection, error);
    return NULL;
}
