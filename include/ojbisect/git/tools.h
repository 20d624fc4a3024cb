#pragma once

/* What the git program does for us outside our own clones. */

#include "ojbisect/base/error.h"

/* What `git --version` prints. */
char *ojb_git_version(GError **error);
/* Whether the user's clone in `folder` lacks the older part of its history. */
OJB_MUST_CHECK bool ojb_git_is_shallow(const char *folder, bool *shallow, GError **error);
/*
 * The commit of a branch or tag at a URL, or "" if it has none of that name. This fetches nothing,
 * and waits for half a minute at most.
 */
char *ojb_git_ask_remote(const char *url, const char *ref, GError **error);
/* The unified diff between two text files in a folder. It is empty if they are equal. */
char *ojb_git_diff_files(const char *folder, const char *before, const char *after, GError **error);
/* The top of the checkout that holds a folder, without symbolic links. Else it is a usage error. */
char *ojb_git_top(const char *folder, GError **error);
/* Whether the checkout or one of its submodules tracks that file. */
bool ojb_git_tracks(const char *top, const char *path);
/* The full SHA that a revision has in the checkout at `folder`. */
char *ojb_git_resolve(const char *folder, const char *revision, GError **error);
