#pragma once

/* Which commit contains which. Dates never decide, so clocks that ran backwards do no harm. */

#include "clone.h"

/* An empty list that owns its git_commit. */
GPtrArray *ojb_commits_new(void);
/* Another reference to it. */
git_commit *ojb_commit_ref(git_commit *commit);
/* Whether `ancestor` is the commit itself or one of its ancestors. */
bool ojb_commit_contains(const git_commit *commit, const git_commit *ancestor);
/* Whether one of the commits contains `ancestor`. */
bool ojb_commits_contain(const GPtrArray *commits, const git_commit *ancestor);

/* The tip and its first parents, newest first, as far as none of the `known` contains them. */
GPtrArray *ojb_ancestry_line(const OjbClone *clone, git_commit *tip, const GPtrArray *known,
                             GError **error);
/*
 * A path from `tip`, which must contain one of the `good`, down to a commit that one of them
 * contains. Every commit on it contains a good one, and it keeps to first parents where they do.
 */
GPtrArray *ojb_ancestry_path(const OjbClone *clone, git_commit *tip, const GPtrArray *good,
                             GError **error);
/* Whether it contains one of the commits. */
bool ojb_commit_contains_any(const git_commit *commit, const GPtrArray *ancestors);
