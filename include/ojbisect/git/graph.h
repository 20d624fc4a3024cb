#pragma once

/*
 * The commits of one component, or of a submodule in it, for searches below the timeline. All
 * commits are full SHAs. Those made here stay in our clone, and have the same SHAs every time.
 */

#include "ojbisect/git/change.h"

typedef struct OjbGraph OjbGraph;

/* The history must outlive it. */
OjbGraph *ojb_graph_open(OjbHistory *history, const char *component, GError **error);
void ojb_graph_free(OjbGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbGraph, ojb_graph_free)

typedef struct {
    char *sha;
    GStrv parents;
    char *subject;
    unsigned pull_request; /* or 0 */
} OjbCommit;

void ojb_commit_free(OjbCommit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbCommit, ojb_commit_free)

OjbCommit *ojb_graph_commit(const OjbGraph *graph, const char *sha, GError **error);
/*
 * The OjbCommit from `tip` down its first parents that none of the `known` contains, oldest first.
 */
GPtrArray *ojb_graph_line(const OjbGraph *graph, const char *tip, const char *const *known,
                          GError **error);
/* Both are false for a commit that is not there. A commit contains itself. */
bool ojb_graph_contains(const OjbGraph *graph, const char *commit, const char *ancestor);
bool ojb_graph_same_files(const OjbGraph *graph, const char *one, const char *other);
/* Whether it is in the history, and so not one that we made. */
bool ojb_graph_is_original(const OjbGraph *graph, const char *commit);
/* Whether the change touches one of the paths, or that cannot be told. */
bool ojb_graph_touches(const OjbGraph *graph, OjbChange change, GStrv pathspecs);

typedef enum {
    OJB_CONFLICT_FAILS, /* no commit is made */
    OJB_CONFLICT_KEEPS, /* the lines in conflict stay as they are in `onto` */
    OJB_CONFLICT_TAKES, /* they become what the change or the merged commit has */
} OjbOnConflict;

/* Both leave *made NULL after a conflict that they do not settle, which is no error. */
OJB_MUST_CHECK bool ojb_graph_merge(const OjbGraph *graph, const char *onto, const char *commit,
                                    OjbOnConflict rule, char **made, GError **error);
OJB_MUST_CHECK bool ojb_graph_apply(const OjbGraph *graph, const char *onto, OjbChange change,
                                    OjbOnConflict rule, char **made, GError **error);

/* A submodule that has another pin after a change than before it. */
typedef struct {
    char *path;
    char *from;
    char *to;
} OjbPinMove;

/* The change's OjbPinMove, but for the submodules that no workspace gets. */
GPtrArray *ojb_graph_pin_moves(const OjbGraph *graph, OjbChange change, GError **error);
/* `onto` with that submodule pinned to `pin`. */
char *ojb_graph_repin(const OjbGraph *graph, const char *onto, const char *path, const char *pin,
                      GError **error);
/*
 * The graph of a moved submodule, whose commits are tested as part of `onto`. It borrows `outer`.
 */
OjbGraph *ojb_graph_enter(const OjbGraph *outer, const char *onto, const OjbPinMove *move,
                          GError **error);
/* The submodule's place in the component, or NULL for the component's own graph. */
const char *ojb_graph_submodule(const OjbGraph *graph);
/* The commit of the component that checks `commit` out. */
char *ojb_graph_lift(const OjbGraph *graph, const char *commit, GError **error);
