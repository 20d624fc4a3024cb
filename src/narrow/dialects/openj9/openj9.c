/* The options of OpenJ9 and of other compilers made from OMR. */

#include "../../steps.h"

/* OpenJ9 reads a limit file with a buffer of 1024 bytes. */
#define MAX_ENTRY 1020
/* Linux allows 128 kB in a variable, and the test may repeat ours on a command line. */
#define MAX_EXCLUSIONS 60000

static void add_entry(GString *file, char sign, const char *key)
{
    const bool exact = strlen(key) <= MAX_ENTRY && !strpbrk(key, "* \t\r,") && !strchr("({", *key);
    g_autofree char *pattern = exact ? NULL : ojb_method_pattern(key);

    g_string_append_printf(file, "%c %s\n", sign, exact ? key : pattern);
}

/* Withheld methods are listed too, as that overrides a limit={...} of the test's own. */
static void write_limit_file(const OjbJitOptions *setting, const char *folder,
                             OjbVmOptions *options)
{
    g_string_append(options->filter, "# Only methods marked + are compiled.\n");
    for (unsigned i = 0; i < setting->methods->len; i++)
        add_entry(options->filter, ojb_jit_options_withholds(setting, i) ? '-' : '+',
                  setting->methods->pdata[i]);
    ojb_options_add(options->tr_options, ',', "limitFile=%s/" OJB_FILE_FILTER, folder);
}

static void write_filter(const OjbJitOptions *setting, const char *folder, OjbVmOptions *options)
{
    g_autoptr(GString) list = g_string_new(NULL);

    if (!setting->methods)
        return;
    for (unsigned i = 0; i < setting->methods->len; i++) {
        if (ojb_jit_options_withholds(setting, i) == setting->closed)
            continue;
        g_autofree char *pattern = ojb_method_pattern(setting->methods->pdata[i]);
        ojb_options_add(list, ',', "%s=%s", setting->closed ? "limit" : "exclude", pattern);
    }
    if (folder && (setting->closed || list->len > MAX_EXCLUSIONS))
        write_limit_file(setting, folder, options);
    else if (list->len > 0)
        ojb_options_add(options->tr_options, ',', "%s", list->str);
}

static void write_limits(const OjbJitOptions *setting, const char *folder, const char *suffix,
                         GString *list)
{
    if (setting->pinned)
        ojb_options_add(list, ',', "optLevel=%s", ojb_level_options[setting->level]);
    if (setting->index != OJB_NO_LIMIT)
        ojb_options_add(list, ',', "lastOptIndex=%u", setting->index);
    ojb_options_add(list, ',', "lastOptSubIndex=%u", setting->sub_index);
    /*
     * Only a compilation that logs its transformations ever refuses one. Within a subset,
     * lastOptSubIndex does not turn that on, and outside one it crashes JitBuilder.
     */
    if (setting->trace && folder)
        ojb_options_add(list, ',', "traceFull,log=%s/" OJB_FILE_TRACE "%s", folder, suffix);
    else if (setting->logging != OJB_LOGGING_NONE)
        ojb_options_add(list, ',', "%s,log=%s/" OJB_FILE_DETAILS "%s",
                        setting->logging == OJB_LOGGING_FULL ? "traceFull" : "optDetails",
                        folder ? folder : ".", suffix);
}

static void write_focus(const OjbJitOptions *setting, const char *folder, const char *suffix,
                        GString *options)
{
    g_autofree char *pattern = ojb_method_pattern(setting->focus);
    g_autoptr(GString) limits = g_string_new(NULL);

    write_limits(setting, folder, suffix, limits);
    if (setting->global)
        ojb_options_add(options, ',', "%s", limits->str);
    else if (setting->pinned || setting->level == OJB_LEVEL_UNKNOWN)
        ojb_options_add(options, ',', "%s(%s)", pattern, limits->str);
    else
        ojb_options_add(options, ',', "%s{%s}(%s)", pattern, ojb_level_names[setting->level],
                        limits->str);
}

static void write_options(const OjbJitOptions *setting, const char *folder, OjbVmOptions *options)
{
    if (folder)
        ojb_options_add(options->tr_options, ',', "verbose,vlog=%s/" OJB_FILE_VLOG, folder);
    write_filter(setting, folder, options);
    if (setting->focus)
        write_focus(setting, folder, "", options->tr_options);
    if (setting->focus && setting->aot)
        write_focus(setting, folder, "-aot", options->tr_options_aot);
    if (setting->extra)
        ojb_options_add(options->tr_options, ',', "%s", setting->extra);
    if (setting->extra && setting->aot)
        ojb_options_add(options->tr_options_aot, ',', "%s", setting->extra);

    if (setting->mode == OJB_MODE_NO_AOT)
        g_string_append(options->java_options, "-Xnoaot");
    else if (setting->mode == OJB_MODE_INTERPRET)
        g_string_append(options->java_options, "-Xint");
    else if (setting->mode == OJB_MODE_NEW_CACHE)
        g_string_append_printf(options->java_options, "-Xshareclasses:cacheDir=%s/" OJB_FILE_CACHE,
                               folder ? folder : ".");
}

/* Does nothing once there is a workaround. */
static bool try_option(OjbJitSearch *jit, const char *option, OjbEffect *effect)
{
    const OjbJitOptions setting = {.extra = option};
    g_autofree char *flag = g_strconcat("-Xjit:", option, NULL);

    return *effect == OJB_EFFECT_AVOIDS || ojb_try_workaround(jit, &setting, flag, effect);
}

static bool try_disabling(OjbJitSearch *jit, const char *method, const char *pass, bool aot,
                          OjbEffect *effect)
{
    g_autofree char *name = ojb_method_pattern(pass);
    g_autofree char *anywhere = g_strconcat("disableOpts=", name, NULL);
    g_autofree char *here = g_strconcat(method, "(", anywhere, ")", NULL);
    const OjbJitOptions with_aot = {.mode = jit->setting.mode, .aot = true, .extra = anywhere};

    /* Code in a user's class cache outlives such an option, so with AOT it is no workaround. */
    if (aot && !ojb_try_workaround(jit, &with_aot, NULL, effect))
        return false;
    /* A subset that hides the test's own would avoid the failure whatever it held. */
    if (!aot && ((!jit->setting.global && !try_option(jit, here, effect)) ||
                 !try_option(jit, anywhere, effect)))
        return false;
    if (*effect != OJB_EFFECT_UNKNOWN)
        jit->finding->disabling_avoids = *effect == OJB_EFFECT_AVOIDS ? OJB_YES : OJB_NO;
    return true;
}

/* The option that costs the least comes first. A method is also compiled where it is inlined. */
static bool work_around(OjbJitSearch *jit)
{
    static const OjbJitOptions without_aot = {.mode = OJB_MODE_NO_AOT};
    const char *pass = jit->finding->opt_name;
    const bool aot = jit->finding->needs_aot == OJB_YES;
    g_autofree char *method = ojb_method_pattern(ojb_jit_culprit(jit, 0));
    g_autofree char *exclude = g_strconcat("exclude=", method, NULL);
    g_autofree char *uninline = g_strconcat(exclude, ",dontInline=", method, NULL);
    OjbEffect effect = OJB_EFFECT_UNKNOWN;

    if (pass && !try_disabling(jit, method, pass, aot, &effect))
        return false;
    if (aot)
        return ojb_try_workaround(jit, &without_aot, "-Xnoaot", &effect);
    return try_option(jit, exclude, &effect) && try_option(jit, uninline, &effect);
}

const OjbDialect ojb_dialect_openj9 = {
    .write = write_options,
    .parse = ojb_vlog_parse,
    .rejection = "JIT: fatal error[,:] invalid command line",
    .uses_tr_options = true,
    .refine = ojb_find_pass,
    .work_around = work_around,
};
