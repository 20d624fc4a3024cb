#include "unlikely.h"

typedef struct {
    git_repository *repository;
    const GPtrArray *globs;
    GString *path;
} Comparison;

GPtrArray *ojb_unlikely_compile(const char *const *globs)
{
    GPtrArray *compiled = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);

    for (; *globs; globs++) {
        g_ptr_array_add(compiled, g_pattern_spec_new(*globs));
        if (g_str_has_prefix(*globs, "**/"))
            g_ptr_array_add(compiled, g_pattern_spec_new(*globs + strlen("**/")));
    }
    return compiled;
}

static bool path_matches(const Comparison *comparison)
{
    g_autofree char *path = g_utf8_make_valid(comparison->path->str, -1);

    for (unsigned i = 0; i < comparison->globs->len; i++) {
        if (g_pattern_spec_match_string(comparison->globs->pdata[i], path))
            return true;
    }
    return false;
}

static const git_oid *subtree(const git_tree_entry *entry)
{
    return entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE ? git_tree_entry_id(entry) : NULL;
}

static bool trees_match(const Comparison *comparison, const git_oid *before, const git_oid *after);

/* The entries have one name, and either may be NULL. If both exist, both or neither are trees. */
static bool entries_match(const Comparison *comparison, const git_tree_entry *before,
                          const git_tree_entry *after)
{
    const git_tree_entry *either = before ? before : after;
    const size_t length = comparison->path->len;

    if (before && after && git_oid_equal(git_tree_entry_id(before), git_tree_entry_id(after)) &&
        git_tree_entry_filemode(before) == git_tree_entry_filemode(after))
        return true;
    g_string_append_printf(comparison->path, "%s%s", length ? "/" : "",
                           git_tree_entry_name(either));

    const bool matches = subtree(either) ? trees_match(comparison, subtree(before), subtree(after))
                                         : path_matches(comparison);
    g_string_truncate(comparison->path, length);
    return matches;
}

/* Unlike a diff, this skips equal subtrees and stops at the first path that matters. */
static bool trees_match(const Comparison *comparison, const git_oid *before, const git_oid *after)
{
    g_autoptr(git_tree) old = NULL;
    g_autoptr(git_tree) new = NULL;

    /* A tree that a partial clone lacks may hold anything. */
    if ((before && git_tree_lookup(&old, comparison->repository, before) < 0) ||
        (after && git_tree_lookup(&new, comparison->repository, after) < 0))
        return false;
    for (size_t i = 0, k = 0;;) {
        const git_tree_entry *left = old ? git_tree_entry_byindex(old, i) : NULL;
        const git_tree_entry *right = new ? git_tree_entry_byindex(new, k) : NULL;

        if (!left && !right)
            return true;

        const int order = left && right ? git_tree_entry_cmp(left, right) : (left ? -1 : 1);
        if (!entries_match(comparison, order <= 0 ? left : NULL, order >= 0 ? right : NULL))
            return false;
        i += order <= 0;
        k += order >= 0;
    }
}

bool ojb_unlikely_change(const GPtrArray *globs, const git_commit *before, const git_commit *after)
{
    g_autoptr(GString) path = g_string_new(NULL);
    const Comparison comparison = {git_commit_owner(after), globs, path};

    return globs->len > 0 &&
           trees_match(&comparison, git_commit_tree_id(before), git_commit_tree_id(after));
}
