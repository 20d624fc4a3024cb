#pragma once

/* The history as the rest of this module sees it. */

#include "clone.h"
#include "ojbisect/git/change.h"

struct OjbHistory {
    const OjbRecipe *recipe;
    const OjbObserver *observer;
    char *folder;
    GHashTable *clones; /* location to OjbClone */
    GHashTable *said;   /* the warnings that were given */
};

/* A component with its clone. Both are lent. */
typedef struct {
    const OjbComponent *component;
    OjbClone *clone;
} OjbRepository;

OjbClone *ojb_history_clone(OjbHistory *history, const char *location, GError **error);
OJB_MUST_CHECK bool ojb_repository_open(OjbHistory *history, const char *component,
                                        OjbRepository *repository, GError **error);
git_commit *ojb_repository_commit(const OjbRepository *repository, const char *revision,
                                  GError **error);
/* The same, and keeps the commit for as long as the clone lives. */
git_commit *ojb_repository_pin(const OjbRepository *repository, const char *revision,
                               GError **error);
/* The files that a change touches. */
git_diff *ojb_change_diff(OjbHistory *history, const char *component, OjbChange change,
                          GError **error);
/* All components in the recipe's order: the pins, which are full SHAs, and the rest at `date`. */
OjbCandidate *ojb_history_fill(OjbHistory *history, const OjbCandidate *pins, gint64 date,
                               GError **error);
