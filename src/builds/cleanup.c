/* What sessions leave on the disk besides products and logs. */

#include "ojbisect/builds/cleanup.h"

#include "ojbisect/base/files.h"
#include "ojbisect/builds/key.h"
#include "ojbisect/store/session.h"

#include <errno.h>
#include <stdio.h>

static char *(*const session_folders[])(const char *) = {
    ojb_path_workspaces, ojb_path_manual_workspace, ojb_path_test_dirs, ojb_path_mixes};

bool ojb_cleanup_discard(const char *folder, GError **error)
{
    g_autofree char *bin = g_strconcat(folder, ".old", NULL);

    return ojb_tree_remove(bin, error) &&
           (rename(folder, bin) == 0 || errno == ENOENT ||
            ojb_fail_errno(error, "cannot remove '%s'", folder)) &&
           ojb_tree_remove(bin, error);
}

static bool discard(const char *path, OjbCleanup *removed, GError **error)
{
    if (removed) {
        removed->folders += g_file_test(path, G_FILE_TEST_IS_DIR);
        removed->bytes += ojb_tree_size(path);
    }
    return ojb_cleanup_discard(path, error);
}

bool ojb_cleanup_workspace(const char *dir, OjbCleanup *removed, GError **error)
{
    /* The lock file stays, or a process that has it open would hold one that nobody else sees. */
    static const char *const ours[] = {"lock", "building", NULL};
    g_auto(GStrv) names = ojb_folder_list(dir);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(dir, *name, NULL);

        if (!g_strv_contains(ours, *name) && !discard(path, removed, error))
            return false;
    }
    return true;
}

/* Adds to `wanted` the key of a recipe whose shared workspaces are to stay. */
static bool clear_session(OjbStore *store, unsigned id, bool all, GPtrArray *wanted,
                          OjbCleanup *removed, GError **error)
{
    /* The claim keeps a resume away meanwhile. It fails if a process is working on the session. */
    g_autoptr(OjbSession) claimed = NULL;
    g_autoptr(OjbSession) session = ojb_session_open(store, id, error);

    if (!session)
        return false;
    if (ojb_result_has_ended(session->result))
        claimed = ojb_session_claim(store, id, NULL);
    if (claimed && ojb_result_has_ended(claimed->result)) {
        for (size_t i = 0; i < G_N_ELEMENTS(session_folders); i++) {
            g_autofree char *path = session_folders[i](claimed->dir);

            if (!discard(path, removed, error))
                return false;
        }
    } else if (!all || ojb_session_is_busy(session)) {
        /* A recipe whose inputs are gone builds nothing more. */
        char *key = ojb_key_of_recipe(session->recipe, NULL);

        if (key)
            g_ptr_array_add(wanted, key);
    }
    return true;
}

/* A workspace is named after the start of its recipe's key. */
static bool is_wanted(const char *name, const GPtrArray *wanted)
{
    for (unsigned i = 0; i < wanted->len; i++) {
        if (strncmp(wanted->pdata[i], name, strcspn(name, "-")) == 0)
            return true;
    }
    return false;
}

static bool clear_shared(const char *folder, const char *name, OjbCleanup *removed, GError **error)
{
    g_autofree char *dir = g_build_filename(folder, name, NULL);
    g_autofree char *path = g_build_filename(dir, "lock", NULL);
    g_autoptr(OjbLock) lock = NULL;

    return !g_file_test(dir, G_FILE_TEST_IS_DIR) ||
           (ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, 0, &lock, error) &&
            (!lock || ojb_cleanup_workspace(dir, removed, error)));
}

bool ojb_cleanup_remove(OjbStore *store, bool all, OjbCleanup *removed, GError **error)
{
    g_autofree char *folder = ojb_path_workspaces(ojb_store_folder(store));
    g_auto(GStrv) names = ojb_folder_list(folder);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) ids = ojb_session_ids(store, error);

    if (!ids)
        return false;
    for (unsigned i = 0; i < ids->len; i++) {
        if (!clear_session(store, g_array_index(ids, unsigned, i), all, wanted, removed, error))
            return false;
    }
    for (char **name = names; *name; name++) {
        if (!is_wanted(*name, wanted) && !clear_shared(folder, *name, removed, error))
            return false;
    }
    return true;
}
