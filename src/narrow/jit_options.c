#include "dialects/dialect.h"

#include "ojbisect/recipe/recipe.h"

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

/* What a variable would hold without us. A recipe may already pass our own options on in it. */
static GString *inherited(const char *name, char separator, const GPtrArray *env)
{
    const char *in_recipe = ojb_pairs_get(env, name);
    const char *text = in_recipe ? in_recipe : g_getenv(name);
    g_auto(GStrv) items = g_strsplit(text ? text : "", (char[]){separator, '\0'}, 0);
    GString *value = g_string_new(NULL);

    for (char **item = items; *item; item++) {
        if (**item && strcmp(*item, "${OJB_JIT_OPTIONS}") != 0)
            ojb_options_add(value, separator, "%s", *item);
    }
    return value;
}

/* Frees `ours`, and gives the variable's whole value. */
static char *add_variable(GStrvBuilder *variables, const char *name, char separator, GString *ours,
                          const GPtrArray *env)
{
    GString *value = inherited(name, separator, env);

    if (ours->len > 0) {
        ojb_options_add(value, separator, "%s", ours->str);
        g_autofree char *variable = g_strconcat(name, "=", value->str, NULL);
        g_strv_builder_add(variables, variable);
    }
    g_string_free(ours, TRUE);
    return g_string_free(value, FALSE);
}

GStrv ojb_jit_options_variables(const OjbJitOptions *setting, const OjbDialect *dialect,
                                const char *folder, const GPtrArray *env, char **filter)
{
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    OjbVmOptions ours = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL),
                         g_string_new(NULL)};

    dialect->write(setting, folder, &ours);
    g_autofree char *jit = add_variable(variables, "TR_Options", ',', ours.tr_options, env);
    g_autofree char *java = add_variable(variables, "_JAVA_OPTIONS", ' ', ours.java_options, env);
    g_free(add_variable(variables, "TR_OptionsAOT", ',', ours.tr_options_aot, env));

    g_autofree char *shared =
        g_strconcat("OJB_JIT_OPTIONS=", dialect->uses_tr_options ? jit : java, NULL);
    g_strv_builder_add(variables, shared);
    /* The VM would announce the variable, and some harnesses judge a test by its output. */
    if (dialect->uses_tr_options)
        g_strv_builder_add(variables, "TR_silentEnv=1");

    if (filter)
        *filter = ours.filter->len > 0 ? g_strdup(ours.filter->str) : NULL;
    g_string_free(ours.filter, TRUE);
    return g_strv_builder_end(variables);
}
