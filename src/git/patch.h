#pragma once

/* A component's patches, applied to trees: the files of a checkout never see a half-way state. */

#include "clone.h"

typedef struct {
    const char *path;
    char *text;
    char *conflict; /* why it did not apply, or NULL */
} OjbPatch;

/* The files as OjbPatch, which borrow the paths. One that cannot be read is a usage error. */
GPtrArray *ojb_patches_read(const char *const *paths, GError **error);
/*
 * Turns *tree, which is the commit's, into the patched tree, in the repository and scratch index
 * that `git` names. A patch that is already there is skipped. So is one that does not apply, which
 * gets its `conflict`.
 */
OJB_MUST_CHECK bool ojb_patches_apply(const GPtrArray *patches, const git_commit *commit,
                                      const OjbGit *git, git_oid *tree, GError **error);
