#pragma once

#include "suite.h"

#include "ojbisect/git/timeline.h"

void add_change_tests(TCase *tests);
void add_clone_tests(TCase *tests);
void add_property_tests(TCase *tests);
void add_replay_tests(TCase *tests);
void add_timeline_tests(TCase *tests);
void add_workspace_tests(TCase *tests);

/*
 * Runs a script that must succeed, and gives its output without outer blanks. Besides git it has:
 *   repo NAME                       makes a repository and enters it
 *   change HOUR TAG [FILE=TEXT...]  commits the files, or one named TAG, and tags the commit
 *   merge HOUR TAG BRANCH           merges the branch as pull request HOUR, and tags the merge
 * This and all other texts and objects below last until the test ends.
 */
G_GNUC_PRINTF(1, 2) const char *sh(const char *format, ...);
const char *sha(const char *repo, const char *revision);
/* Has `thing`, which it returns, freed when the test ends. */
void *keep(void *thing, GDestroyNotify destroy);

/* A history of the components in that YAML map, whose clones are in "repositories". */
OjbHistory *history_of(const char *components);
/* What the histories have said so far. */
const char *notes(void);

/* `ranges` reads "NAME=RANGE NAME=RANGE". */
OjbTimeline *try_timeline(OjbHistory *history, const char *ranges, bool find_fix, GError **error);
OjbTimeline *timeline_of(OjbHistory *history, const char *ranges, bool find_fix);
/* The subjects in the merged order, with "-" before those that are taken away. */
const char *story(const OjbTimeline *timeline);
/* The message of the usage error that the ranges give. */
const char *refusal(OjbHistory *history, const char *ranges);
