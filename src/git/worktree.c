#include "worktree.h"

#include "ojbisect/base/files.h"

#include <sys/stat.h>
#include <unistd.h>

/* Our files in the git folder. */
#define DONE "ojbisect-done"       /* starts with the tree of the last checkout */
#define PENDING "ojbisect-pending" /* the tree of a checkout that has begun and not ended */

static void append_value(GString *config, const char *start, const char *value)
{
    g_autoptr(GString) quoted = g_string_new(value);

    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_string_replace(quoted, "\n", "\\n", 0);
    g_string_append_printf(config, "%s = \"%s\"\n", start, quoted->str);
}

/* A checkout writes pointers, which lfs.c then replaces. All workspaces share the downloads. */
static void append_lfs(GString *config, const OjbClone *clone)
{
    g_autofree char *program = g_find_program_in_path("git-lfs");
    g_autofree char *storage = g_build_filename(clone->git_dir, "lfs", NULL);

    if (!program)
        return;
    g_string_append(config, "[filter \"lfs\"]\nclean = git-lfs clean -- %f\n"
                            "smudge = git-lfs smudge --skip -- %f\n"
                            "process = git-lfs filter-process --skip\nrequired = true\n");
    append_value(config, "[lfs]\nrepositoryformatversion = 0\nstorage", storage);
}

/* These outrank the user's settings, also for the git commands of a build. */
static char *make_config(const OjbClone *clone)
{
    GString *config = g_string_new("[core]\nrepositoryformatversion = 0\nbare = false\n"
                                   "fileMode = true\nsymlinks = true\nautocrlf = false\neol = lf\n"
                                   "sparseCheckout = false\nsplitIndex = false\n"
                                   "ignoreStat = false\n[index]\nskipHash = false\n"
                                   "[gc]\nauto = 0\n[maintenance]\nauto = false\n");

    append_lfs(config, clone);
    append_value(config, "[remote \"origin\"]\nurl", clone->label);
    if (clone->promisor) {
        append_value(config, "[remote \"promisor\"]\nurl", clone->promisor);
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

/* Git LFS looks beside each of these folders for files, so the user's is named as well. */
static char *lenders_of(const OjbClone *clone)
{
    return clone->source
               ? g_strconcat(clone->git_dir, "/objects\n", clone->source, "/objects", NULL)
               : g_build_filename(clone->git_dir, "objects", NULL);
}

static bool lay_out(const OjbWorktree *worktree, GError **error)
{
    const char *git_dir = worktree->git_dir;
    g_autofree char *lenders = lenders_of(worktree->clone);
    g_autofree char *config = make_config(worktree->clone);
    g_autofree char *shallow = ojb_clone_shallow(worktree->clone);
    g_autofree char *head = ojb_git_dir_read(git_dir, "HEAD");
    const char *tags = ojb_clone_tags(worktree->clone, error);

    if (!tags || !ojb_git_dir_make(git_dir, config, lenders, error))
        return false;
    if (!(head && *head) && !ojb_git_dir_write(git_dir, "HEAD", "ref: refs/heads/none\n", error))
        return false;
    return ojb_git_dir_write(git_dir, "shallow", shallow, error) &&
           ojb_git_dir_write(git_dir, "packed-refs", tags, error);
}

OjbWorktree *ojb_worktree_open(OjbClone *clone, const char *folder, GError **error)
{
    g_autoptr(OjbWorktree) worktree = g_new0(OjbWorktree, 1);

    worktree->clone = clone;
    worktree->folder = g_canonicalize_filename(folder, NULL);
    worktree->git_dir = g_build_filename(worktree->folder, ".git", NULL);
    return lay_out(worktree, error) && undo_pending(worktree, error) ? g_steal_pointer(&worktree)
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

static bool move(const OjbWorktree *worktree, const git_oid *tree, GError **error)
{
    const OjbGit git = ojb_worktree_git(worktree);
    g_autofree char *sha = ojb_sha_text(tree);
    g_auto(OjbProcessResult) ignored = {0};

    if (!ojb_git_dir_write(worktree->git_dir, PENDING, sha, error))
        return false;
    /* Without a refresh, git would rewrite the files that a build only touched. */
    if (!ojb_git_run(&git, OJB_ARGV("update-index", "-q", "--refresh"), &ignored, error))
        return false;
    if (!ojb_git_check(&git, OJB_ARGV("read-tree", "--reset", "-u", "--no-recurse-submodules", sha),
                       NULL, error))
        return false;
    return ojb_git_dir_write(worktree->git_dir, DONE, sha, error) &&
           ojb_git_dir_write(worktree->git_dir, PENDING, NULL, error);
}

/*
 * Git removes only files that its index lists, so if the index is lost, we remove the last tree's
 * files.
 */
static bool make_up_for_index(const OjbWorktree *worktree, git_index *index, GError **error)
{
    g_autofree char *done = ojb_git_dir_read(worktree->git_dir, DONE);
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
                           GError **error)
{
    g_autofree char *head = g_strconcat(git_oid_tostr_s(commit), "\n", NULL);
    g_autoptr(git_index) index = read_index(worktree);

    if (!make_up_for_index(worktree, index, error))
        return false;
    if (index && !drop_submodules(worktree, index, tree, error))
        return false;
    return move(worktree, tree, error) && ojb_git_dir_write(worktree->git_dir, "HEAD", head, error);
}
