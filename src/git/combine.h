#pragma once

/* The commits that we make. They stay in our clone, and have the same SHAs every time. */

#include "clone.h"
#include "ojbisect/git/graph.h"

typedef struct {
    git_commit *commit; /* NULL after a conflict that was not to be settled */
    GStrv conflicts;    /* the paths that were in conflict, if there is no commit */
} OjbCombined;

void ojb_combined_clear(OjbCombined *combined);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbCombined, ojb_combined_clear)

/*
 * `onto` with the difference between `from` and `to`. It is `onto` or `to` if it has their files.
 */
OJB_MUST_CHECK bool ojb_combine_apply(OjbClone *clone, git_commit *onto, git_commit *from,
                                      git_commit *to, OjbOnConflict rule, OjbCombined *combined,
                                      GError **error);
/* The merge of `commit` into `onto`. It is `commit` itself if that contains `onto`. */
OJB_MUST_CHECK bool ojb_combine_merge(OjbClone *clone, git_commit *onto, git_commit *commit,
                                      OjbOnConflict rule, OjbCombined *combined, GError **error);
/* A commit of that tree. `second` is its second parent, or NULL. */
git_commit *ojb_combine_commit(OjbClone *clone, const git_oid *tree, const char *message,
                               git_commit *first, git_commit *second, GError **error);
/* Whether it is a commit that we made. */
bool ojb_combine_made(const git_commit *commit);
