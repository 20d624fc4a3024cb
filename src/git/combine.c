#include "combine.h"

#include "ancestry.h"
#include "ojbisect/base/signals.h"

#define OUR_ADDRESS "ojbisect@invalid"

bool ojb_combine_made(const git_commit *commit)
{
    return strcmp(git_commit_committer(commit)->email, OUR_ADDRESS) == 0;
}

void ojb_combined_clear(OjbCombined *combined)
{
    g_clear_pointer(&combined->commit, git_commit_free);
    g_clear_pointer(&combined->conflicts, g_strfreev);
}

git_commit *ojb_combine_commit(OjbClone *clone, const git_oid *tree, const char *message,
                               git_commit *first, git_commit *second, GError **error)
{
    /* Nothing comes from the clock or the user's settings, so the SHA is always the same. */
    const git_time_t time = MAX(git_commit_time(first), second ? git_commit_time(second) : 0);
    const git_commit *parents[] = {first, second};
    git_repository *repository = clone->repository;
    g_autoptr(git_signature) author = NULL;
    g_autoptr(git_tree) files = NULL;
    git_commit *commit = NULL;
    git_oid id;

    int code = git_tree_lookup(&files, repository, tree);
    if (code == 0)
        code = git_signature_new(&author, "ojbisect", OUR_ADDRESS, time, 0);
    /* The parents are cast because their constness differs between versions of libgit2. */
    if (code == 0)
        code = git_commit_create(&id, repository, NULL, author, author, NULL, message, files,
                                 second ? 2 : 1, (void *)parents);
    if (!ojb_clone_check(clone, code, error) || !ojb_clone_keep(clone, &id, error))
        return NULL;
    return ojb_clone_check(clone, git_commit_lookup(&commit, repository, &id), error) ? commit
                                                                                      : NULL;
}

static git_merge_options options_for(OjbOnConflict rule)
{
    git_merge_options options = GIT_MERGE_OPTIONS_INIT;

    if (rule != OJB_CONFLICT_FAILS)
        options.file_favor =
            rule == OJB_CONFLICT_KEEPS ? GIT_MERGE_FILE_FAVOR_OURS : GIT_MERGE_FILE_FAVOR_THEIRS;
    return options;
}

static GStrv conflicts_in(git_index *index)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const char *last = "";

    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);

        if (git_index_entry_is_conflict(entry) && strcmp(entry->path, last) != 0) {
            g_strv_builder_add(paths, entry->path);
            last = entry->path;
        }
    }
    return g_strv_builder_end(paths);
}

/*
 * Settles a conflict that is not about lines, such as a file that one side removed, by taking one
 * side.
 */
static int take_side(git_index *index, const char *path, OjbOnConflict rule)
{
    enum {
        OURS = 2,
        THEIRS = 3
    };
    const git_index_entry *side =
        git_index_get_bypath(index, path, rule == OJB_CONFLICT_KEEPS ? OURS : THEIRS);
    const git_index_entry entry =
        side ? (git_index_entry){.mode = side->mode, .id = side->id, .path = path}
             : (git_index_entry){0};
    const int code = git_index_conflict_remove(index, path);

    return code == 0 && entry.path ? git_index_add(index, &entry) : code;
}

/* Writes the merged tree, unless it sets the conflicts. */
static bool write_tree(const OjbClone *clone, git_index *index, OjbOnConflict rule, git_oid *tree,
                       OjbCombined *combined, GError **error)
{
    g_auto(GStrv) conflicts = conflicts_in(index);
    bool settled = rule != OJB_CONFLICT_FAILS || !*conflicts;

    /* Replaying a long line takes a while, and starts no process that would notice a signal. */
    if (!ojb_signals_check(error))
        return false;
    for (char **path = conflicts; settled && *path; path++)
        settled = take_side(index, *path, rule) == 0;
    if (settled)
        return ojb_clone_check(clone, git_index_write_tree_to(tree, index, clone->repository),
                               error);
    combined->conflicts = g_steal_pointer(&conflicts);
    return true;
}

bool ojb_combine_apply(OjbClone *clone, git_commit *onto, git_commit *from, git_commit *to,
                       OjbOnConflict rule, OjbCombined *combined, GError **error)
{
    const git_merge_options options = options_for(rule);
    g_autoptr(git_tree) base = NULL;
    g_autoptr(git_tree) ours = NULL;
    g_autoptr(git_tree) theirs = NULL;
    g_autoptr(git_index) index = NULL;
    git_oid tree;

    int code = git_commit_tree(&base, from);
    if (code == 0)
        code = git_commit_tree(&ours, onto);
    if (code == 0)
        code = git_commit_tree(&theirs, to);
    if (code == 0)
        code = git_merge_trees(&index, clone->repository, base, ours, theirs, &options);
    if (!ojb_clone_check(clone, code, error) ||
        !write_tree(clone, index, rule, &tree, combined, error))
        return false;
    if (combined->conflicts)
        return true;

    g_autofree char *from_sha = ojb_sha_text(git_commit_id(from));
    g_autofree char *message = g_strdup_printf("Apply the change from %s to %s\n", from_sha,
                                               git_oid_tostr_s(git_commit_id(to)));
    if (git_oid_equal(&tree, git_tree_id(ours)))
        combined->commit = ojb_commit_ref(onto);
    else if (git_oid_equal(&tree, git_tree_id(theirs)))
        combined->commit = ojb_commit_ref(to);
    else
        combined->commit = ojb_combine_commit(clone, &tree, message, onto, NULL, error);
    return combined->commit != NULL;
}

bool ojb_combine_merge(OjbClone *clone, git_commit *onto, git_commit *commit, OjbOnConflict rule,
                       OjbCombined *combined, GError **error)
{
    const git_merge_options options = options_for(rule);
    g_autoptr(git_index) index = NULL;
    git_oid tree;

    if (ojb_commit_contains(commit, onto)) {
        combined->commit = ojb_commit_ref(commit);
        return true;
    }

    const int code = git_merge_commits(&index, clone->repository, onto, commit, &options);
    if (!ojb_clone_check(clone, code, error) ||
        !write_tree(clone, index, rule, &tree, combined, error))
        return false;
    if (combined->conflicts)
        return true;

    g_autofree char *subject = ojb_commit_subject(commit);
    g_autofree char *message =
        g_strdup_printf("Replay %s: %s\n", git_oid_tostr_s(git_commit_id(commit)), subject);
    combined->commit = ojb_combine_commit(clone, &tree, message, onto, commit, error);
    return combined->commit != NULL;
}
