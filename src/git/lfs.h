#pragma once

/* Files that a repository keeps in Git LFS, and of which a checkout has only pointers. */

#include "worktree.h"

/*
 * Replaces the pointers in a worktree by their files, or fails. `prefix` is its place in the
 * component, which is "" unless it is a submodule.
 */
OJB_MUST_CHECK bool ojb_lfs_bring(const OjbWorktree *worktree, const OjbComponent *component,
                                  const char *prefix, GError **error);
