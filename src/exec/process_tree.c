#include "process_tree.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_SECONDS 2
#define LINE_BYTES 8192

struct OjbProcessTree {
    OjbBoundedLog *bounded;
    GPtrArray *children;
    int deaths; /* a signalfd for SIGCHLD */
};

static void free_child(void *data)
{
    OjbChild *child = data;

    g_clear_pointer(&child->awaited, g_regex_unref);
    g_string_free(child->unwritten, TRUE);
    g_string_free(child->recent, TRUE);
    g_free(child);
}

OjbProcessTree *ojb_process_tree_new(OjbBoundedLog *bounded)
{
    OjbProcessTree *tree = g_new(OjbProcessTree, 1);
    sigset_t deaths;

    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    sigprocmask(SIG_BLOCK, &deaths, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *tree = (OjbProcessTree){bounded, g_ptr_array_new_with_free_func(free_child),
                             signalfd(-1, &deaths, SFD_CLOEXEC | SFD_NONBLOCK)};
    return tree;
}

/* Returns an errno. Not g_spawn, which would fork and copy our memory for every run. */
static int spawn_shell(const char *command, const char *cwd, GStrv env, int output, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;

    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, cwd);

    const int problem = posix_spawn(pid, "/bin/sh", &actions, &attributes,
                                    (char *const *)OJB_ARGV("/bin/sh", "-c", command), env);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

OjbChild *ojb_process_tree_spawn(OjbProcessTree *tree, const char *command, const char *cwd,
                                 GStrv env, GError **error)
{
    int ends[2];
    pid_t pid = 0;

    if (pipe2(ends, O_CLOEXEC) != 0 || (errno = spawn_shell(command, cwd, env, ends[1], &pid))) {
        ojb_fail_errno(error, "cannot start /bin/sh in '%s'", cwd);
        return NULL;
    }
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);

    OjbChild *child = g_new(OjbChild, 1);
    *child = (OjbChild){
        .pid = pid, .fd = ends[0], .unwritten = g_string_new(NULL), .recent = g_string_new(NULL)};
    g_ptr_array_add(tree->children, child);
    return child;
}

static void look_for_awaited(OjbChild *child, const char *bytes, size_t size)
{
    GString *recent = g_string_append_len(child->recent, bytes, (gssize)size);

    if (g_regex_match_full(child->awaited, recent->str, (gssize)recent->len, 0, 0, NULL, NULL))
        g_clear_pointer(&child->awaited, g_regex_unref);
    if (recent->len > LINE_BYTES)
        g_string_erase(recent, 0, (gssize)(recent->len - LINE_BYTES));
}

static void write_out(OjbProcessTree *tree, OjbChild *child, size_t size)
{
    ojb_bounded_log_write(tree->bounded, child->unwritten->str, size);
    g_string_erase(child->unwritten, 0, (gssize)size);
}

/* Returns whether there may be more to read at once. */
static bool read_output(OjbProcessTree *tree, OjbChild *child)
{
    char bytes[65536];
    const ssize_t size = child->fd < 0 ? -1 : read(child->fd, bytes, sizeof bytes);

    if (size == 0) {
        close(child->fd);
        child->fd = -1;
    }
    if (size <= 0)
        return false;
    if (child->awaited)
        look_for_awaited(child, bytes, (size_t)size);

    const GString *text = g_string_append_len(child->unwritten, bytes, size);
    const char *newline = memrchr(text->str, '\n', text->len);
    const size_t whole = newline ? (size_t)(newline + 1 - text->str) : 0;
    write_out(tree, child, text->len - whole > LINE_BYTES ? text->len : whole);
    return true;
}

/* Returns whether any process is left below this one. */
static bool reap(OjbProcessTree *tree)
{
    struct signalfd_siginfo death;
    int status = 0;
    pid_t pid = 0;

    while (read(tree->deaths, &death, sizeof death) > 0)
        continue;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        for (unsigned i = 0; i < tree->children->len; i++) {
            OjbChild *child = tree->children->pdata[i];

            if (child->pid == pid && !child->ended) {
                child->ended = true;
                child->status = status;
            }
        }
    }
    return pid == 0;
}

void ojb_process_tree_wait(OjbProcessTree *tree, double seconds)
{
    const unsigned count = tree->children->len;
    g_autofree struct pollfd *fds = g_new0(struct pollfd, count + 1);

    for (unsigned i = 0; i < count; i++)
        fds[i] = (struct pollfd){((OjbChild *)tree->children->pdata[i])->fd, POLLIN};
    fds[count] = (struct pollfd){tree->deaths, POLLIN};
    /* The wait is short, since a signal may have come just before it. */
    poll(fds, count + 1, (int)ceil(1000 * CLAMP(seconds, 0, 0.25)));
    for (unsigned i = 0; i < count; i++) {
        if (fds[i].revents)
            read_output(tree, tree->children->pdata[i]);
    }
    if (fds[count].revents)
        reap(tree);
}

static pid_t parent_of(const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
    g_autofree char *stat = NULL;
    const char *after_name =
        g_file_get_contents(path, &stat, NULL, NULL) ? strrchr(stat, ')') : NULL;

    return after_name ? (pid_t)g_ascii_strtoll(after_name + strlen(") S"), NULL, 10) : 0;
}

/*
 * Daemons leave their group, but become our children when their parents end. Our children's ids
 * cannot be reused before we reap them, so no unrelated process gets the signal.
 */
static void signal_children(int number)
{
    g_auto(GStrv) names = ojb_folder_list("/proc");

    for (char **name = names; *name; name++) {
        if (g_ascii_isdigit(**name) && parent_of(*name) == getpid()) {
            const pid_t pid = (pid_t)g_ascii_strtoll(*name, NULL, 10);
            const pid_t group = getpgid(pid);

            kill(group > 1 && group != getpgrp() ? -group : pid, number);
        }
    }
}

void ojb_process_tree_end(OjbProcessTree *tree)
{
    if (reap(tree)) {
        const double patience = ojb_clock() + GRACE_SECONDS;

        signal_children(SIGTERM);
        while (reap(tree) && ojb_clock() < patience)
            ojb_process_tree_wait(tree, 0.05);
        /*
         * This wait has a limit too, since a process that hangs in the kernel must not hang the
         * hunt.
         */
        while (reap(tree) && ojb_clock() < patience + 30) {
            signal_children(SIGKILL);
            ojb_process_tree_wait(tree, 0.05);
        }
    }
    for (unsigned i = 0; i < tree->children->len; i++) {
        OjbChild *child = tree->children->pdata[i];

        /* A pipe holds a megabyte at most, and nobody should be left to refill it. */
        for (unsigned reads = 0; reads < 16 && read_output(tree, child); reads++)
            continue;
        if (child->unwritten->len > 0)
            g_string_append_c(child->unwritten, '\n');
        write_out(tree, child, child->unwritten->len);
    }
    close(tree->deaths);
    g_ptr_array_unref(tree->children);
    g_free(tree);
}
