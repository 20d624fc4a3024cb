/* At which level does the method fail, and how can it be given options of its own? */

#include "steps.h"

typedef struct {
    const char *key;
    OjbLevel order[OJB_LEVEL_SCORCHING]; /* the latest first, and those of loops in progress last */
    unsigned count;
    bool loaded;
} Levels;

static void put_level(Levels *levels, OjbLevel level, bool first)
{
    unsigned at = 0;

    while (at < levels->count && levels->order[at] != level)
        at++;
    levels->count = MAX(levels->count, at + 1);
    for (; first && at > 0; at--)
        levels->order[at] = levels->order[at - 1];
    levels->order[at] = level;
}

static void note_level(OjbCompilation *compilation, void *data)
{
    Levels *levels = data;
    g_autofree char *key = ojb_method_key(compilation->method, false);
    g_autofree char *loose = ojb_method_key(compilation->method, true);

    if (strcmp(key, levels->key) != 0 && strcmp(loose, levels->key) != 0)
        return;
    levels->loaded |= compilation->code == OJB_CODE_LOADED;
    if (compilation->level != OJB_LEVEL_UNKNOWN)
        put_level(levels, compilation->level, !compilation->dlt);
}

/* Runs a setting, with the full log from now on if the VM does not start with the short one. */
static bool try_setting(OjbJitSearch *jit, OjbJitOptions *setting, OjbJitSample *seen)
{
    const bool ran = ojb_jit_provoke(jit, "level", setting, seen);

    if (setting->logging != OJB_LOGGING_DETAILS ||
        (ran ? seen->failed || seen->tally.passes > 0 : !ojb_jit_forgive(jit)))
        return ran;
    setting->logging = OJB_LOGGING_FULL;
    if (!ojb_jit_provoke(jit, "level", setting, seen))
        return false;
    if (!seen->failed && seen->tally.passes == 0)
        setting->logging = OJB_LOGGING_DETAILS;
    return true;
}

/*
 * Without optLevel the method is compiled at several levels. The one to search is the one whose
 * passes the failure needs, if there is any.
 */
static bool choose_recompilation(OjbJitSearch *jit, const Levels *levels, OjbJitOptions *setting)
{
    OjbJitOptions bare = *setting;
    g_auto(OjbJitSample) seen = {0};

    bare.index = 0;
    for (unsigned i = 0; i < levels->count && !seen.cleared; i++) {
        bare.level = levels->order[i];
        if (!ojb_jit_provoke(jit, "level", &bare, &seen))
            return ojb_jit_forgive(jit);
    }
    if (seen.cleared)
        setting->level = bare.level;
    return true;
}

/* Stops at the first setting that fails. */
static bool try_levels(OjbJitSearch *jit, const Levels *levels, OjbJitOptions *setting,
                       OjbJitSample *seen)
{
    for (unsigned i = 0; !seen->failed && i <= levels->count; i++) {
        /*
         * The last try allows recompilation, since the failure may need the profile that it
         * gathers.
         */
        setting->pinned = i < levels->count;
        setting->level = setting->pinned ? levels->order[i] : OJB_LEVEL_UNKNOWN;
        if (!try_setting(jit, setting, seen))
            return false;
    }
    return true;
}

/* It takes many passes to rule a level out, so each gets a few runs before any gets that many. */
static bool glance_at_levels(OjbJitSearch *jit, const Levels *levels, OjbJitOptions *setting,
                             OjbJitSample *seen)
{
    setting->pinned = true;
    for (unsigned i = 0; !seen->failed && i < levels->count; i++) {
        setting->level = levels->order[i];
        if (!ojb_jit_sample(jit, "level", setting, ojb_jit_brief_patience(jit), seen))
            return ojb_jit_forgive(jit);
    }
    return true;
}

/*
 * Each way to give the method its options is tried only if the test passed with the earlier ways.
 */
static bool try_ways(OjbJitSearch *jit, const Levels *levels, OjbJitOptions *setting,
                     OjbJitSample *seen)
{
    if (!glance_at_levels(jit, levels, setting, seen) || !try_levels(jit, levels, setting, seen))
        return false;
    const OjbLogging logging = setting->logging;
    if (!seen->failed)
        setting->logging = OJB_LOGGING_NONE;
    if (!try_levels(jit, levels, setting, seen))
        return false;
    if (seen->failed || !setting->closed || jit->culprits->len > 1)
        return true;
    /* Our subset hides any of the test's. If nothing else is compiled, none is needed. */
    setting->logging = logging;
    setting->global = true;
    return try_levels(jit, levels, setting, seen);
}

/*
 * The level that was compiled last is the likeliest. Others are tried too if there may have been a
 * crash in the compiler, which leaves no line in the log.
 */
bool ojb_find_level(OjbJitSearch *jit, const char *key)
{
    static const OjbLevel usual[] = {OJB_LEVEL_WARM, OJB_LEVEL_HOT,      OJB_LEVEL_SCORCHING,
                                     OJB_LEVEL_COLD, OJB_LEVEL_VERY_HOT, OJB_LEVEL_NO_OPT};
    OjbJitOptions setting = jit->setting;
    Levels levels = {key};
    g_auto(OjbJitSample) seen = {0};

    ojb_jit_read_vlogs(jit, jit->failed_in, note_level, &levels);
    if (levels.count == 0 && levels.loaded)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The method's code was loaded from the shared class cache, where no "
                            "option reaches it. Narrow a test that also fills the cache.");
    const bool crashed = levels.count == 0 || ojb_jit_is_crash(jit);
    for (size_t i = 0; crashed && i < G_N_ELEMENTS(usual); i++)
        put_level(&levels, usual[i], false);

    setting.focus = key;
    setting.index = setting.sub_index = OJB_NO_LIMIT;
    if (!try_ways(jit, &levels, &setting, &seen))
        return false;
    if (!seen.failed && seen.tally.passes == 0)
        return ojb_jit_stop(
            jit, OJB_STATUS_INCONCLUSIVE,
            "With options for the method, the test gave no usable result: %s; see '%s'.",
            seen.note ? seen.note : "it was skipped", seen.log ? seen.log : "");
    if (!seen.failed)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The failure goes away once the method has options of its own, which "
                            "hide any that the test gives it. Move those out of the test's subset, "
                            "and narrow again.");
    ojb_jit_adopt(jit, &setting, &seen);
    return setting.pinned || setting.global || crashed ||
           choose_recompilation(jit, &levels, &jit->setting);
}
