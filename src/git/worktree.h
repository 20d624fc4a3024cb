#pragma once

/* One component's folder in a workspace: a repository that borrows our clone's objects. */

#include "clone.h"

typedef struct {
    OjbClone *clone;
    char *folder;
    char *git_dir;
} OjbWorktree;

/* Creates it, or repairs what a killed checkout or a build did to it. */
OjbWorktree *ojb_worktree_open(OjbClone *clone, const char *folder, GError **error);
void ojb_worktree_free(OjbWorktree *worktree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbWorktree, ojb_worktree_free)

OjbGit ojb_worktree_git(const OjbWorktree *worktree);
/* Brings the files to `tree` and HEAD to `commit`. */
OJB_MUST_CHECK bool ojb_worktree_checkout(OjbWorktree *worktree, const git_oid *commit,
                                          const git_oid *tree, GError **error);
