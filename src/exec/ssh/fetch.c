#include "fetch.h"

#include "connection.h"
#include "listing.h"
#include "tar.h"

#include "ojbisect/base/files.h"

#include <stdio.h>
#include <unistd.h>

/* A link's target may hold further links. */
#define MAX_ROUNDS 8

static void add_expansion(GString *script, const char *folder, const char *glob)
{
    g_autoptr(GString) pattern = g_string_new(NULL);

    for (const char *at = folder; *at; at++)
        g_string_append_printf(pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    g_string_append_printf(pattern, "/%s", glob);
    g_string_append(script, "expand");
    ojb_ssh_script_add_word(script, pattern->str);
    g_string_append_c(script, '\n');
}

static void add_outputs(const OjbRemoteJob *remote, GString *script)
{
    g_autofree char *dir = ojb_remote_name(remote, remote->job->dir);
    g_autofree char *cwd = ojb_remote_name(remote, remote->job->cwd);

    for (char **glob = remote->job->outputs; glob && *glob; glob++) {
        if (g_str_has_prefix(*glob, "**/")) {
            g_string_append(script, "search");
            ojb_ssh_script_add_word(script, cwd);
            ojb_ssh_script_add_word(script, *glob + strlen("**/"));
            g_string_append_c(script, '\n');
        } else {
            add_expansion(script, dir, *glob);
        }
    }
}

static void add_results(const OjbRemoteJob *remote, GString *script)
{
    const OjbJob *job = remote->job;
    g_autofree char *cwd = ojb_remote_name(remote, job->cwd);

    for (char **glob = job->products; glob && *glob; glob++)
        add_expansion(script, cwd, *glob);
    for (char **path = job->writes; !job->is_build && path && *path; path++) {
        g_autofree char *name = ojb_remote_name(remote, *path);

        g_string_append(script, "reply");
        ojb_ssh_script_add_word(script, name);
        g_string_append_c(script, '\n');
    }
}

/* We never ask for a name with "..", so such a name from the host is refused. */
static bool is_plain_name(const char *name)
{
    return !g_path_is_absolute(name) && !strstr(name, "../") && !g_str_has_suffix(name, "..");
}

/* Reads replies up to the empty one. */
static GPtrArray *read_names(OjbSshConnection *connection, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (;;) {
        g_autofree char *name = ojb_ssh_reply(connection, error);

        if (!name || !*name)
            return name ? g_steal_pointer(&names) : NULL;
        if (is_plain_name(name))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
}

/*
 * Runs the calls, which reply with names, and unpacks those files into `folder`. The job's folder
 * on the host is removed then.
 */
static GPtrArray *fetch(const OjbRemoteJob *remote, const char *calls, const char *folder,
                        GError **error)
{
    g_autoptr(OjbSshConnection) connection = ojb_ssh_open(remote->where, remote->host, error);
    g_autoptr(GString) script = ojb_ssh_script_new();
    g_autofree char *dir = ojb_remote_name(remote, remote->job->dir);

    if (!connection)
        return NULL;
    g_string_append(script, "cd");
    ojb_ssh_script_add_word(script, remote->root);
    g_string_append_printf(script, " || exit\nsignal_marked KILL %s\n%sreply\n", remote->mark,
                           calls);
    ojb_ssh_send(connection, script->str);
    g_autoptr(GPtrArray) names = read_names(connection, error);
    if (!names)
        return NULL;

    g_string_assign(script, names->len > 0 ? "{\nset -e\ntar cf -" : "{\n");
    for (unsigned i = 0; i < names->len; i++)
        ojb_ssh_script_add_word(script, names->pdata[i]);
    g_string_append(script, "\nremove");
    ojb_ssh_script_add_word(script, dir);
    g_autofree char *link = ojb_remote_link(remote);
    g_string_append_printf(script, " %s || :\nexit\n}\n", link ? link : "");
    ojb_ssh_send(connection, script->str);
    if (names->len > 0 && !ojb_tar_unpack(connection->from, folder, error))
        return NULL;
    return ojb_ssh_finish(connection, error) ? g_steal_pointer(&names) : NULL;
}

/* The way from a link's folder up to `top`, and down to `inner`. */
static char *relative_target(const char *link, const char *top, const char *inner)
{
    GString *target = g_string_new(inner);

    for (const char *at = ojb_path_within(link, top); (at = strchr(at, '/')); at++)
        g_string_prepend(target, "../");
    return g_string_free(target, FALSE);
}

/*
 * A link into the remote workspace becomes relative, so that it holds in every copy. A target that
 * has not come yet is asked for.
 */
static bool follow_link(const OjbRemoteJob *remote, const char *folder, const char *link,
                        GString *calls, GError **error)
{
    g_autofree char *text = g_file_read_link(link, NULL);
    g_autofree char *there = g_build_filename(remote->root, link + strlen(folder), "..", NULL);
    g_autofree char *target = text ? g_canonicalize_filename(text, there) : NULL;
    g_autofree char *workspace = ojb_remote_translate(remote, remote->job->cwd);

    if (!target || !g_str_has_prefix(target, workspace) || target[strlen(workspace)] != '/')
        return true;
    const char *name = target + strlen(remote->root) + 1;
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    g_autofree char *cwd = ojb_remote_name(remote, remote->job->cwd);
    g_autofree char *top = g_build_filename(folder, cwd, NULL);
    g_autofree char *relative = relative_target(link, top, target + strlen(workspace) + 1);
    if (g_path_is_absolute(text) && (unlink(link) != 0 || symlink(relative, link) != 0))
        return ojb_fail_errno(error, "cannot replace the link '%s'", link);
    if (ojb_file_changed_at(copy) == 0 && !g_file_test(copy, G_FILE_TEST_IS_SYMLINK)) {
        g_string_append(calls, "offer");
        ojb_ssh_script_add_word(calls, name);
        g_string_append_c(calls, '\n');
    }
    return true;
}

/* A product may link to other files of the workspace, which the cache then takes in their place. */
static bool fetch_link_targets(const OjbRemoteJob *remote, const char *folder, GError **error)
{
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        g_autoptr(OjbListing) listing = ojb_listing_scan(folder, "", error);
        g_autoptr(GString) calls = g_string_new(NULL);

        if (!listing)
            return false;
        for (unsigned i = 0; i < listing->paths->len; i++) {
            g_autofree char *path = g_strconcat(folder, listing->paths->pdata[i], NULL);

            if (!follow_link(remote, folder, path, calls, error))
                return false;
        }
        if (calls->len == 0)
            break;
        g_autoptr(GPtrArray) names = fetch(remote, calls->str, folder, error);
        if (!names || names->len == 0)
            return names != NULL;
    }
    return true;
}

/* A folder that the job writes replaces ours, and any other file goes into the job's folder. */
static char *place_of(const OjbRemoteJob *remote, const char *name)
{
    g_autofree char *base = g_path_get_basename(name);

    for (char **path = remote->job->writes; path && *path; path++) {
        g_autofree char *copy = ojb_remote_name(remote, *path);

        if (strcmp(name, copy) == 0)
            return g_strdup(*path);
    }
    return g_build_filename(remote->job->dir, base, NULL);
}

static bool put_in_place(const OjbRemoteJob *remote, const char *folder, const char *name,
                         GError **error)
{
    g_autofree char *from = g_build_filename(folder, name, NULL);
    g_autofree char *to = place_of(remote, name);

    /* Two globs may have matched the same file. */
    if (!g_file_test(from, G_FILE_TEST_EXISTS))
        return true;
    if (!ojb_tree_remove(to, error))
        return false;
    return rename(from, to) == 0 || ojb_fail_errno(error, "cannot move '%s' to '%s'", from, to);
}

bool ojb_ssh_fetch_outputs(const OjbRemoteJob *remote, bool succeeded, char **workspace,
                           GError **error)
{
    const OjbJob *job = remote->job;
    g_autofree char *folder = g_build_filename(job->dir, OJB_JOB_FETCHED, NULL);
    g_autoptr(GString) calls = g_string_new(NULL);

    add_outputs(remote, calls);
    if (succeeded)
        add_results(remote, calls);
    if (!ojb_folder_make(folder, error))
        return false;
    g_autoptr(GPtrArray) names = fetch(remote, calls->str, folder, error);
    if (!names)
        return false;
    g_autofree char *dir = ojb_remote_name(remote, job->dir);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const bool is_product = job->is_build && ojb_path_within(name, dir) == name;

        if (!is_product && !put_in_place(remote, folder, name, error))
            return false;
    }
    if (job->is_build && succeeded) {
        g_autofree char *name = ojb_remote_name(remote, job->cwd);

        *workspace = g_build_filename(folder, name, NULL);
        return ojb_folder_make(*workspace, error) && fetch_link_targets(remote, folder, error);
    }
    return ojb_tree_remove(folder, error);
}
