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
    char *jvm_options;   /* those that TKG gave the first test, or NULL if it does not say */
    double test_seconds; /* by TKG's own clock; 0 if it prints none */
    double test_start;   /* the Unix time of a last test that did not finish, or 0 */
    /* The rest is private. */
    char *stage_before;
    bool in_tests;
} OjbJenkinsConsole;

/* `console` starts zeroed. */
OJB_MUST_CHECK bool ojb_jenkins_console_read(const char *path, OjbJenkinsConsole *console,
                                             GError **error);
void ojb_jenkins_console_clear(OjbJenkinsConsole *console);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbJenkinsConsole, ojb_jenkins_console_clear)

typedef enum {
    OJB_CUT_NOWHERE,
    OJB_CUT_AT_ABORT,
    OJB_CUT_AT_TIME_LIMIT,
} OjbConsoleCut;

/*
 * Cuts a test job's console off where a person or a time limit first interrupted its tests. The
 * Grinder survives that, and would report the test that was killed as a failure.
 */
OJB_MUST_CHECK bool ojb_jenkins_console_cut(const char *path, OjbConsoleCut *cut, GError **error);
