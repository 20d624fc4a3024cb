#include "submodule.h"

typedef struct {
    const OjbClone *clone;
    git_config *config;
    git_tree *tree;
    GPtrArray *submodules;
} Reading;

static void submodule_free(void *data)
{
    OjbSubmodule *submodule = data;

    g_free(submodule->path);
    g_free(submodule->location);
    g_free(submodule->commit);
    g_free(submodule);
}

static char *locate(const OjbClone *clone, const char *path, const char *url)
{
    g_autofree char *own = g_build_filename(clone->location, path, ".git", NULL);

    if (clone->source && g_file_test(own, G_FILE_TEST_EXISTS))
        return g_path_get_dirname(own);
    if (!g_str_has_prefix(url, "../") && !g_str_has_prefix(url, "./"))
        return g_strdup(url);

    /* As in git, each "../" drops a part of the outer repository's URL. */
    g_autofree char *base =
        g_strdup(clone->source && clone->upstream ? clone->upstream : clone->location);
    for (; g_str_has_prefix(url, "../") && strrchr(base, '/'); url += strlen("../"))
        *strrchr(base, '/') = '\0';
    return g_strconcat(base, "/", url, NULL);
}

static int read_one(const git_config_entry *path, void *data)
{
    /* Not by git_config_foreach_match(), whose patterns leak memory in libgit2 1.5. */
    if (!g_pattern_match_simple("submodule.*.path", path->name))
        return 0;

    const Reading *reading = data;
    const int stem = (int)(strlen(path->name) - strlen("path"));
    g_autofree char *key = g_strdup_printf("%.*surl", stem, path->name);
    g_autoptr(git_tree_entry) entry = NULL;
    git_buf url = {0};

    if (path->value && !strstr(path->value, "../") &&
        git_tree_entry_bypath(&entry, reading->tree, path->value) == 0 &&
        git_tree_entry_type(entry) == GIT_OBJECT_COMMIT &&
        git_config_get_string_buf(&url, reading->config, key) == 0) {
        const OjbSubmodule submodule = {g_strdup(path->value),
                                        locate(reading->clone, path->value, url.ptr),
                                        ojb_sha_text(git_tree_entry_id(entry))};

        g_ptr_array_add(reading->submodules, g_memdup2(&submodule, sizeof submodule));
    }
    git_buf_dispose(&url);
    return 0;
}

GPtrArray *ojb_submodules_read(const OjbClone *clone, const git_oid *tree, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, ".gitmodules", NULL);
    GPtrArray *submodules = g_ptr_array_new_with_free_func(submodule_free);
    g_autoptr(git_config) config = NULL;
    g_autoptr(git_tree) root = NULL;

    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && git_config_open_ondisk(&config, path) == 0 &&
        git_tree_lookup(&root, clone->repository, tree) == 0)
        git_config_foreach(config, read_one, &(Reading){clone, config, root, submodules});
    return submodules;
}
