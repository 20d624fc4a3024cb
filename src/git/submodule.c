#include "submodule.h"

#include "unlikely.h"

static void submodule_free(void *data)
{
    OjbSubmodule *submodule = data;

    g_free(submodule->path);
    g_free(submodule->commit);
    g_free(submodule->own);
    g_free(submodule->url);
    g_free(submodule);
}

static char *own_clone(const OjbClone *clone, const char *path)
{
    g_autofree char *marker = g_build_filename(clone->location, path, ".git", NULL);

    return clone->source && g_file_test(marker, G_FILE_TEST_EXISTS) ? g_path_get_dirname(marker)
                                                                    : NULL;
}

static char *absolute_url(const OjbClone *clone, const char *url)
{
    if (!url || (!g_str_has_prefix(url, "../") && !g_str_has_prefix(url, "./")))
        return g_strdup(url);

    /* As in git, each "../" drops a part of the outer repository's URL. */
    g_autofree char *base = g_strdup(clone->remote);
    for (; g_str_has_prefix(url, "../") && strrchr(base, '/'); url += strlen("../"))
        *strrchr(base, '/') = '\0';
    return g_strconcat(base, "/", url, NULL);
}

/*
 * Each key of .gitmodules with its value. Git reads the file, and fetches it for a partial clone.
 */
static GHashTable *read_settings(const OjbClone *clone, const git_tree_entry *file, GError **error)
{
    const OjbGit git = clone->promisor
                           ? (OjbGit){.cwd = clone->location, .remote = true, .user_settings = true}
                           : (OjbGit){.git_dir = clone->git_dir};
    g_autofree char *blob = ojb_sha_text(git_tree_entry_id(file));
    g_autofree char *listing = NULL;

    if (!ojb_git_check(&git, OJB_ARGV("config", "--no-includes", "--blob", blob, "--list"),
                       &listing, error)) {
        g_prefix_error(error, "cannot read .gitmodules: ");
        return NULL;
    }

    GHashTable *settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *equals = strchr(*line, '=');

        if (equals)
            g_hash_table_insert(settings, g_strndup(*line, (size_t)(equals - *line)),
                                g_strdup(equals + 1));
    }
    return settings;
}

static const char *sibling(GHashTable *settings, const char *path_key, const char *name)
{
    const int stem = (int)(strlen(path_key) - strlen("path"));
    g_autofree char *key = g_strdup_printf("%.*s%s", stem, path_key, name);

    return g_hash_table_lookup(settings, key);
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(const OjbSubmodule *const *)a)->path, (*(const OjbSubmodule *const *)b)->path);
}

typedef struct {
    const OjbClone *clone;
    GHashTable *settings; /* those of .gitmodules */
    GPtrArray *submodules;
} Listing;

/* The key under which .gitmodules names the path, or NULL. */
static const char *key_of(GHashTable *settings, const char *path)
{
    GHashTableIter iterator;
    void *key = NULL;
    void *value = NULL;

    g_hash_table_iter_init(&iterator, settings);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        if (g_pattern_match_simple("submodule.*.path", key) && strcmp(value, path) == 0)
            return key;
    }
    return NULL;
}

/*
 * A repository that was committed without an entry in .gitmodules is empty in every clone, except
 * in a checkout that has it. If the user's does, the build may well need it.
 */
static int add_submodule(const char *folder, const git_tree_entry *entry, void *data)
{
    const Listing *listing = data;

    if (git_tree_entry_type(entry) != GIT_OBJECT_COMMIT)
        return 0;
    g_autofree char *path = g_strconcat(folder, git_tree_entry_name(entry), NULL);
    g_autofree char *own = own_clone(listing->clone, path);
    const char *key = key_of(listing->settings, path);
    if (strstr(path, "../") ||
        (key ? g_strcmp0(sibling(listing->settings, key, "update"), "none") == 0 : !own))
        return 0;

    const OjbSubmodule submodule = {
        g_steal_pointer(&path), ojb_sha_text(git_tree_entry_id(entry)), g_steal_pointer(&own),
        key ? absolute_url(listing->clone, sibling(listing->settings, key, "url")) : NULL};
    g_ptr_array_add(listing->submodules, g_memdup2(&submodule, sizeof submodule));
    return 0;
}

GPtrArray *ojb_submodules_read(const OjbClone *clone, const git_oid *tree, GError **error)
{
    g_autoptr(GPtrArray) submodules = g_ptr_array_new_with_free_func(submodule_free);
    g_autoptr(git_tree) root = NULL;

    if (!ojb_clone_check(clone, git_tree_lookup(&root, clone->repository, tree), error))
        return NULL;

    const git_tree_entry *file = git_tree_entry_byname(root, ".gitmodules");
    if (!file && !clone->source)
        return g_steal_pointer(&submodules);
    g_autoptr(GHashTable) settings =
        file ? read_settings(clone, file, error) : g_hash_table_new(NULL, NULL);
    Listing listing = {clone, settings, submodules};
    if (!settings ||
        !ojb_clone_check(clone, git_tree_walk(root, GIT_TREEWALK_PRE, add_submodule, &listing),
                         error))
        return NULL;
    g_ptr_array_sort(submodules, by_path);
    return g_steal_pointer(&submodules);
}

static OjbClone *clone_with(OjbHistory *history, const char *location,
                            const OjbSubmodule *submodule, GError **error)
{
    OjbClone *clone = ojb_history_clone(history, location, error);

    return clone && ojb_clone_obtain(clone, submodule->commit, error) ? clone : NULL;
}

OjbClone *ojb_submodule_clone(OjbHistory *history, const OjbSubmodule *submodule, GError **error)
{
    if (!submodule->own && !submodule->url) {
        ojb_fail_usage(error, ".gitmodules gives no URL for it");
        return NULL;
    }
    if (!submodule->url)
        return clone_with(history, submodule->own, submodule, error);

    /* The user's clone may be behind, or have commits that were never pushed. */
    OjbClone *own = submodule->own ? clone_with(history, submodule->own, submodule, NULL) : NULL;
    return own ? own : clone_with(history, submodule->url, submodule, error);
}

bool ojb_component_omits(const OjbComponent *component, const char *path)
{
    g_autoptr(GPtrArray) globs = ojb_unlikely_compile((const char *const *)component->omit);
    g_autofree char *part = g_utf8_make_valid(path, -1);

    for (char *end = part + strlen(part); end; end = strrchr(part, '/')) {
        *end = '\0';
        for (unsigned i = 0; i < globs->len; i++) {
            if (g_pattern_spec_match_string(globs->pdata[i], part))
                return true;
        }
    }
    return false;
}
