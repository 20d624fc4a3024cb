#include "difference.h"

#include "ojbisect/base/files.h"

#include <stdio.h>
#include <unistd.h>

/* `whole` says whether a folder comes with what it holds. */
static bool place(const char *product, const char *mix, const char *path, bool whole,
                  GError **error)
{
    g_autofree char *from = g_build_filename(product, path, NULL);
    g_autofree char *to = g_build_filename(mix, path, NULL);
    g_autofree char *parent = g_path_get_dirname(to);

    if (g_file_test(from, G_FILE_TEST_IS_SYMLINK) || !g_file_test(from, G_FILE_TEST_IS_DIR))
        return ojb_folder_make(parent, error) &&
               (link(from, to) == 0 || ojb_fail_errno(error, "cannot make the link '%s'", to));

    g_auto(GStrv) names = whole ? ojb_folder_list(from) : g_new0(char *, 1);
    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);

        if (!place(product, mix, inner, true, error))
            return false;
    }
    return ojb_folder_make(to, error);
}

bool ojb_difference_mix(const OjbDifference *difference, const bool *taken, const char *folder,
                        GError **error)
{
    g_autofree char *draft = g_strconcat(folder, ".part", NULL);

    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    if (!ojb_tree_remove(draft, error) || !ojb_folder_make(draft, error))
        return false;
    for (unsigned i = 0; i < difference->shared->len; i++) {
        if (!place(difference->good, draft, difference->shared->pdata[i], false, error))
            return false;
    }
    for (unsigned i = 0; i < difference->files->len; i++) {
        const OjbSwapFile *file = ojb_difference_file(difference, i);

        if (file->change != (taken[i] ? OJB_FILE_REMOVED : OJB_FILE_ADDED) &&
            !place(taken[i] ? difference->bad : difference->good, draft, file->path, true, error))
            return false;
    }
    return rename(draft, folder) == 0 || ojb_fail_errno(error, "cannot make '%s'", folder);
}
