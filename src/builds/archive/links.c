#include "ojbisect/builds/archive.h"

bool ojb_link_escapes(const char *root, const char *path)
{
    g_autofree char *link = g_build_filename(root, path, NULL);
    g_autofree char *target = g_file_read_link(link, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    if (!target || g_path_is_absolute(target))
        return target != NULL;

    g_autofree char *route = g_build_filename(folder, target, NULL);
    g_auto(GStrv) names = g_strsplit(route, "/", -1);
    g_autoptr(GString) place = g_string_new(root);
    unsigned depth = 0;
    for (char **name = names; *name; name++) {
        if (!**name || strcmp(*name, ".") == 0)
            continue;
        const bool up = strcmp(*name, "..") == 0;
        if (up && depth == 0)
            return true;
        g_string_append_printf(place, "/%s", *name);
        depth = up ? depth - 1 : depth + 1;
        /* A link on the way is checked too, so at worst it leads to the root. */
        if (g_file_test(place->str, G_FILE_TEST_IS_SYMLINK))
            depth = 0;
    }
    return false;
}
