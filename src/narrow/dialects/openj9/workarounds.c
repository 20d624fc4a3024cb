/* The options that may avoid the failure on OpenJ9, the cheapest first. */

#include "../../steps.h"

/* The method that holds the faulty code is also compiled wherever it is inlined. */
static char *subset_for(const char *key, const char *options)
{
    g_autofree char *method = ojb_method_pattern(key);

    return g_strdup_printf("%s(%s),dontInline=%s", method, options, method);
}

/*
 * Does nothing once there is a workaround. `strict` is the same as `items`, for a run whose timing
 * is fixed.
 */
static bool try_items(OjbJitSearch *jit, const char *items, const char *strict, OjbEffect *effect)
{
    /* Otherwise the last -Xjit: would replace the other. */
    g_autofree char *flag =
        g_strconcat(jit->has_own_xjit ? "-XX:+MergeCompilerOptions " : "", "-Xjit:", items, NULL);

    return *effect == OJB_EFFECT_AVOIDS ||
           ojb_try_workaround(jit, &(OjbJitOptions){.extra = items}, strict, flag, effect);
}

/* The subset hides the one that fixes the method's level, so the strict run repeats the level. */
static bool try_disabling_in(OjbJitSearch *jit, const char *key, const char *disable,
                             OjbEffect *effect)
{
    g_autofree char *at_level =
        jit->setting.pinned
            ? g_strdup_printf("optLevel=%s,%s", ojb_level_options[jit->setting.level], disable)
            : g_strdup(disable);
    g_autofree char *items = subset_for(key, disable);
    g_autofree char *strict = subset_for(key, at_level);

    return try_items(jit, items, strict, effect);
}

static bool try_disabling(OjbJitSearch *jit, const char *pass, OjbEffect *effect)
{
    const char *callee = jit->finding->callee;
    g_autofree char *name = ojb_method_pattern(pass);
    g_autofree char *disable = g_strconcat("disableOpts=", name, NULL);
    const OjbJitOptions with_aot = {.mode = jit->setting.mode, .aot = true, .extra = disable};

    /* Code in a user's class cache outlives such an option, so with AOT it is no workaround. */
    if (jit->finding->needs_aot == OJB_YES)
        return ojb_try_workaround(jit, &with_aot, NULL, NULL, effect);
    /* A subset that hides the test's own would avoid the failure whatever it held. */
    if (!jit->setting.global && callee && !try_disabling_in(jit, callee, disable, effect))
        return false;
    if (!jit->setting.global && !try_disabling_in(jit, ojb_jit_culprit(jit, 0), disable, effect))
        return false;
    return try_items(jit, disable, disable, effect);
}

static bool try_excluding(OjbJitSearch *jit, const char *key, OjbEffect *effect)
{
    g_autofree char *method = ojb_method_pattern(key);
    g_autofree char *items = g_strconcat("exclude=", method, ",dontInline=", method, NULL);

    return try_items(jit, items, items, effect);
}

bool ojb_openj9_work_around(OjbJitSearch *jit)
{
    OjbNarrowResult *finding = jit->finding;
    OjbEffect effect = OJB_EFFECT_UNKNOWN;

    if (finding->opt_name && !try_disabling(jit, finding->opt_name, &effect))
        return false;
    if (effect != OJB_EFFECT_UNKNOWN)
        finding->disabling_avoids = effect == OJB_EFFECT_AVOIDS ? OJB_YES : OJB_NO;
    if (finding->needs_aot == OJB_YES)
        return ojb_try_workaround(jit, &(OjbJitOptions){.mode = OJB_MODE_NO_AOT}, NULL, "-Xnoaot",
                                  &effect);
    if (finding->callee && !try_excluding(jit, finding->callee, &effect))
        return false;
    return try_excluding(jit, ojb_jit_culprit(jit, 0), &effect);
}
