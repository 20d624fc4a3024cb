#pragma once

/*
 * Our bare clone of one repository. That of a local repository holds only the commits that we
 * make: it borrows the user's objects, and revisions are read in the user's repository.
 */

#include "git.h"
#include "ojbisect/git/history.h"

typedef struct {
    char *location; /* a URL or an absolute path */
    char *label;    /* the same without credentials, for messages */
    char *git_dir;
    char *source;   /* the user's git folder; NULL for a URL */
    char *upstream; /* the URL that it came from, or NULL */
    char *remote;   /* the same with its credentials, or else the location */
    char *lfs_url;  /* the lfs.url of the user's repository, or NULL */
    char *tags;     /* as in packed-refs; NULL until they are needed */
    char *promisor; /* where a partial clone gets what it lacks; NULL for a whole one */
    git_repository *repository;
    const OjbObserver *observer;
    bool fetched;        /* or tried to */
    GError *fetch_error; /* why the clone may be out of date */
    bool warned;         /* of that */
} OjbClone;

OjbClone *ojb_clone_open(const char *folder, const char *location, const OjbObserver *observer,
                         GError **error);
void ojb_clone_free(OjbClone *clone);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbClone, ojb_clone_free)

/* Fetches, the first time. A remote that fails is no error yet: it sets `fetch_error`. */
OJB_MUST_CHECK bool ojb_clone_refresh(OjbClone *clone, GError **error);
/* After a failed fetch, warns if what we have is `enough`, and fails if it is not. */
OJB_MUST_CHECK bool ojb_clone_accept_stale(OjbClone *clone, bool enough, GError **error);
/* Makes sure that it has a commit, which no branch or tag need reach. */
OJB_MUST_CHECK bool ojb_clone_obtain(OjbClone *clone, const char *sha, GError **error);
/* Its tags, in the form of a packed-refs file. The text is lent. */
const char *ojb_clone_tags(OjbClone *clone, GError **error);
/* Protects a commit and its ancestors from gc. */
OJB_MUST_CHECK bool ojb_clone_keep(OjbClone *clone, const git_oid *commit, GError **error);
/* For running git where the branches and tags are. */
OjbGit ojb_clone_refs(const OjbClone *clone);
/* The list of commits whose parents are cut off, or NULL if the history is whole. */
char *ojb_clone_shallow(const OjbClone *clone);
/* Turns a libgit2 result below 0 into an error, which names a shallow or partial clone. */
OJB_MUST_CHECK bool ojb_clone_check(const OjbClone *clone, int code, GError **error);

/* Fills in `source`, `upstream`, `remote`, `lfs_url` and `promisor` from the local repository at
 * `location`. */
OJB_MUST_CHECK bool ojb_clone_inspect(OjbClone *clone, GError **error);

/* The commit that a revision names; `component` is for messages. Heed `fetch_error` afterwards. */
git_commit *ojb_clone_find(OjbClone *clone, const char *component, const char *revision,
                           GError **error);
/* The same, but after a failed fetch only a SHA will do, as a name may have moved. */
git_commit *ojb_clone_commit(OjbClone *clone, const char *component, const char *revision,
                             GError **error);
/* NULL, and no error, if the commit has no such file. */
char *ojb_clone_read_file(const OjbClone *clone, const git_commit *commit, const char *path,
                          GError **error);
/* The files that differ, among those that the pathspecs match; NULL matches all. */
git_diff *ojb_clone_diff(const OjbClone *clone, const git_commit *from, const git_commit *to,
                         GStrv pathspecs, GError **error);
