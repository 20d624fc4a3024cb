#pragma once

/* The steps of the search, in their order. Each narrows lab->setting and adds to the finding. */

#include "lab.h"

/* Makes the test fail, lists what was compiled, and settles whether AOT code matters. */
OJB_MUST_CHECK bool ojb_survey(OjbLab *lab, const char *hint, unsigned *likely);
/* The first `likely` methods were named by the user or the failure. */
OJB_MUST_CHECK bool ojb_find_methods(OjbLab *lab, unsigned likely);
/* Puts lab->culprits into the finding. */
void ojb_publish_methods(OjbLab *lab);
/* The level, the pass, the transformation and the logs. */
OJB_MUST_CHECK bool ojb_find_pass(OjbLab *lab);

typedef enum {
    OJB_EFFECT_UNKNOWN, /* the VM refused the option, or the test failed in another way */
    OJB_EFFECT_NONE,
    OJB_EFFECT_AVOIDS,
} OjbEffect;

/* Runs a setting that compiles all methods. If it avoids the failure, `flag` is the workaround. */
OJB_MUST_CHECK bool ojb_try_workaround(OjbLab *lab, const OjbSetting *setting, const char *flag,
                                       OjbEffect *effect);
/* Copies a file to where "good_log" or "bad_log" says, and compares the two once both exist. */
OJB_MUST_CHECK bool ojb_keep_log(OjbLab *lab, const char *member, const char *path);
/* Writes the command that runs the test under lab->setting. */
OJB_MUST_CHECK bool ojb_write_reproducer(OjbLab *lab);

/* In place of all these: runs a JDK that has the debug agent until that reports. */
OJB_MUST_CHECK bool ojb_run_agent(OjbLab *lab);
