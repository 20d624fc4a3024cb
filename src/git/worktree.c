#include "worktree.h"

#include "ojbisect/base/files.h"

#include <sys/stat.h>
#include <unistd.h>

/* Our files in the git folder. */
#define DONE "ojbisect-done"       /* "TREE KEY INDEX": the last checkout, and the index it left */
#define PENDING "ojbisect-pending" /* the tree of a checkout that has begun and not ended */

static void append_url(GString *config, const char *remote, const char *url)
{
    g_autoptr(GString) quoted = g_string_new(url);

    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_string_replace(quoted, "\n", "\\n", 0);
    g_string_append_printf(config, "[remote \"%s\"]\nurl = \"%s\"\n", remote, quoted->str);
}

/* These outrank the user's settings, also for the git commands of a build. */
static char *make_config(const OjbClone *clone)
{
    GString *config = g_string_new("[core]\nrepositoryformatversion = 0\nbare = false\n"
                                   "fileMode = true\nsymlinks = true\nautocrlf = false\neol = lf\n"
                                   "sparseCheckout = false\nsplitIndex = false\n"
                                   "ignoreStat = false\n[index]\nskipHash = false\n"
                                   "[gc]\nauto = 0\n[maintenance]\nauto = false\n");

    append_url(config, "origin", clone->label);
    if (clone->promisor) {
        append_url(config, "promisor", clone->promisor);
        g_string_append(config, "promisor = true\npartialCloneFilter = blob:none\n");
    }
    return g_string_free(config, FALSE);
}

/* NULL if it is damaged. */
static git_index *read_index(const OjbWorktree *worktree)
{
    g_autofree char *path = g_build_filename(worktree->git_dir, "index", NULL);
    git_index *index = NULL;

    return git_index_open(&index, path) == 0 ? index : NULL;
}

/* Removes the files of a tree that the index, if any, does not know, and then empty folders. */
static void remove_strays(const OjbWorktree *worktree, git_index *index, const git_oid *id,
                          const char *prefix)
{
    g_autoptr(git_tree) tree = NULL;

    if (git_tree_lookup(&tree, worktree->clone->repository, id) < 0)
        return;
    for (size_t i = 0; i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        const char *base = git_tree_entry_name(entry);
        g_autofree char *name = g_build_filename(prefix, base, NULL);
        g_autofree char *path = g_build_filename(worktree->folder, name, NULL);
        struct stat info;

        if (lstat(path, &info) != 0 || strchr(base, '/') || strcmp(base, "..") == 0 ||
            strcmp(base, ".git") == 0)
            continue;
        if (git_tree_entry_type(entry) == GIT_OBJECT_TREE && S_ISDIR(info.st_mode)) {
            remove_strays(worktree, index, git_tree_entry_id(entry), name);
            rmdir(path);
        } else if (!index || !git_index_get_bypath(index, name, 0)) {
            unlink(path);
        }
    }
}

/* Git writes the index last, so what a killed checkout added would stay as untracked files. */
static bool undo_pending(const OjbWorktree *worktree, GError **error)
{
    g_autofree char *pending = ojb_git_dir_read(worktree->git_dir, PENDING);
    g_autoptr(git_index) index = pending ? read_index(worktree) : NULL;
    git_oid tree;

    if (pending && git_oid_fromstr(&tree, pending) == 0)
        remove_strays(worktree, index, &tree, "");
    return ojb_git_dir_write(worktree->git_dir, "index.lock", NULL, error) &&
           ojb_git_dir_write(worktree->git_dir, PENDING, NULL, error);
}

OjbWorktree *ojb_worktree_open(OjbClone *clone, const char *folder, GError **error)
{
    g_autoptr(OjbWorktree) worktree = g_new0(OjbWorktree, 1);
    g_autofree char *lender = g_build_filename(clone->git_dir, "objects", NULL);
    g_autofree char *config = make_config(clone);
    g_autofree char *shallow = ojb_clone_shallow(clone);

    worktree->clone = clone;
    worktree->folder = g_canonicalize_filename(folder, NULL);
    worktree->git_dir = g_build_filename(worktree->folder, ".git", NULL);

    g_autofree char *head = ojb_git_dir_read(worktree->git_dir, "HEAD");
    return ojb_git_dir_make(worktree->git_dir, config, lender, error) &&
                   ojb_git_dir_write(worktree->git_dir, "HEAD",
                                     head && *head ? head : "ref: refs/heads/none\n", error) &&
                   ojb_git_dir_write(worktree->git_dir, "shallow", shallow, error) &&
                   undo_pending(worktree, error)
               ? g_steal_pointer(&worktree)
               : NULL;
}

void ojb_worktree_free(OjbWorktree *worktree)
{
    if (!worktree)
        return;
    g_free(worktree->folder);
    g_free(worktree->git_dir);
    g_free(worktree);
}

OjbGit ojb_worktree_git(const OjbWorktree *worktree)
{
    const bool partial = worktree->clone->promisor != NULL;

    return (OjbGit){.git_dir = worktree->git_dir,
                    .cwd = worktree->folder,
                    .remote = partial,
                    .user_settings = partial};
}

bool ojb_worktree_recall(const OjbWorktree *worktree, const char *key, git_oid *tree)
{
    g_autofree char *done = ojb_git_dir_read(worktree->git_dir, DONE);
    g_auto(GStrv) words = g_strsplit(done ? done : "", " ", -1);

    return g_strv_length(words) == 3 && strcmp(words[1], key) == 0 &&
           git_oid_fromstr(tree, words[0]) == 0;
}

static gint64 nanoseconds(gint64 seconds, gint64 fraction)
{
    return seconds * 1000000000 + fraction;
}

static gint64 modified(const OjbWorktree *worktree, const char *name)
{
    g_autofree char *path = g_build_filename(worktree->git_dir, name, NULL);
    struct stat info;

    return stat(path, &info) == 0 ? nanoseconds(info.st_mtim.tv_sec, info.st_mtim.tv_nsec) : 0;
}

static char *describe(const OjbWorktree *worktree, const git_oid *tree, const char *key)
{
    return g_strdup_printf("%s %s %" G_GINT64_FORMAT, git_oid_tostr_s(tree), key,
                           modified(worktree, "index"));
}

static bool is_untouched(const OjbWorktree *worktree, const git_index_entry *entry, gint64 indexed)
{
    g_autofree char *path = g_build_filename(worktree->folder, entry->path, NULL);
    const gint64 changed = nanoseconds(entry->ctime.seconds, entry->ctime.nanoseconds);
    struct stat info;
    git_oid content;

    if (lstat(path, &info) != 0 || entry->mode == GIT_FILEMODE_COMMIT)
        return g_file_test(path, G_FILE_TEST_IS_DIR) && entry->mode == GIT_FILEMODE_COMMIT;
    if (changed != nanoseconds(info.st_ctim.tv_sec, info.st_ctim.tv_nsec) ||
        entry->file_size != (uint32_t)info.st_size)
        return false;
    /* A change within the clock tick in which the index was written leaves the times alone. */
    return changed < indexed || (git_odb_hashfile(&content, path, GIT_OBJECT_BLOB) == 0 &&
                                 git_oid_equal(&content, &entry->id));
}

/* Answered here, so that a component that did not move starts no process. */
static bool all_untouched(const OjbWorktree *worktree, git_index *index)
{
    const gint64 indexed = modified(worktree, "index");

    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        if (!is_untouched(worktree, git_index_get_byindex(index, i), indexed))
            return false;
    }
    return true;
}

static bool move(const OjbWorktree *worktree, const git_oid *tree, bool touched, GError **error)
{
    const OjbGit git = ojb_worktree_git(worktree);
    g_autofree char *sha = ojb_sha_text(tree);
    g_auto(OjbProcessResult) ignored = {0};

    /* Without a refresh, git would rewrite the files that a build only touched. */
    return ojb_git_dir_write(worktree->git_dir, DONE, NULL, error) &&
           ojb_git_dir_write(worktree->git_dir, PENDING, sha, error) &&
           (!touched ||
            ojb_git_run(&git, OJB_ARGV("update-index", "-q", "--refresh"), &ignored, error)) &&
           ojb_git_check(&git,
                         OJB_ARGV("read-tree", "--reset", "-u", "--no-recurse-submodules", sha),
                         NULL, error) &&
           ojb_git_dir_write(worktree->git_dir, PENDING, NULL, error);
}

/* Git removes only what its index lists, so the last tree's files go if it has lost them. */
static bool make_up_for_index(const OjbWorktree *worktree, git_index *index, const char *done,
                              GError **error)
{
    git_oid last;

    if (index && git_index_entrycount(index) > 0)
        return true;
    if (done && git_oid_fromstrn(&last, done, OJB_SHA_DIGITS) == 0)
        remove_strays(worktree, NULL, &last, "");
    return ojb_git_dir_write(worktree->git_dir, "index", NULL, error);
}

/* Git leaves the files of a submodule that the next tree no longer has. */
static bool drop_submodules(const OjbWorktree *worktree, git_index *index, const git_oid *id,
                            GError **error)
{
    g_autoptr(git_tree) tree = NULL;

    if (!ojb_clone_check(worktree->clone, git_tree_lookup(&tree, worktree->clone->repository, id),
                         error))
        return false;
    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);
        g_autoptr(git_tree_entry) next = NULL;

        if (entry->mode != GIT_FILEMODE_COMMIT ||
            (git_tree_entry_bypath(&next, tree, entry->path) == 0 &&
             git_tree_entry_type(next) == GIT_OBJECT_COMMIT))
            continue;
        g_autofree char *path = g_build_filename(worktree->folder, entry->path, NULL);
        if (!ojb_tree_remove(path, error))
            return false;
    }
    return true;
}

bool ojb_worktree_checkout(OjbWorktree *worktree, const git_oid *commit, const git_oid *tree,
                           const char *key, GError **error)
{
    g_autofree char *head = g_strconcat(git_oid_tostr_s(commit), "\n", NULL);
    g_autofree char *done = ojb_git_dir_read(worktree->git_dir, DONE);
    g_autofree char *wanted = describe(worktree, tree, key);
    g_autoptr(git_index) index = read_index(worktree);
    const bool touched = index && !all_untouched(worktree, index);

    if (!make_up_for_index(worktree, index, done, error) ||
        (index && !drop_submodules(worktree, index, tree, error)))
        return false;
    if ((!index || touched || g_strcmp0(done, wanted) != 0) &&
        !move(worktree, tree, touched, error))
        return false;

    g_autofree char *reached = describe(worktree, tree, key);
    return ojb_git_dir_write(worktree->git_dir, "HEAD", head, error) &&
           ojb_git_dir_write(worktree->git_dir, DONE, reached, error);
}
