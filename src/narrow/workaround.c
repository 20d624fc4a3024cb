/* Whether an option avoids the failure. */

#include "steps.h"

static bool try_setting(OjbJitSearch *jit, const OjbJitOptions *setting, OjbEffect *effect)
{
    g_auto(OjbJitSample) seen = {0};
    const bool ran = ojb_jit_sample(jit, setting->extra ? "workaround" : "aot", setting,
                                    ojb_jit_patience_with_all(jit), &seen);

    *effect = seen.cleared ? OJB_EFFECT_AVOIDS : seen.failed ? OJB_EFFECT_NONE : OJB_EFFECT_UNKNOWN;
    /* A VM that does not know the option cannot be helped by it. */
    return ran || ojb_jit_forgive(jit);
}

bool ojb_try_workaround(OjbJitSearch *jit, const OjbJitOptions *setting, const char *strict,
                        const char *flag, OjbEffect *effect)
{
    OjbJitOptions fixed = *setting;

    /* The test as it was given may fail too seldom for a few passes to prove anything. */
    fixed.sync = jit->setting.sync;
    fixed.levels = jit->setting.levels;
    fixed.extra = strict ? strict : setting->extra;
    *effect = OJB_EFFECT_AVOIDS;
    if ((fixed.sync || fixed.levels) && !try_setting(jit, &fixed, effect))
        return false;
    if (*effect == OJB_EFFECT_AVOIDS && !try_setting(jit, setting, effect))
        return false;
    if (*effect == OJB_EFFECT_AVOIDS && flag)
        ojb_member_set_text(&jit->finding->workaround, flag);
    return true;
}
