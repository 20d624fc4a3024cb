#pragma once

/* What the console of a finished build shows, besides its tests. */

#include "ojbisect/verdict/banner.h"
#include "ojbisect/verdict/tkg_sources.h"

typedef struct {
    bool is_pipeline;
    char *stage;         /* the last one that ran, or NULL */
    OjbBanners built;    /* what the JDK printed in the stage "Java Version" of a build job */
    OjbBanners tested;   /* what it printed before the first test of a test job */
    OjbTkgSources tests; /* the commits of the tests */
    /* The rest is private. */
    char *stage_before;
    bool in_tests;
} OjbJenkinsConsole;

/* `console` starts zeroed. */
OJB_MUST_CHECK bool ojb_jenkins_console_read(const char *path, OjbJenkinsConsole *console,
                                             GError **error);
void ojb_jenkins_console_clear(OjbJenkinsConsole *console);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbJenkinsConsole, ojb_jenkins_console_clear)

/*
 * Cuts a test job's console off where a person or a time limit first interrupted its tests. The
 * Grinder survives that, and would report the test that was killed as a failure.
 */
OJB_MUST_CHECK bool ojb_jenkins_console_cut(const char *path, bool *was_cut, GError **error);
