#include "ojbisect/builds/archive.h"

#include "ojbisect/base/files.h"

/* Enough for build/CONF/images/jdk, and for jdk/Contents/Home on macOS. */
#define JDK_DEPTH 4

static bool has_tool(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, "bin", name, NULL);
    g_autofree char *on_windows = g_strconcat(path, ".exe", NULL);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           g_file_test(on_windows, G_FILE_TEST_IS_REGULAR);
}

static GPtrArray *folders_in(const GPtrArray *folders)
{
    GPtrArray *inner = g_ptr_array_new_with_free_func(g_free);

    for (unsigned i = 0; i < folders->len; i++) {
        g_auto(GStrv) names = ojb_folder_list(folders->pdata[i]);

        for (char **name = names; *name; name++) {
            g_autofree char *path = g_build_filename(folders->pdata[i], *name, NULL);

            if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                g_ptr_array_add(inner, g_steal_pointer(&path));
        }
    }
    return inner;
}

/* A JDK is preferred to a JRE beside it. */
static const char *jdk_among(const GPtrArray *folders)
{
    const char *found = NULL;

    for (unsigned i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];

        if (has_tool(folder, "java") &&
            (!found || (has_tool(folder, "javac") && !has_tool(found, "javac"))))
            found = folder;
    }
    return found;
}

char *ojb_archive_find_jdk(const char *folder)
{
    g_autoptr(GPtrArray) level = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(level, g_strdup(folder));
    for (unsigned depth = 0; depth < JDK_DEPTH && !jdk_among(level); depth++) {
        g_autoptr(GPtrArray) outer = level;

        level = folders_in(outer);
    }
    return g_strdup(jdk_among(level));
}

char *ojb_archive_find_product(const char *folder)
{
    char *jdk = ojb_archive_find_jdk(folder);

    if (jdk)
        return jdk;

    g_auto(GStrv) names = ojb_folder_list(folder);
    g_autofree char *only = names[0] && !names[1] ? g_build_filename(folder, names[0], NULL) : NULL;
    return g_strdup(only && g_file_test(only, G_FILE_TEST_IS_DIR) ? only : folder);
}
