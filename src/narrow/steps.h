#pragma once

/* The steps of the search, in their order. Each narrows JIT search->setting and adds to the
 * finding. */

#include "jit_search.h"

/* Makes the test fail, lists what was compiled, and settles whether AOT code matters. */
OJB_MUST_CHECK bool ojb_jit_reproduce(OjbJitSearch *jit, const char *hint, unsigned *likely);
/* The first `likely` methods were named by the user or the failure. */
OJB_MUST_CHECK bool ojb_find_methods(OjbJitSearch *jit, unsigned likely);
/* Puts JIT search->culprits into the finding. */
void ojb_publish_methods(OjbJitSearch *jit);
/* The level, the pass, the transformation and the logs. */
OJB_MUST_CHECK bool ojb_find_pass(OjbJitSearch *jit);

typedef enum {
    OJB_EFFECT_UNKNOWN, /* the VM refused the option, or the test failed in another way */
    OJB_EFFECT_NONE,
    OJB_EFFECT_AVOIDS,
} OjbEffect;

/* Runs a setting that compiles all methods. If it avoids the failure, `flag` is the workaround. */
OJB_MUST_CHECK bool ojb_try_workaround(OjbJitSearch *jit, const OjbJitOptions *setting,
                                       const char *flag, OjbEffect *effect);
/* Keeps a copy of a file as the good or the bad log, and compares the two once both exist. */
OJB_MUST_CHECK bool ojb_keep_log(OjbJitSearch *jit, bool good, const char *path);
/* Writes the command that runs the test under JIT search->setting. */
OJB_MUST_CHECK bool ojb_write_reproducer(OjbJitSearch *jit);

/* In place of all these: runs a JDK that has the debug agent until that reports. */
OJB_MUST_CHECK bool ojb_run_agent(OjbJitSearch *jit);
