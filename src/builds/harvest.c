#include "ojbisect/builds/build_workspace.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"

#include <glob.h>
#include <stdlib.h>

static bool is_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);

    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

typedef struct {
    const char *sources; /* both without links in their paths */
    const char *product;
} Places;

/*
 * A link that leads back into the workspace would show the next candidate's files, so the copy
 * gets what it points at instead.
 */
static bool cut_links(const Places *places, const char *original, const char *copy, GError **error)
{
    g_autofree char *link = g_file_read_link(original, NULL);

    if (link) {
        g_autofree char *folder = g_path_get_dirname(original);
        g_autofree char *written = g_canonicalize_filename(link, folder);
        g_autofree char *target = realpath(original, NULL);
        const OjbProcess fetch = {.argv = OJB_ARGV("cp", "-RLpT", "--", target, copy)};

        if (!target || !is_within(target, places->sources) || is_within(places->product, target) ||
            (!g_path_is_absolute(link) && is_within(written, places->product)))
            return true;
        return ojb_tree_remove(copy, error) && ojb_process_check(&fetch, NULL, error);
    }
    g_auto(GStrv) names = ojb_folder_list(original);
    for (char **name = names; *name; name++) {
        g_autofree char *inner_original = g_build_filename(original, *name, NULL);
        g_autofree char *inner_copy = g_build_filename(copy, *name, NULL);

        if (!cut_links(places, inner_original, inner_copy, error))
            return false;
    }
    return true;
}

/* The one folder that the glob matches, or NULL and *missing. */
static char *find_folder(const char *sources, const char *key, const char *pattern, char **missing)
{
    g_autoptr(GString) full = g_string_new(NULL);
    glob_t found = {0};
    char *folder = NULL;

    for (const char *at = sources; *at; at++)
        g_string_append_printf(full, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    g_string_append_printf(full, "/%s/", pattern);
    glob(full->str, GLOB_ONLYDIR, NULL, &found);
    if (found.gl_pathc == 1 && g_file_test(found.gl_pathv[0], G_FILE_TEST_IS_DIR))
        folder = realpath(found.gl_pathv[0], NULL);
    if (!folder)
        *missing = g_strdup_printf("%s '%s' matches %s in '%s'", key, pattern,
                                   found.gl_pathc > 1 ? "several folders" : "no folder", sources);
    globfree(&found);
    return folder;
}

static bool take_folder(const OjbBuildWorkspace *build_workspace, const char *key,
                        const char *pattern, const char *copy, char **missing, GError **error)
{
    g_autofree char *sources = realpath(build_workspace->sources, NULL);
    g_autofree char *folder = find_folder(build_workspace->sources, key, pattern, missing);

    return !folder || (ojb_tree_copy(folder, copy, error) &&
                       cut_links(&(Places){sources, folder}, folder, copy, error));
}

bool ojb_build_workspace_harvest(const OjbBuildWorkspace *build_workspace,
                                 const OjbBuildRecipe *build, const OjbDraft *draft, char **missing,
                                 GError **error)
{
    if (!take_folder(build_workspace, "build.product", build->product ? build->product : ".",
                     draft->product, missing, error))
        return false;
    for (unsigned i = 0; i < build->extras->len && !*missing; i++) {
        const OjbPair *extra = build->extras->pdata[i];
        g_autofree char *key = g_strconcat("build.extras.", extra->name, NULL);
        g_autofree char *copy = g_build_filename(draft->extras, extra->name, NULL);

        if (!take_folder(build_workspace, key, extra->value, copy, missing, error))
            return false;
    }
    return true;
}
