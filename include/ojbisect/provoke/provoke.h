#pragma once

/*
 * Makes a rare failure frequent. The setting that is chosen goes into result->setting, where the
 * runner finds it, and result->provoking says how it was chosen.
 */

#include "ojbisect/runner/runner.h"

typedef struct {
    /*
     * Its point `at` is the build that fails. The first runs, as reported, go into this question.
     */
    const OjbQuestion *question;
    OjbPoint at;
    bool thorough; /* A person wants the table, so every setting is run, on any failure. */
    /* The question goes on under the chosen setting, and gets that setting's runs. */
    bool searches;
    bool full_length; /* The search will slow the test down, so no run may be cut short. */
    bool dear_check; /* The culprit will need a whole trial as reported, which a setting must repay.
                      */
} OjbProvokeTask;

/* Whether the recipe lets a search choose a setting. */
bool ojb_provoke_is_allowed(const OjbRecipe *recipe);

/* Whether there may be a setting to try, apart from `short`. */
bool ojb_provoke_has_settings(const OjbRecipe *recipe);

/* Spares ojb_provoke() its first runs, if the caller has seen the failure as reported. */
void ojb_provoke_start_from(OjbResult *result, OjbTally reported, double run_seconds);

/* Goes on choosing until that has ended, or the budget has. It saves the session. */
OJB_MUST_CHECK bool ojb_provoke(OjbRunner *runner, const OjbProvokeTask *task, bool *out_of_budget,
                                GError **error);

/* Whether the session has chosen a setting, whose answer must also hold as reported. */
bool ojb_provoke_is_in_force(const OjbSession *session);

typedef struct {
    const char *detail;        /* It must fix what the specifications mean. */
    const OjbRunSpec *with;    /* the culprit */
    const OjbRunSpec *without; /* NULL if one failure with the culprit is enough */
    const OjbRunSpec *bad_end; /* It runs beside them if the first failure takes long. */
    bool alone;                /* No other suspect can make `with` fail. */
    unsigned passes; /* with `alone`: of the builds without the culprit, under the setting */
} OjbCheckTask;

/*
 * Tries the culprit as reported, as search/setting_check.h says. The answer goes into
 * result->provoking->as_reported, which stays unknown if the budget ends.
 */
OJB_MUST_CHECK bool ojb_provoke_check(OjbRunner *runner, const OjbCheckTask *task, GError **error);

/* Sets aside all runs except those that chose the setting, so that a search starts anew. */
OJB_MUST_CHECK bool ojb_set_search_aside(OjbSession *session, GError **error);

/*
 * Gives the chosen setting up, and sets aside what the task's search ran under it. `why` completes
 * "It was dropped because". ojb_provoke() may then choose another.
 */
OJB_MUST_CHECK bool ojb_provoke_drop(OjbRunner *runner, const OjbProvokeTask *task, const char *why,
                                     GError **error);

/*
 * Looks through the earlier sessions for what they know of this test. A new hunt whose bad end is
 * `build` takes their rate and setting as hints. Any session takes the settings `part` and `short`
 * from there if test.use names them. `build` may be NULL. The caller saves the session.
 */
OJB_MUST_CHECK bool ojb_provoke_recall(OjbSession *session, const OjbCandidate *build,
                                       const OjbObserver *observer, GError **error);
