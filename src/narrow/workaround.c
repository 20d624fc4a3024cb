#include "steps.h"

bool ojb_try_workaround(OjbLab *lab, const OjbSetting *setting, const char *flag, OjbEffect *effect)
{
    /* The test as it was given fails at least as often as with fewer methods. */
    const unsigned runs = MIN(ojb_lab_patience(&lab->whole), ojb_lab_patience(&lab->problem));
    g_auto(OjbSeen) seen = {0};

    /* A VM that does not know the option cannot be helped by it. */
    if (!ojb_lab_sample(lab, setting->extra ? "workaround" : "aot", setting, runs, &seen) &&
        !ojb_lab_forgive(lab))
        return false;
    *effect = seen.cleared ? OJB_EFFECT_AVOIDS : seen.failed ? OJB_EFFECT_NONE : OJB_EFFECT_UNKNOWN;
    if (seen.cleared && flag)
        ojb_lab_set(lab, "workaround", ojb_json_text(flag));
    return true;
}
