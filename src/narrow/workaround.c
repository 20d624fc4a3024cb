#include "steps.h"

bool ojb_try_workaround(OjbLab *lab, const char *option, const char *flag, bool *avoids)
{
    const OjbSetting setting = {.extra = option,
                                .mode = option ? OJB_MODE_AS_GIVEN : OJB_MODE_NO_AOT};
    /* The test as it was given fails at least as often as with fewer methods. */
    const unsigned runs = MIN(ojb_lab_patience(&lab->whole), ojb_lab_patience(&lab->problem));
    g_auto(OjbSeen) seen = {0};

    *avoids = false;
    if (!ojb_lab_sample(lab, option ? "workaround" : "aot", &setting, runs, &seen)) {
        /* A VM that does not know the option cannot be helped by it. */
        if (lab->rejected)
            g_clear_error(&lab->error);
        const bool goes_on = lab->rejected;
        lab->rejected = false;
        return goes_on;
    }
    *avoids = seen.cleared;
    if (*avoids)
        ojb_lab_set(lab, "workaround", ojb_json_text(flag));
    return true;
}
