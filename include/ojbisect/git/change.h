#pragma once

/* Putting a change on another commit, and taking it off. */

#include "ojbisect/git/history.h"

/*
 * The difference between two commits. A timeline's step is the change between the heads on its two
 * sides, also where it is a merge or runs backwards. Swap the two to take a change off.
 */
typedef struct {
    const char *from;
    const char *to;
    bool forced; /* the lines in conflict become what `to` has */
} OjbChange;

typedef struct {
    char *commit;    /* the result; NULL after a conflict */
    GStrv conflicts; /* after a conflict: the paths that are in it */
    unsigned failed; /* after a conflict: the index of the change that did not apply */
    bool unchanged;  /* the result has the files of `onto`, and `commit` is `onto` itself */
} OjbApplied;

void ojb_applied_clear(OjbApplied *applied);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbApplied, ojb_applied_clear)

/*
 * Applies the changes to `onto`, one after the other, so list those to take off newest first. A
 * conflict is no error. The result is kept in our clone, and has the same SHA every time. Where it
 * has the files of the last change's `to`, it is that commit, whose build may be at hand.
 */
OJB_MUST_CHECK bool ojb_history_apply(OjbHistory *history, const char *component, const char *onto,
                                      const OjbChange *changes, unsigned count, OjbApplied *applied,
                                      GError **error);
/* The paths that differ between two commits, sorted. A submodule counts as one path. */
GStrv ojb_history_changed_files(OjbHistory *history, const char *component, OjbChange change,
                                GError **error);
