#include "dialects/dialect.h"

#include "ojbisect/runner/launch.h"

bool ojb_jit_options_withholds(const OjbJitOptions *setting, unsigned method)
{
    for (unsigned i = 0; setting->kept && i < setting->kept->len; i++) {
        if (g_array_index(setting->kept, unsigned, i) == method)
            return false;
    }
    return method >= setting->from && method < setting->to;
}

void ojb_options_add(GString *list, char separator, const char *format, ...)
{
    va_list args;

    if (list->len > 0)
        g_string_append_c(list, separator);
    va_start(args, format);
    g_string_append_vprintf(list, format, args);
    va_end(args);
}

char *ojb_jit_options_text(const OjbJitOptions *setting)
{
    static const char *const modes[] = {NULL, "-Xnoaot", "(new class cache)", "-Xint"};
    static const char *const loggings[] = {NULL, "with a full log", "without a log"};
    GString *text = g_string_new(NULL);
    unsigned withheld = 0;

    for (unsigned i = setting->from; i < setting->to; i++)
        withheld += ojb_jit_options_withholds(setting, i);
    if (setting->closed)
        g_string_printf(text, "%u of %u methods", setting->methods->len - withheld,
                        setting->methods->len);
    else if (withheld > 0)
        g_string_printf(text, "all methods but %u", withheld);
    else
        g_string_assign(text, "all methods");

    if (modes[setting->mode])
        ojb_options_add(text, ' ', "%s", modes[setting->mode]);
    if (setting->sync)
        ojb_options_add(text, ' ', "synchronous");
    if (setting->levels)
        ojb_options_add(text, ' ', "with fixed levels");
    if (setting->no_dlt)
        ojb_options_add(text, ' ', "without DLT");
    if (setting->tier > 0)
        ojb_options_add(text, ' ', "up to tier %u", setting->tier);
    if (setting->focus && setting->level != OJB_LEVEL_UNKNOWN)
        ojb_options_add(text, ' ', "%s%s", setting->pinned ? "optLevel=" : "at ",
                        ojb_level_options[setting->level]);
    if (setting->focus && setting->index != OJB_NO_LIMIT)
        ojb_options_add(text, ' ', "lastOptIndex=%u", setting->index);
    if (setting->focus && setting->sub_index != OJB_NO_LIMIT)
        ojb_options_add(text, ' ', "lastOptSubIndex=%u", setting->sub_index);
    if (setting->trace)
        ojb_options_add(text, ' ', "traced");
    else if (loggings[setting->logging])
        ojb_options_add(text, ' ', "%s", loggings[setting->logging]);
    if (setting->global)
        ojb_options_add(text, ' ', "without a subset");
    if (setting->extra)
        ojb_options_add(text, ' ', "%s", setting->extra);
    return g_string_free(text, FALSE);
}

const char *ojb_dialect_variable(const OjbDialect *dialect)
{
    return dialect->uses_tr_options ? "TR_Options" : "_JAVA_OPTIONS";
}

static void add_variable(GStrv *variables, const char *name, const GString *value)
{
    if (value->len > 0)
        *variables = g_environ_setenv(*variables, name, value->str, TRUE);
}

GStrv ojb_jit_options_variables(const OjbJitOptions *setting, const OjbDialect *dialect,
                                const char *folder, char **filter)
{
    g_autoptr(GString) jit = g_string_new(NULL);
    g_autoptr(GString) aot = g_string_new(NULL);
    g_autoptr(GString) java = g_string_new(NULL);
    g_autoptr(GString) file = g_string_new(NULL);
    GStrv variables = g_new0(char *, 1);

    dialect->write(setting, folder, &(OjbVmOptions){jit, aot, java, file});
    add_variable(&variables, OJB_TR_OPTIONS, jit);
    add_variable(&variables, OJB_TR_OPTIONS_AOT, aot);
    add_variable(&variables, OJB_JAVA_OPTIONS, java);
    add_variable(&variables, "OJB_JIT_OPTIONS", dialect->uses_tr_options ? jit : java);
    if (filter)
        *filter = file->len > 0 ? g_strdup(file->str) : NULL;
    return variables;
}
