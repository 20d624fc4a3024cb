/* The names under which format 1 stored a JIT search's runs. No word here may ever change. */

#include "jit_search.h"

static void add_limits(GString *key, const OjbJitOptions *setting)
{
    if (setting->level != OJB_LEVEL_UNKNOWN)
        g_string_append_printf(key, " %s%s", setting->pinned ? "optLevel=" : "at ",
                               ojb_level_options[setting->level]);
    if (setting->index != OJB_NO_LIMIT)
        g_string_append_printf(key, " lastOptIndex=%u", setting->index);
    if (setting->sub_index != OJB_NO_LIMIT)
        g_string_append_printf(key, " lastOptSubIndex=%u", setting->sub_index);
}

char *ojb_format_1_question(const char *step, const char *id, const OjbJitOptions *setting,
                            unsigned length)
{
    static const char *const modes[] = {"", " -Xnoaot", " (new class cache)", " -Xint"};
    static const char *const loggings[] = {"", " with a full log", " without a log"};
    g_autoptr(GString) key = g_string_new("all methods");
    g_autoptr(GString) methods = g_string_new(NULL);
    unsigned withheld = 0;

    for (unsigned i = setting->from; i < setting->to; i++) {
        withheld += ojb_jit_options_withholds(setting, i);
        g_string_append_printf(methods, "\n%d%s", ojb_jit_options_withholds(setting, i),
                               (char *)setting->methods->pdata[i]);
    }
    if (setting->closed)
        g_string_printf(key, "%u of %u methods", setting->methods->len - withheld,
                        setting->methods->len);
    else if (withheld > 0)
        g_string_printf(key, "all methods but %u", withheld);
    g_string_append(key, modes[setting->mode]);
    if (setting->tier > 0)
        g_string_append_printf(key, " up to tier %u", setting->tier);
    if (setting->focus)
        add_limits(key, setting);
    g_string_append_printf(
        key, "%s%s%s%s\n%s\n%u %u %u%s", setting->trace ? " traced" : loggings[setting->logging],
        setting->global ? " without a subset" : "", setting->extra ? " " : "",
        setting->extra ? setting->extra : "", setting->focus ? setting->focus : "", setting->from,
        setting->to, length, methods->str);

    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key->str, -1);
    return g_strdup_printf("narrow:%s-%s-%.8s", step, id, hash);
}
