#pragma once

/* Our own clones of the recipe's repositories. The user's are only ever read. */

#include "ojbisect/base/candidate.h"
#include "ojbisect/base/observer.h"
#include "ojbisect/recipe/recipe.h"

typedef struct OjbHistory OjbHistory;

/*
 * Clones live in the state folder, which several processes may share. A component is cloned when it
 * is first needed, and fetched once, when a revision that is not a known full SHA is resolved. The
 * recipe and the observer must outlive the history.
 */
OjbHistory *ojb_history_open(const OjbRecipe *recipe, const char *state,
                             const OjbObserver *observer);
/* The same, with the clones directly in `folder`. */
OjbHistory *ojb_history_new(const OjbRecipe *recipe, const char *folder,
                            const OjbObserver *observer);
void ojb_history_free(OjbHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbHistory, ojb_history_free)

/* The full SHA of a short SHA, tag or branch. An unknown or ambiguous one is a usage error. */
char *ojb_history_resolve(OjbHistory *history, const char *component, const char *revision,
                          GError **error);
/*
 * Whether `a` is a proper ancestor of `b`, or with `by_date`, was committed before a `b` it lacks.
 */
OJB_MUST_CHECK bool ojb_history_precedes(OjbHistory *history, const char *component, const char *a,
                                         const char *b, bool by_date, bool *precedes,
                                         GError **error);
/* Resolves the pins, and holds each other component as its `ref` was at the newest pin's date. */
OjbCandidate *ojb_history_complete(OjbHistory *history, const OjbCandidate *pins, GError **error);
/* Whether a branch or tag of the repository reaches the commit. Pull request refs do not count. */
OJB_MUST_CHECK bool ojb_history_is_published(OjbHistory *history, const char *component,
                                             const char *commit, bool *published, GError **error);
/* A file's text at a commit; NULL, and no error, if it is not there. */
char *ojb_history_read_file(OjbHistory *history, const char *component, const char *commit,
                            const char *path, GError **error);

/* Reverts `commit`, against its first parent, on `onto`. *reverted is NULL after a conflict. */
OJB_MUST_CHECK bool ojb_history_revert(OjbHistory *history, const char *component,
                                       const char *commit, const char *onto, char **reverted,
                                       GError **error);
