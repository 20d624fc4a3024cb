/*
 * From a workspace to an entry of the cache. The workspace goes on to other candidates, so every
 * path that leads there, such as a program's RUNPATH, is turned to the entry's `tree`. That has the
 * layout of the folder around the sources, since a build may work beside them, as in ../build. It
 * holds links to the product and the extras, and copies of what else is named.
 */

#include "ojbisect/builds/build_workspace.h"

#include "watch/events.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/relocate.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

/*
 * A folder above this size is not copied just because a file names it. A test that needs it fails
 * on every build.
 */
#define MAX_NAMED_BYTES (1U << 30)

typedef struct {
    char *sources; /* without links in its path */
    char *root;    /* the folder that holds `sources` */
    const OjbDraft *draft;
    OjbRelocation relocation;
    GHashTable *kept; /* the workspace's product and extras, each to its copy */
    GHashTable *seen; /* the paths of the workspace that were considered for the tree */
} Harvest;

static bool is_within(const char *path, const char *folder)
{
    return strcmp(path, folder) == 0 || ojb_path_within(path, folder) != path;
}

/*
 * A link that leads out of the folder and into the workspace is replaced by a copy of its target.
 */
static bool cut_links(const char *root, const char *kept, const char *original, const char *copy,
                      GError **error)
{
    g_autofree char *link = g_file_read_link(original, NULL);

    if (link) {
        g_autofree char *folder = g_path_get_dirname(original);
        g_autofree char *written = g_canonicalize_filename(link, folder);
        g_autofree char *target = realpath(original, NULL);
        const OjbProcess fetch = {.argv = OJB_ARGV("cp", "-RLpT", "--", target, copy)};

        if (!target || !is_within(target, root) || is_within(kept, target) ||
            (!g_path_is_absolute(link) && is_within(written, kept)))
            return true;
        return ojb_tree_remove(copy, error) && ojb_process_check(&fetch, NULL, error);
    }
    g_auto(GStrv) names = ojb_folder_list(original);
    for (char **name = names; *name; name++) {
        g_autofree char *inner_original = g_build_filename(original, *name, NULL);
        g_autofree char *inner_copy = g_build_filename(copy, *name, NULL);

        if (!cut_links(root, kept, inner_original, inner_copy, error))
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

static bool take_folder(Harvest *harvest, const char *key, const char *pattern, const char *copy,
                        char **missing, GError **error)
{
    char *folder = find_folder(harvest->sources, key, pattern, missing);

    if (!folder)
        return true;
    /* A link among the sources may lead to a folder that was hidden from the build. */
    g_autofree char *stand_in = g_build_filename(harvest->root, OJB_STAND_INS, folder, NULL);
    if (g_file_test(stand_in, G_FILE_TEST_IS_DIR)) {
        g_free(folder);
        folder = g_steal_pointer(&stand_in);
    }
    g_hash_table_replace(harvest->kept, folder, g_strdup(copy));
    return ojb_tree_copy(folder, copy, error) &&
           cut_links(harvest->root, folder, folder, copy, error) &&
           ojb_relocate(copy, &harvest->relocation, error);
}

/* The link is relative, since a draft moves when it is published. */
static bool link_to_copy(const Harvest *harvest, const char *copy, const char *place,
                         GError **error)
{
    g_autofree char *entry = g_path_get_dirname(harvest->draft->tree);
    g_autoptr(GString) target = g_string_new(ojb_path_within(copy, entry));

    for (const char *at = ojb_path_within(place, entry); (at = strchr(at, '/')); at++)
        g_string_prepend(target, "../");
    return symlink(target->str, place) == 0 || ojb_fail_errno(error, "cannot make '%s'", place);
}

static bool copy_file(Harvest *harvest, const char *path, const char *place, GError **error)
{
    const OjbProcess copy = {.argv = OJB_ARGV("cp", "-PpR", "--reflink=auto", "--", path, place)};
    g_autofree char *target = realpath(path, NULL);

    /* A link needs what it points at. */
    if (target && strcmp(target, path) != 0 && is_within(target, harvest->root))
        g_ptr_array_add(harvest->relocation.named, g_strdup(target + strlen(harvest->root)));
    return ojb_process_check(&copy, NULL, error) &&
           ojb_relocate(place, &harvest->relocation, error);
}

/* Gives the tree what lies at `path` on the way to `wanted`, or inside that. */
static bool add_to_tree(Harvest *harvest, const char *path, const char *wanted, GError **error)
{
    g_autofree char *place = g_strconcat(harvest->draft->tree, path + strlen(harvest->root), NULL);
    const char *copy = g_hash_table_lookup(harvest->kept, path);
    const bool is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);

    if (copy || is_link || !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (g_file_test(place, G_FILE_TEST_IS_SYMLINK) || g_file_test(place, G_FILE_TEST_EXISTS))
            return true;
        return copy ? link_to_copy(harvest, copy, place, error)
                    : copy_file(harvest, path, place, error);
    }
    g_auto(GStrv) names = ojb_folder_list(path);
    if (!ojb_folder_make(place, error))
        return false;
    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);
        const bool needed =
            is_within(wanted, inner) || (is_within(inner, wanted) && strcmp(*name, ".git") != 0);

        if (needed && !add_to_tree(harvest, inner, wanted, error))
            return false;
    }
    return true;
}

/* What is added may name further paths. */
static bool add_named(Harvest *harvest, GError **error)
{
    const GPtrArray *named = harvest->relocation.named;

    for (unsigned i = 0; i < named->len; i++) {
        g_autofree char *written = g_strconcat(harvest->root, named->pdata[i], NULL);
        g_autofree char *path = g_canonicalize_filename(written, NULL);
        /* A program may put the rest of the name together as it runs. */
        char *wanted =
            g_file_test(path, G_FILE_TEST_EXISTS) ? g_strdup(path) : g_path_get_dirname(path);

        if (!g_hash_table_add(harvest->seen, wanted) || !is_within(wanted, harvest->root))
            continue;
        const bool fits = !g_file_test(wanted, G_FILE_TEST_IS_DIR) ||
                          g_hash_table_contains(harvest->kept, wanted) ||
                          ojb_tree_size(wanted) <= MAX_NAMED_BYTES;
        if (fits && !add_to_tree(harvest, harvest->root, wanted, error))
            return false;
    }
    return true;
}

/* A script may name a large folder, and go from there to the product. */
static bool add_kept(Harvest *harvest, GError **error)
{
    g_autofree const char **folders =
        (const char **)g_hash_table_get_keys_as_array(harvest->kept, NULL);

    for (const char **folder = folders; *folder; folder++) {
        if (!add_to_tree(harvest, harvest->root, *folder, error))
            return false;
    }
    return true;
}

static bool has_folders_beside(const Harvest *harvest)
{
    g_auto(GStrv) names = ojb_folder_list(harvest->root);
    unsigned folders = 0;

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(harvest->root, *name, NULL);

        folders += g_file_test(path, G_FILE_TEST_IS_DIR);
    }
    return folders > 1;
}

/* A test in the tree may use anything that the build left. */
static bool add_all(Harvest *harvest, GError **error)
{
    g_auto(GStrv) names = ojb_folder_list(harvest->root);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(harvest->root, *name, NULL);
        g_autofree char *place = g_build_filename(harvest->draft->tree, *name, NULL);

        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            continue;
        if (!ojb_tree_copy(path, place, error) || !ojb_relocate(place, &harvest->relocation, error))
            return false;
    }
    return true;
}

static bool take_all(Harvest *harvest, const OjbRecipe *recipe, char **missing, GError **error)
{
    const OjbBuildRecipe *build = &recipe->build;
    const OjbDraft *draft = harvest->draft;

    if (!take_folder(harvest, "build.product", build->product ? build->product : ".",
                     draft->product, missing, error))
        return false;
    for (unsigned i = 0; i < build->extras->len && !*missing; i++) {
        const OjbPair *extra = build->extras->pdata[i];
        g_autofree char *key = g_strconcat("build.extras.", extra->name, NULL);
        g_autofree char *copy = g_build_filename(draft->extras, extra->name, NULL);

        if (!take_folder(harvest, key, extra->value, copy, missing, error))
            return false;
    }
    if (*missing)
        return true;
    if (recipe->test.in_tree && (build->product || has_folders_beside(harvest)))
        return add_all(harvest, error);
    return harvest->relocation.named->len == 0 ||
           (add_kept(harvest, error) && add_named(harvest, error));
}

bool ojb_build_workspace_harvest(const OjbBuildWorkspace *build_workspace, const OjbRecipe *recipe,
                                 const char *state, const char *key, OjbDraft *draft,
                                 char **missing, GError **error)
{
    g_autofree char *sources = realpath(build_workspace->sources, NULL);
    g_autofree char *tree = ojb_cache_tree_name(key);
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* Only the part below the state folder changes, which may itself be reached through links. */
    const OjbRelocation relocation = {ojb_path_within(build_workspace->dir, state), tree,
                                      recipe->build.product && !recipe->test.in_tree, named};

    if (!sources)
        return ojb_fail_errno(error, "cannot read '%s'", build_workspace->sources);
    g_autofree char *root = g_path_get_dirname(sources);
    if (!take_all(&(Harvest){sources, root, draft, relocation, kept, seen}, recipe, missing, error))
        return false;
    draft->relocated = named->len > 0;
    return true;
}
