#include "ojbisect/base/process.h"

#include "ojbisect/base/signals.h"

#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void ojb_process_result_clear(OjbProcessResult *result)
{
    g_clear_pointer(&result->out, g_free);
    g_clear_pointer(&result->err, g_free);
}

/* A shorter token could occur inside another variable by chance. */
#define SHORTEST_TOKEN 12

static bool is_our_token(const char *name)
{
    /* The pattern is too slow to try on every variable for each child. */
    return (strstr(name, "GH_") || strstr(name, "GITHUB") || strstr(name, "JENKINS") ||
            strstr(name, "ARTIFACTORY")) &&
           g_regex_match_simple("(^|_)(ARTIFACTORY|GH|GITHUB|JENKINS)_(\\w+_)?"
                                "(TOKEN|PAT|PASSWORD|PASS|PSW|O?AUTH|API_?KEY)$",
                                name, G_REGEX_RAW, 0);
}

/* A CI job often exports one token under several names, or inside a URL. */
static GStrv environ_without_tokens(void)
{
    g_auto(GStrv) names = g_listenv();
    GStrv env = g_get_environ();

    for (char **token = names; *token; token++) {
        const char *value = g_getenv(*token);

        if (!is_our_token(*token))
            continue;
        env = g_environ_unsetenv(env, *token);
        for (char **name = names; strlen(value) >= SHORTEST_TOKEN && *name; name++) {
            if (strstr(g_getenv(*name), value))
                env = g_environ_unsetenv(env, *name);
        }
    }
    return env;
}

GStrv ojb_environ_with(const char *const *changes)
{
    GStrv env = environ_without_tokens();

    for (; changes && *changes; changes++) {
        const char *equals = strchr(*changes, '=');
        g_autofree char *name = equals ? g_strndup(*changes, (size_t)(equals - *changes)) : NULL;

        env = name ? g_environ_setenv(env, name, equals + 1, TRUE)
                   : g_environ_unsetenv(env, *changes);
    }
    return env;
}

static void die_with_parent(void *data G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* A file in memory, so that feeding the child cannot block. */
static int open_input(const char *text)
{
    const int fd = memfd_create("input", MFD_CLOEXEC);

    if (fd >= 0 && pwrite(fd, text, strlen(text), 0) != (ssize_t)strlen(text)) {
        close(fd);
        return -1;
    }
    return fd;
}

/* Reads both pipes to their ends, or until a signal is caught. */
static void drain(struct pollfd pipes[2], GString *texts[2], bool finish)
{
    while ((pipes[0].fd >= 0 || pipes[1].fd >= 0) && (finish || !ojb_signals_caught())) {
        if (poll(pipes, 2, 250) <= 0)
            continue;
        for (int i = 0; i < 2; i++) {
            char bytes[16384];

            if (!pipes[i].revents)
                continue;
            const ssize_t size = read(pipes[i].fd, bytes, sizeof bytes);
            if (size > 0) {
                g_string_append_len(texts[i], bytes, size);
            } else {
                close(pipes[i].fd);
                pipes[i].fd = -1;
            }
        }
    }
}

bool ojb_process_run(const OjbProcess *process, OjbProcessResult *result, GError **error)
{
    g_auto(GStrv) env = ojb_environ_with(process->env);
    struct pollfd pipes[2] = {{.events = POLLIN}, {.events = POLLIN}};
    const int input = open_input(process->input ? process->input : "");
    GPid pid = 0;
    int status = 0;

    if (input < 0)
        return ojb_fail_errno(error, "cannot prepare the input of '%s'", process->argv[0]);
    const bool started = g_spawn_async_with_pipes_and_fds(
        process->cwd, process->argv, (const char *const *)env,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent, NULL, input, -1, -1, NULL,
        NULL, 0, &pid, NULL, &pipes[0].fd, &pipes[1].fd, error);
    close(input);
    if (!started)
        return false;

    GString *texts[2] = {g_string_new(NULL), g_string_new(NULL)};
    drain(pipes, texts, process->finish);
    for (int i = 0; i < 2; i++) {
        if (pipes[i].fd >= 0) {
            kill(pid, SIGTERM);
            close(pipes[i].fd);
        }
    }
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result->out = g_string_free(texts[0], FALSE);
    result->err = g_string_free(texts[1], FALSE);
    return process->finish || ojb_signals_check(error);
}

bool ojb_process_check(const OjbProcess *process, char **out, GError **error)
{
    g_auto(OjbProcessResult) result = {0};

    if (!ojb_process_run(process, &result, error))
        return false;
    if (result.status != 0)
        return ojb_fail_machine(error, "%s ended with status %d: %s", process->argv[0],
                                result.status, g_strstrip(result.err));
    if (out)
        *out = g_steal_pointer(&result.out);
    return true;
}
