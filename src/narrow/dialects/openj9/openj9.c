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

/* Excluded methods are listed too, as that overrides a limit={...} of the test's own. */
static void write_limit_file(const OjbJitOptions *setting, const char *folder,
                             OjbVmOptions *options)
{
    g_string_append(options->filter, "# Only methods marked + are compiled.\n");
    for (unsigned i = 0; i < setting->methods->len; i++) {
        const char *key = setting->methods->pdata[i];
        const bool shown = setting->shows_children && g_str_has_prefix(key, OJB_CHILD_METHOD);

        add_entry(options->filter, ojb_jit_options_withholds(setting, i) && !shown ? '-' : '+',
                  key);
    }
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

/* Under a limit file, a command that people read names only the methods that it lets through. */
static bool is_compiled(const OjbJitOptions *setting, const char *loose_key)
{
    bool compiled = !setting->closed;

    for (unsigned i = 0; !compiled && i < setting->methods->len; i++) {
        g_autofree char *key = ojb_jit_options_withholds(setting, i)
                                   ? NULL
                                   : ojb_method_key(setting->methods->pdata[i], true);

        compiled = g_strcmp0(key, loose_key) == 0;
    }
    return compiled;
}

/*
 * The last subset that matches a method wins, so these come before that of the method being
 * narrowed.
 */
static void write_timing(const OjbJitOptions *setting, const char *folder, GString *options)
{
    g_autofree char *focus = setting->focus ? ojb_method_key(setting->focus, true) : NULL;

    if (setting->sync)
        ojb_options_add(options, ',', "disableAsyncCompilation");
    if (setting->no_dlt)
        ojb_options_add(options, ',', "disableDynamicLoopTransfer");
    for (unsigned i = 0; setting->levels && i < setting->levels->len; i++) {
        const OjbCompilation *fixed = &g_array_index(setting->levels, OjbCompilation, i);
        g_autofree char *pattern = ojb_method_pattern(fixed->method);

        if (g_strcmp0(fixed->method, focus) != 0 && (folder || is_compiled(setting, fixed->method)))
            ojb_options_add(options, ',', "%s(optLevel=%s)", pattern,
                            ojb_level_options[fixed->level]);
    }
}

static void write_options(const OjbJitOptions *setting, const char *folder, OjbVmOptions *options)
{
    if (folder)
        ojb_options_add(options->tr_options, ',', "verbose,vlog=%s/" OJB_FILE_VLOG, folder);
    write_filter(setting, folder, options);
    write_timing(setting, folder, options->tr_options);
    if (setting->shows_children)
        ojb_options_add(options->tr_options, ',',
                        "limit={" OJB_CHILD_METHOD "*},{" OJB_CHILD_METHOD "*}(count=0,bcount=0)");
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

const OjbDialect ojb_dialect_openj9 = {
    .write = write_options,
    .parse = ojb_vlog_parse,
    .rejection = "(?:JIT|AOT): fatal error[,:] invalid command line",
    .uses_tr_options = true,
    .refine = ojb_find_pass,
    .work_around = ojb_openj9_work_around,
};
