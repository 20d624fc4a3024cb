#pragma once

/* The steps of the search, in their order. Each narrows jit->setting and adds to the finding. */

#include "jit_search.h"

#include "ojbisect/narrow/trace.h"

/* Makes the test fail, lists what was compiled, and settles whether AOT code matters. */
OJB_MUST_CHECK bool ojb_jit_reproduce(OjbJitSearch *jit, const char *hint, unsigned *likely);
/* Goes on without the timing that the failing run's log shows, if the failure stays. */
OJB_MUST_CHECK bool ojb_fix_timing(OjbJitSearch *jit);
/* The first `likely` methods were named by the user or the failure. */
OJB_MUST_CHECK bool ojb_find_methods(OjbJitSearch *jit, unsigned likely);
/* Ends a search whose test fails under `nothing`, which compiles no method. Returns false. */
bool ojb_end_without_methods(OjbJitSearch *jit, OjbJitOptions nothing);
/* Puts jit->culprits into the finding. */
void ojb_publish_methods(OjbJitSearch *jit);
/* The level, the pass, the transformation and the logs. It takes the next three steps. */
OJB_MUST_CHECK bool ojb_find_pass(OjbJitSearch *jit);
/* Makes that method the focus, at the level at which it fails. */
OJB_MUST_CHECK bool ojb_find_level(OjbJitSearch *jit, const char *key);
/*
 * Runs until the focus is traced, whatever the outcome. The compilation is one of the same kind and
 * level as `like`, unless that is NULL. *trace is NULL if there never is one.
 */
OJB_MUST_CHECK bool ojb_take_trace(OjbJitSearch *jit, const char *step, OjbJitOptions setting,
                                   const OjbTrace *like, OjbJitSample *seen, OjbTrace **trace);
/* Traces the compilation with and without the last step that jit->setting allows. */
OJB_MUST_CHECK bool ojb_collect_logs(OjbJitSearch *jit);

typedef enum {
    OJB_EFFECT_UNKNOWN, /* the VM refused the option, or the test failed in another way */
    OJB_EFFECT_NONE,
    OJB_EFFECT_AVOIDS,
} OjbEffect;

/*
 * Runs a setting that compiles all methods. If it avoids the failure, `flag` is the workaround.
 * Where the search has fixed the timing, it must avoid it then too, with `strict`, if given, as
 * `extra`.
 */
OJB_MUST_CHECK bool ojb_try_workaround(OjbJitSearch *jit, const OjbJitOptions *setting,
                                       const char *strict, const char *flag, OjbEffect *effect);
/* Keeps a copy of a file as the good or the bad log, and compares the two once both exist. */
OJB_MUST_CHECK bool ojb_keep_log(OjbJitSearch *jit, bool good, const char *path);
/* Writes the command that runs the test under jit->setting. */
OJB_MUST_CHECK bool ojb_write_reproducer(OjbJitSearch *jit);

/* In place of all these: runs a JDK that has the debug agent until that reports. */
OJB_MUST_CHECK bool ojb_run_agent(OjbJitSearch *jit);
