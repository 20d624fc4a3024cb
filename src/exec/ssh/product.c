#include "product.h"

#include "connection.h"
#include "listing.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/relocate.h"

#include <gio/gio.h>

static bool is_within(const char *path, const char *folder)
{
    return folder && (strcmp(path, folder) == 0 || ojb_path_within(path, folder) != path);
}

static void add_call(const OjbRemoteJob *remote, GString *script, const char *function,
                     const char *from, const char *to)
{
    g_autofree char *from_name = ojb_remote_name(remote, from);
    g_autofree char *to_name = ojb_remote_name(remote, to);

    g_string_append(script, function);
    ojb_ssh_script_add_word(script, from_name);
    ojb_ssh_script_add_word(script, to_name);
    g_string_append_c(script, '\n');
}

static bool names_path(const char *file, const char *path)
{
    g_autofree char *target = g_file_read_link(file, NULL);

    if (target)
        return strstr(target, path) != NULL;
    g_autoptr(GMappedFile) bytes = g_mapped_file_new(file, FALSE, NULL);
    return bytes && g_mapped_file_get_length(bytes) > 0 &&
           memmem(g_mapped_file_get_contents(bytes), g_mapped_file_get_length(bytes), path,
                  strlen(path));
}

static bool relocate_to(const OjbJobCopy *copy, const char *file, const char *staged,
                        GError **error)
{
    g_autoptr(GFile) from = g_file_new_for_path(file);
    g_autoptr(GFile) to = g_file_new_for_path(staged);

    return g_file_copy(from, to, G_FILE_COPY_NOFOLLOW_SYMLINKS | G_FILE_COPY_ALL_METADATA, NULL,
                       NULL, NULL, error) &&
           ojb_relocate(staged, &(OjbRelocation){copy->old_path, copy->new_path}, error);
}

/* POSIX has no tool that edits a program, so the files that name the old place are sent anew. */
static bool add_relocated(const OjbRemoteJob *remote, const char *folder, const char *place,
                          GString *script, GError **error)
{
    const OjbJob *job = remote->job;
    g_autoptr(OjbListing) listing = ojb_listing_scan(folder, "", error);

    for (unsigned i = 0; listing && i < listing->paths->len; i++) {
        g_autofree char *file = g_strconcat(folder, listing->paths->pdata[i], NULL);

        if (!names_path(file, job->copy.old_path))
            continue;
        g_autofree char *staged =
            g_strdup_printf("%s/%s/%zu", job->dir, OJB_SSH_STAGED, script->len);
        g_autofree char *staging = g_path_get_dirname(staged);
        g_autofree char *replaced = g_strconcat(place, listing->paths->pdata[i], NULL);
        if (!ojb_folder_make(staging, error) || !relocate_to(&job->copy, file, staged, error))
            return false;
        add_call(remote, script, "replace", staged, replaced);
    }
    return listing != NULL;
}

bool ojb_ssh_add_private_copy(const OjbRemoteJob *remote, GString *script, GError **error)
{
    const OjbJobCopy *copy = &remote->job->copy;

    for (char **path = remote->job->reads; path && *path; path++) {
        if (!is_within(*path, copy->from))
            continue;
        g_autofree char *place = g_strconcat(copy->to, *path + strlen(copy->from), NULL);
        add_call(remote, script, "duplicate", *path, place);
        if (copy->old_path && !add_relocated(remote, *path, place, script, error))
            return false;
    }
    return true;
}

void ojb_ssh_add_product_check(const OjbRemoteJob *remote, GString *script)
{
    const OjbJob *job = remote->job;
    g_autofree char *dir = ojb_remote_name(remote, job->dir);

    for (char **path = job->reads; path && *path; path++) {
        if (!is_within(*path, job->shared))
            continue;
        g_autofree char *name = ojb_remote_name(remote, *path);
        g_autofree char *stamp = ojb_remote_stamp(remote, *path);
        g_string_append(script, "check_copy");
        ojb_ssh_script_add_word(script, remote->root);
        ojb_ssh_script_add_word(script, name);
        ojb_ssh_script_add_word(script, stamp);
        ojb_ssh_script_add_word(script, dir);
        g_string_append_c(script, '\n');
    }
}
