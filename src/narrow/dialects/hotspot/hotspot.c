/* HotSpot: compile commands and tiers. A product build has nothing like lastOptIndex. */

#include "../../steps.h"

#include "ojbisect/narrow/narrow.h"
#include "ojbisect/runner/launch.h"

/* HotSpot refuses a longer class or method name, and reads a command into 1024 bytes. */
#define MAX_NAME 250
#define MAX_DESCRIPTOR 450

static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$/<>";

/* A wildcard may only stand at the end of a name, so it replaces all from the first odd byte. */
static bool append_name(GString *pattern, const char *name, size_t length)
{
    size_t usable = MIN(MIN(strspn(name, plain), length), MAX_NAME);
    const bool whole = usable == length;

    /* The separator before a hidden class's address is spelled differently inside the VM. */
    if (!whole && usable > 0 && name[usable - 1] == '/')
        usable--;
    g_string_append_len(pattern, name, (gssize)usable);
    g_string_append(pattern, whole ? "" : "*");
    return whole;
}

static char *command_pattern(const char *key)
{
    const size_t class_length = strcspn(key, ".");
    const char *name = key + class_length + (key[class_length] == '.');
    const char *descriptor = name + strcspn(name, "(");
    GString *pattern = g_string_new(NULL);

    append_name(pattern, key, class_length);
    if (append_name(g_string_append_c(pattern, '.'), name, (size_t)(descriptor - name)) &&
        strlen(descriptor) <= MAX_DESCRIPTOR && g_str_is_ascii(descriptor) &&
        !strpbrk(descriptor, "*-+&. "))
        g_string_append(pattern, descriptor);
    return g_string_free(pattern, FALSE);
}

static void add_command(const char *folder, const char *verb, const char *key,
                        OjbVmOptions *options)
{
    g_autofree char *pattern = command_pattern(key);

    if (folder)
        g_string_append_printf(options->filter, "%s %s\n", verb, pattern);
    else
        ojb_options_add(options->java_options, ' ', "-XX:CompileCommand=%s,%s", verb, pattern);
}

static void write_options(const OjbJitOptions *setting, const char *folder, OjbVmOptions *options)
{
    GString *list = options->java_options;
    const bool filters = setting->closed || setting->from < setting->to;

    if (folder)
        g_string_printf(list,
                        "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation "
                        "-XX:LogFile=%s/" OJB_FILE_VLOG ".%%p",
                        folder);
    if (filters || setting->extra)
        ojb_options_add(list, ' ', "-XX:CompileCommand=quiet");
    if (filters && folder) {
        ojb_options_add(list, ' ', "-XX:CompileCommandFile=%s/" OJB_FILE_FILTER, folder);
        /* Without any such command everything would be compiled. */
        if (setting->closed)
            add_command(folder, "compileonly", "ojbisect/None.none", options);
    }
    for (unsigned i = 0; filters && i < setting->methods->len; i++) {
        if (ojb_jit_options_withholds(setting, i) != setting->closed)
            add_command(folder, setting->closed ? "compileonly" : "exclude",
                        setting->methods->pdata[i], options);
    }
    if (setting->shows_children) {
        add_command(folder, "compileonly", OJB_CHILD_METHOD, options);
        ojb_options_add(list, ' ', "-Xcomp");
    }
    if (setting->sync)
        ojb_options_add(list, ' ', "-Xbatch");
    if (setting->tier > 0)
        ojb_options_add(list, ' ', "-XX:TieredStopAtLevel=%u", setting->tier);
    if (setting->mode == OJB_MODE_INTERPRET)
        ojb_options_add(list, ' ', "-Xint");
    if (setting->extra)
        ojb_options_add(list, ' ', "%s", setting->extra);
}

/* Tier 1 is C1, tier 3 is C1 with profiling, and tier 4 is C2. */
static bool find_tier(OjbJitSearch *jit)
{
    OjbJitOptions setting = jit->setting;
    g_auto(OjbJitSample) seen = {0};

    for (setting.tier = 1; setting.tier < 4; setting.tier += 2) {
        if (!ojb_jit_provoke(jit, "tier", &setting, &seen))
            return false;
        if (seen.failed) {
            jit->setting = setting;
            break;
        }
    }
    jit->finding->tier = (int)MIN(setting.tier, 4);
    ojb_member_set_text(&jit->finding->opt_level, seen.failed ? "C1" : "C2");
    return ojb_jit_announce(jit, "the failure needs the compiler %s", seen.failed ? "C1" : "C2");
}

static bool work_around(OjbJitSearch *jit)
{
    g_autofree char *pattern = command_pattern(ojb_jit_culprit(jit, 0));
    g_autofree char *option = g_strconcat("-XX:CompileCommand=exclude,", pattern, NULL);
    const OjbJitOptions setting = {.extra = option};
    OjbEffect effect;

    return ojb_try_workaround(jit, &setting, NULL, option, &effect);
}

const OjbDialect ojb_dialect_hotspot = {
    .write = write_options,
    .parse = ojb_hotspot_log_parse,
    .rejection = "CompileCommand: An error occurr?ed|Unrecognized VM option",
    .refine = find_tier,
    .work_around = work_around,
};

OjbEngine ojb_narrow_detect_engine(const char *product)
{
    return ojb_jdk_kind(product) == OJB_JDK_HOTSPOT ? OJB_ENGINE_HOTSPOT : OJB_ENGINE_OPENJ9;
}
