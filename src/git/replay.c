/* The commits that we make: a pull request's, replayed, and reverts. */

#include "repository.h"

/* Nothing in it comes from the clock or the user's settings, so its SHA is always the same. */
static git_commit *make_commit(OjbClone *clone, git_index *index, const char *verb,
                               git_commit *onto, git_commit *original, bool joins, GError **error)
{
    const git_time_t time = MAX(git_commit_time(onto), git_commit_time(original));
    g_autofree char *subject = ojb_commit_subject(original);
    g_autofree char *message =
        g_strdup_printf("%s %s: %s\n", verb, git_oid_tostr_s(git_commit_id(original)), subject);
    const git_commit *parents[] = {onto, original};
    g_autoptr(git_signature) author = NULL;
    g_autoptr(git_tree) tree = NULL;
    git_repository *repository = clone->repository;
    git_commit *commit = NULL;
    git_oid id;

    /* The parents are cast because their constness differs between versions of libgit2. */
    const bool made =
        ojb_clone_check(clone, git_index_write_tree_to(&id, index, repository), error) &&
        ojb_clone_check(clone, git_tree_lookup(&tree, repository, &id), error) &&
        ojb_clone_check(clone, git_signature_new(&author, "ojbisect", "ojbisect@invalid", time, 0),
                        error) &&
        ojb_clone_check(clone,
                        git_commit_create(&id, repository, NULL, author, author, NULL, message,
                                          tree, joins ? 2 : 1, (void *)parents),
                        error) &&
        ojb_clone_check(clone, git_commit_lookup(&commit, repository, &id), error);
    return made ? commit : NULL;
}

static void replayed_free(void *data)
{
    OjbReplayed *replayed = data;

    g_free(replayed->original);
    g_free(replayed->subject);
    g_free(replayed->replayed);
    g_free(replayed);
}

typedef struct {
    OjbClone *clone;
    git_commit *head;  /* the first parent with all that was replayed so far */
    GArray *conflicts; /* the git_oid of each commit since, which did not merge */
    GPtrArray *commits;
} Replay;

static bool follows_conflicts(const Replay *replay, const git_commit *commit)
{
    for (unsigned i = 0; i < replay->conflicts->len; i++) {
        if (git_graph_descendant_of(replay->clone->repository, git_commit_id(commit),
                                    &g_array_index(replay->conflicts, git_oid, i)) != 1)
            return false;
    }
    return true;
}

/*
 * Merging a commit is the same as picking it, but also brings its ancestors, so the replay goes on
 * where the author resolved a conflict. *made stays NULL after a conflict.
 */
static bool merge_next(const Replay *replay, git_commit *commit, git_commit **made, GError **error)
{
    const git_merge_options options = GIT_MERGE_OPTIONS_INIT;
    OjbClone *clone = replay->clone;
    g_autoptr(git_index) index = NULL;

    if (!follows_conflicts(replay, commit))
        return true;
    if (!ojb_clone_check(
            clone, git_merge_commits(&index, clone->repository, replay->head, commit, &options),
            error))
        return false;
    return git_index_has_conflicts(index) ||
           (*made = make_commit(clone, index, "Replay", replay->head, commit, true, error));
}

static bool replay_one(Replay *replay, const git_oid *id, GError **error)
{
    g_autoptr(git_commit) commit = NULL;
    git_commit *made = NULL;

    if (!ojb_clone_check(replay->clone, git_commit_lookup(&commit, replay->clone->repository, id),
                         error) ||
        !merge_next(replay, commit, &made, error))
        return false;

    /* An author's merge of the main line is a suspect only if it changes something of its own. */
    const bool idle = made && git_commit_parentcount(commit) > 1 && replay->conflicts->len == 0 &&
                      git_oid_equal(git_commit_tree_id(made), git_commit_tree_id(replay->head));
    if (!idle) {
        const OjbReplayed entry = {ojb_sha_text(id), ojb_commit_subject(commit),
                                   made ? ojb_sha_text(git_commit_id(made)) : NULL};

        g_ptr_array_add(replay->commits, g_memdup2(&entry, sizeof entry));
    }
    if (made) {
        git_commit_free(replay->head);
        replay->head = made;
        g_array_set_size(replay->conflicts, 0);
    } else {
        g_array_append_vals(replay->conflicts, id, 1);
    }
    return true;
}

static bool replay_all(Replay *replay, const git_commit *merge, GError **error)
{
    OjbClone *clone = replay->clone;
    g_autoptr(git_revwalk) walk = NULL;
    git_oid id;
    int code = 0;

    if (!ojb_clone_check(clone, git_commit_parent(&replay->head, merge, 0), error) ||
        !ojb_clone_check(clone, git_revwalk_new(&walk, clone->repository), error) ||
        !ojb_clone_check(clone, git_revwalk_push(walk, git_commit_id(merge)), error) ||
        !ojb_clone_check(clone, git_revwalk_hide(walk, git_commit_id(replay->head)), error))
        return false;
    git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME | GIT_SORT_REVERSE);
    while ((code = git_revwalk_next(&id, walk)) == 0) {
        if (!git_oid_equal(&id, git_commit_id(merge)) && !replay_one(replay, &id, error))
            return false;
    }
    return (code == GIT_ITEROVER || ojb_clone_check(clone, code, error)) &&
           ojb_clone_keep(clone, git_commit_id(replay->head), error);
}

GPtrArray *ojb_history_replay(OjbHistory *history, const char *component, const char *merge,
                              GError **error)
{
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(replayed_free);
    g_autoptr(GArray) conflicts = g_array_new(FALSE, FALSE, sizeof(git_oid));
    g_autoptr(git_commit) found = NULL;
    OjbRepository repository;

    if (!ojb_repository_open(history, component, &repository, error) ||
        !(found = ojb_repository_commit(&repository, merge, error)))
        return NULL;
    if (git_commit_parentcount(found) < 2)
        return g_steal_pointer(&commits);

    Replay replay = {.clone = repository.clone, .conflicts = conflicts, .commits = commits};
    const bool replayed = replay_all(&replay, found, error);
    git_commit_free(replay.head);
    if (replayed && commits->len > 0) {
        OjbReplayed *last = commits->pdata[commits->len - 1];

        g_free(last->replayed);
        last->replayed = ojb_sha_text(git_commit_id(found));
    }
    return replayed ? g_steal_pointer(&commits) : NULL;
}

bool ojb_history_revert(OjbHistory *history, const char *component, const char *commit,
                        const char *onto, char **reverted, GError **error)
{
    const git_merge_options options = GIT_MERGE_OPTIONS_INIT;
    g_autoptr(git_commit) suspect = NULL;
    g_autoptr(git_commit) base = NULL;
    g_autoptr(git_index) index = NULL;
    OjbRepository repository;

    *reverted = NULL;
    if (!ojb_repository_open(history, component, &repository, error) ||
        !(suspect = ojb_repository_commit(&repository, commit, error)) ||
        !(base = ojb_repository_commit(&repository, onto, error)))
        return false;

    OjbClone *clone = repository.clone;
    const unsigned mainline = git_commit_parentcount(suspect) > 1 ? 1 : 0;
    if (!ojb_clone_check(
            clone, git_revert_commit(&index, clone->repository, suspect, base, mainline, &options),
            error))
        return false;
    if (git_index_has_conflicts(index))
        return true;

    g_autoptr(git_commit) made = make_commit(clone, index, "Revert", base, suspect, false, error);
    if (!made || !ojb_clone_keep(clone, git_commit_id(made), error))
        return false;
    *reverted = ojb_sha_text(git_commit_id(made));
    return true;
}
