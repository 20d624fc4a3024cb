#pragma once

/*
 * A copy of a running test job's console. It shows a test that hangs, and it keeps the finished
 * iterations of a build that Jenkins discards before we have fetched them.
 */

#include "ojbisect/net/jenkins.h"

typedef struct OjbConsoleWatch OjbConsoleWatch;

/* The copy at `path` starts empty. */
OjbConsoleWatch *ojb_console_watch_new(const char *path);
void ojb_console_watch_free(OjbConsoleWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbConsoleWatch, ojb_console_watch_free)

/* Adds what the build has printed since the last call. */
OJB_MUST_CHECK bool ojb_console_watch_update(OjbConsoleWatch *watch, OjbJenkins *jenkins,
                                             const char *build_url, GError **error);
/* How long the current test had been seen running at the last update; 0 between tests. */
double ojb_console_watch_test_seconds(const OjbConsoleWatch *watch);
/* Whether the copy holds the start of a test. */
bool ojb_console_watch_has_test(const OjbConsoleWatch *watch);
