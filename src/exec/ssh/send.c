/*
 * For each copy on a host we keep the listing that it was made from, and the host keeps that
 * listing's checksum as a stamp. While the two agree, only the changes are sent. Files that jobs
 * have made there are in no listing and stay, so builds are incremental.
 */

#include "send.h"

#include "connection.h"
#include "listing.h"
#include "product.h"
#include "tar.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lock.h"

#include <math.h>
#include <unistd.h>

/* These lie below the ports that Linux and AIX hand out by themselves. */
#define FIRST_PORT 20000
#define LAST_PORT 32000

/* The archive's last file. Without it, tar would take an archive that was cut for a whole one. */
#define LAST_FILE "complete"

typedef struct {
    OjbListing *now;
    OjbListing *sent; /* what the host has, or NULL if the copy is made afresh */
    char *name;
    char *stamp; /* NULL for the job's folder, which is never sent twice */
    bool is_current;
} Copy;

static void copy_free(void *data)
{
    Copy *copy = data;

    g_clear_pointer(&copy->now, ojb_listing_free);
    g_clear_pointer(&copy->sent, ojb_listing_free);
    g_free(copy->name);
    g_free(copy->stamp);
    g_free(copy);
}

static bool add_copies(const OjbRemoteJob *remote, char **paths, GPtrArray *copies, GError **error)
{
    for (char **path = paths; path && *path; path++) {
        Copy *copy = g_new0(Copy, 1);

        g_ptr_array_add(copies, copy);
        copy->name = ojb_remote_name(remote, *path);
        copy->stamp = *path == remote->job->dir ? NULL : ojb_remote_stamp(remote, *path);
        copy->now = ojb_listing_scan(*path, remote->job->state, error);
        if (!copy->now)
            return false;
    }
    return true;
}

static void add_call(GString *script, const char *function, const char *word)
{
    g_string_append(script, function);
    ojb_ssh_script_add_word(script, word);
    g_string_append_c(script, '\n');
}

static char *opening_script(const OjbRemoteJob *remote, const GPtrArray *copies, bool first)
{
    g_autofree char *root = g_build_filename(ojb_remote_dir(remote->where), remote->id, NULL);
    g_autoptr(GRand) random = g_rand_new();
    GString *script = ojb_ssh_script_new();

    /* A state folder that was deleted and made again knows nothing of the old copies. */
    if (first)
        add_call(script, "remove", root);
    add_call(script, "enter_root", root);
    for (unsigned i = 0; i < copies->len; i++) {
        const Copy *copy = copies->pdata[i];

        if (copy->stamp)
            add_call(script, "show_stamp", copy->stamp);
    }
    for (unsigned i = 0; i < remote->job->services->len; i++) {
        g_string_append(script, "free_port");
        for (unsigned tries = 0; tries < 20; tries++)
            g_string_append_printf(script, " %d", g_rand_int_range(random, FIRST_PORT, LAST_PORT));
        g_string_append_c(script, '\n');
    }
    return g_string_free(script, FALSE);
}

static void compare(const OjbRemoteJob *remote, Copy *copy, const char *checksum)
{
    if (remote->job->starts_empty && strcmp(copy->now->root, remote->job->cwd) == 0)
        return;
    copy->is_current = strcmp(checksum, copy->now->checksum) == 0;
    if (copy->is_current)
        return;
    g_autofree char *path = g_build_filename(remote->records, copy->stamp, NULL);
    g_autoptr(OjbListing) sent = ojb_listing_load(path);

    /* A folder that was emptied here is emptied there too. */
    if (sent && strcmp(checksum, sent->checksum) == 0 && ojb_listings_share_a_file(copy->now, sent))
        copy->sent = g_steal_pointer(&sent);
}

static bool read_opening(OjbRemoteJob *remote, OjbSshConnection *connection, GPtrArray *copies,
                         GError **error)
{
    remote->root = ojb_ssh_reply(connection, error);
    if (!remote->root)
        return false;
    for (unsigned i = 0; i < copies->len; i++) {
        Copy *copy = copies->pdata[i];

        if (!copy->stamp)
            continue;
        g_autofree char *checksum = ojb_ssh_reply(connection, error);
        if (!checksum)
            return false;
        compare(remote, copy, checksum);
    }
    for (unsigned i = 0; i < remote->job->services->len; i++) {
        g_autofree char *port = ojb_ssh_reply(connection, error);

        if (!port)
            return false;
        remote->ports[i] = (unsigned)g_ascii_strtoull(port, NULL, 10);
    }
    return true;
}

/* Removes the copies of what no longer exists here, such as products that left the cache. */
static void add_evictions(const OjbRemoteJob *remote, GString *script)
{
    g_autofree char *folder = g_build_filename(remote->records, "stamps", NULL);
    g_auto(GStrv) names = ojb_folder_list(folder);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *original = ojb_listing_load_root(path);

        if (!original || g_file_test(original, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *stamp = ojb_remote_stamp(remote, original);
        g_autofree char *copy = ojb_remote_name(remote, original);
        add_call(script, "remove", stamp);
        add_call(script, "remove", copy);
        unlink(path);
    }
}

/* Changed paths are removed too, since tar cannot replace a file by a folder. */
static void add_removals(const Copy *copy, GString *script)
{
    if (copy->stamp)
        add_call(script, "remove", copy->stamp);
    if (!copy->sent) {
        add_call(script, "remove", copy->name);
        return;
    }
    g_autoptr(GPtrArray) gone = ojb_listing_subtract(copy->sent, copy->now);
    for (unsigned i = 0; i < gone->len; i++) {
        g_autofree char *name = g_strconcat(copy->name, gone->pdata[i], NULL);

        g_string_append(script, i % 50 == 0 ? "\nremove" : "");
        ojb_ssh_script_add_word(script, name);
    }
    g_string_append_c(script, '\n');
}

/* It is one compound command, so that the shell has read all of it before the archive follows. */
static char *unpacking_script(const OjbRemoteJob *remote, const GPtrArray *copies, const char *then)
{
    GString *script = g_string_new("{\nset -e\nremove " LAST_FILE "\n");

    add_evictions(remote, script);
    for (unsigned i = 0; i < copies->len; i++)
        add_removals(copies->pdata[i], script);
    /* make compares sources with output by their times, so both need the clock of that host. */
    g_string_append_printf(script, "reply ready\ntar %s -\nrm " LAST_FILE "\n",
                           remote->job->is_build ? "xmf" : "xf");
    for (unsigned i = 0; i < copies->len; i++) {
        const Copy *copy = copies->pdata[i];

        if (!copy->stamp)
            continue;
        g_string_append_printf(script, "stamp %s %s", copy->stamp, copy->now->checksum);
        ojb_ssh_script_add_word(script, copy->name);
        g_string_append_c(script, '\n');
    }
    g_autofree char *name = ojb_remote_name(remote, remote->job->dir);
    add_call(script, "mark_start", name);
    g_string_append(script, then);
    g_autofree char *link = ojb_remote_link(remote);
    g_autofree char *dir = ojb_remote_translate(remote, remote->job->dir);
    if (link) {
        g_string_append(script, "ln -s");
        ojb_ssh_script_add_word(script, dir);
        g_string_append_printf(script, " %s\n", link);
    }
    return g_string_free(g_string_append(script, "exit\n}\n"), FALSE);
}

static char *lock_path(const OjbRemoteJob *remote)
{
    return g_build_filename(remote->records, "sending", NULL);
}

static bool write_archive(const OjbRemoteJob *remote, FILE *to, const GPtrArray *copies,
                          GError **error)
{
    g_autofree char *empty_file = lock_path(remote);
    g_autoptr(OjbTarWriter) writer = ojb_tar_writer_new(to);

    for (unsigned i = 0; i < copies->len; i++) {
        const Copy *copy = copies->pdata[i];
        g_autoptr(GPtrArray) changed = ojb_listing_subtract(copy->now, copy->sent);

        for (unsigned j = 0; j < changed->len; j++) {
            const char *inner = changed->pdata[j];
            g_autofree char *path = g_strconcat(copy->now->root, inner, NULL);
            g_autofree char *name = g_strconcat(copy->name, inner, NULL);

            if (!ojb_tar_writer_add(writer, path, name, *inner == '\0', error))
                return false;
        }
    }
    return ojb_tar_writer_add(writer, empty_file, LAST_FILE, false, error);
}

static bool save_listings(const OjbRemoteJob *remote, const GPtrArray *copies, GError **error)
{
    g_autofree char *folder = g_build_filename(remote->records, "stamps", NULL);

    if (!ojb_folder_make(folder, error))
        return false;
    for (unsigned i = 0; i < copies->len; i++) {
        const Copy *copy = copies->pdata[i];
        g_autofree char *path = g_build_filename(remote->records, copy->stamp, NULL);

        if (copy->stamp && !ojb_listing_save(copy->now, path, error))
            return false;
    }
    return true;
}

static bool send_copies(OjbRemoteJob *remote, GPtrArray *copies, const char *then, bool *ours,
                        GError **error)
{
    g_autofree char *stamps = g_build_filename(remote->records, "stamps", NULL);
    g_autofree char *opening =
        opening_script(remote, copies, !g_file_test(stamps, G_FILE_TEST_EXISTS));
    g_autoptr(OjbSshConnection) connection = ojb_ssh_open(remote->where, remote->host, error);

    if (!connection)
        return false;
    *ours = false;
    ojb_ssh_send(connection, opening);
    if (!read_opening(remote, connection, copies, error))
        return false;
    for (unsigned i = copies->len; i-- > 0;) {
        if (((const Copy *)copies->pdata[i])->is_current)
            g_ptr_array_remove_index(copies, i);
    }

    g_autofree char *unpacking = unpacking_script(remote, copies, then);
    ojb_ssh_send(connection, unpacking);
    g_autofree char *ready = ojb_ssh_reply(connection, error);
    if (!ready)
        return false;
    /* The listings are saved first, so that even an unfinished copy is evicted later. */
    *ours = !save_listings(remote, copies, error) ||
            !write_archive(remote, connection->to, copies, error);
    if (*ours)
        return false;
    return ojb_ssh_finish(connection, error);
}

bool ojb_ssh_send_inputs(OjbRemoteJob *remote, bool *ours, GError **error)
{
    const OjbJob *job = remote->job;
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(copy_free);
    g_autofree char *path = lock_path(remote);
    g_autofree char *staged = g_build_filename(job->dir, OJB_SSH_STAGED, NULL);
    g_autoptr(GString) then = g_string_new(NULL);
    g_autoptr(OjbLock) lock = NULL;

    *ours = true;
    if (!ojb_ssh_add_private_copy(remote, then, error) ||
        !add_copies(remote, (char *[]){job->dir, NULL}, copies, error) ||
        !add_copies(remote, job->reads, copies, error) ||
        !add_copies(remote, job->writes, copies, error))
        return false;
    /* Of several jobs that need one product, the first sends it and the others find it there. */
    if (!ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, INFINITY, &lock, error))
        return false;
    const bool sent = send_copies(remote, copies, then->str, ours, error);
    return ojb_tree_remove(staged, sent ? error : NULL) && sent;
}
