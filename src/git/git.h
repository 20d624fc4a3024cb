#pragma once

/* The two ways to use git: the program, and libgit2. */

#include "ojbisect/base/process.h"
#include "ojbisect/base/sha.h"

#include <git2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_signature, git_signature_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

typedef struct {
    const char *git_dir; /* NULL: found from `cwd`, as it is for the user */
    const char *cwd;
    const char *index; /* this and `objects`: NULL for the repository's own */
    const char *objects;
    const char *input;
    const char *seconds; /* after which it is ended; NULL for no limit */
    bool remote;         /* it may fetch */
    bool user_settings;  /* for credentials, proxies and safe.directory; never for hooks */
} OjbGit;

/* As ojb_process_run() and ojb_process_check(). `args` starts with the subcommand. */
OJB_MUST_CHECK bool ojb_git_run(const OjbGit *git, const char *const *args,
                                OjbProcessResult *result, GError **error);
OJB_MUST_CHECK bool ojb_git_check(const OjbGit *git, const char *const *args, char **out,
                                  GError **error);
/* Git's standard error as one line, without the credentials of any URL. */
char *ojb_git_complaint(const OjbProcessResult *result);

/* Makes or mends a repository. It borrows from the object folders in the lines of `lender`. */
OJB_MUST_CHECK bool ojb_git_dir_make(const char *git_dir, const char *config, const char *lender,
                                     GError **error);
/* The text of a file in a repository's folder, or NULL. */
char *ojb_git_dir_read(const char *git_dir, const char *name);
/* Writes it only if it differs. NULL removes it. */
OJB_MUST_CHECK bool ojb_git_dir_write(const char *git_dir, const char *name, const char *text,
                                      GError **error);

/* Starts libgit2 once, so that it ignores the user's settings. */
void ojb_libgit_start(void);
/* The last error message of libgit2. */
const char *ojb_libgit_message(void);

char *ojb_sha_text(const git_oid *id);
char *ojb_commit_subject(git_commit *commit);
