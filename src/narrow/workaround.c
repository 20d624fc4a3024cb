#include "steps.h"

bool ojb_try_workaround(OjbJitSearch *jit, const OjbJitOptions *setting, const char *flag,
                        OjbEffect *effect)
{
    /* The test as it was given fails at least as often as with fewer methods. */
    const unsigned runs = MIN(ojb_jit_patience(&jit->whole), ojb_jit_patience(&jit->problem));
    g_auto(OjbJitSample) seen = {0};

    /* A VM that does not know the option cannot be helped by it. */
    if (!ojb_jit_sample(jit, setting->extra ? "workaround" : "aot", setting, runs, &seen) &&
        !ojb_jit_forgive(jit))
        return false;
    *effect = seen.cleared ? OJB_EFFECT_AVOIDS : seen.failed ? OJB_EFFECT_NONE : OJB_EFFECT_UNKNOWN;
    if (seen.cleared && flag)
        ojb_member_set_text(&jit->finding->workaround, flag);
    return true;
}
