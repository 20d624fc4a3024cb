/* The recipe and the state folder that the arguments choose. */

#include "settings.h"

#include "checkout.h"
#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"

static bool set_pair(OjbRecipe *recipe, const char *section, const char *assignment,
                     const char *origin, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);

    if (g_strv_length(sides) != 2)
        return ojb_fail_usage(error, "%s: expected NAME=VALUE, not '%s'", origin, assignment);
    g_autofree char *key = g_strconcat(section, ".", sides[0], NULL);
    return ojb_recipe_set(recipe, key, sides[1], origin, error);
}

OjbSymptom *ojb_cli_symptom(const OjbCli *cli)
{
    const char *text = ojb_cli_value(cli, "symptom");
    g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;
    g_autoptr(OjbSymptom) symptom = ojb_symptom_from_json(json);

    return symptom && symptom->kind != OJB_SYMPTOM_UNKNOWN ? g_steal_pointer(&symptom) : NULL;
}

/* All the values of a repeated option replace the recipe's list. */
static bool set_list(const OjbCli *cli, const OjbOption *option, const char *origin,
                     OjbRecipe *recipe, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (unsigned i = 0; i < cli->options->len; i++) {
        const OjbPair *given = cli->options->pdata[i];

        /* An empty value is the way to give an empty list. */
        if (strcmp(given->name, option->name) == 0 && *given->value)
            g_ptr_array_add(values, given->value);
    }
    return !ojb_cli_value(cli, option->name) ||
           ojb_recipe_set_list(recipe, option->key, (const char **)values->pdata, origin, error);
}

bool ojb_cli_override(const OjbCli *cli, OjbRecipe *recipe, GError **error)
{
    g_autoptr(GPtrArray) options = ojb_command_options(cli->command);

    g_autoptr(OjbSymptom) symptom = ojb_cli_symptom(cli);
    if (!symptom && ojb_cli_value(cli, "symptom"))
        return ojb_fail_usage(error, "--symptom: expected JSON such as '{\"kind\": \"crash\"}', "
                                     "with the kind crash, assert, exception, mismatch or timeout");
    /* Options apply in the table's order, so that --test cannot drop what another flag has set. */
    for (unsigned i = 0; i < options->len; i++) {
        const OjbOption *option = options->pdata[i];
        g_autofree char *origin = g_strconcat("--", option->name, NULL);

        if (!g_strcmp0(option->key, "test.options") || !g_strcmp0(option->key, "test.use")) {
            if (!set_list(cli, option, origin, recipe, error))
                return false;
            continue;
        }
        for (unsigned j = 0; option->key && j < cli->options->len; j++) {
            const OjbPair *given = cli->options->pdata[j];

            if (strcmp(given->name, option->name) != 0)
                continue;
            if (g_strv_contains(OJB_ARGV("vars", "test.env", "test.extras"), option->key)
                    ? !set_pair(recipe, option->key, given->value, origin, error)
                    : !ojb_recipe_set(recipe, option->key, given->value, origin, error))
                return false;
        }
    }
    return ojb_recipe_check(recipe, error);
}

bool ojb_cli_is_hunt_option(const char *name)
{
    g_autoptr(GPtrArray) commands = ojb_commands();
    bool found = strcmp(name, "version") == 0;

    for (unsigned i = 0; i < commands->len; i++) {
        const OjbCommand *command = commands->pdata[i];
        g_autoptr(GPtrArray) options = ojb_command_options(command);

        for (unsigned j = 0; command->takes_ranges && j < options->len; j++)
            found |= strcmp(((const OjbOption *)options->pdata[j])->name, name) == 0;
    }
    return found;
}

static bool check_component_names(const OjbRecipe *recipe, GError **error)
{
    for (unsigned i = 0; i < recipe->components->len; i++) {
        const char *name = ((const OjbComponent *)recipe->components->pdata[i])->name;

        if (ojb_cli_is_hunt_option(name))
            return ojb_fail_usage(error,
                                  "%s: component '%s' has the name of the option --%s; rename it",
                                  recipe->source, name, name);
    }
    return true;
}

OjbRecipe *ojb_cli_recipe(const OjbCli *cli, GError **error)
{
    const char *name = ojb_cli_value(cli, "recipe");
    const bool is_folder =
        name && !ojb_recipe_preset_text(name) && g_file_test(name, G_FILE_TEST_IS_DIR);
    g_autoptr(OjbRecipe) recipe =
        is_folder ? ojb_cli_checkout_recipe(name, error) : ojb_recipe_load(name, error);

    if (!recipe || !check_component_names(recipe, error) || !ojb_cli_override(cli, recipe, error))
        return NULL;
    return g_steal_pointer(&recipe);
}

char *ojb_cli_state_path(const OjbCli *cli)
{
    const char *given = ojb_cli_value(cli, "state");

    if (!given)
        given = g_getenv("OJBISECT_STATE");
    if (given && *given)
        return g_canonicalize_filename(given, NULL);
    char *nearest = ojb_path_find_upwards(".ojbisect");
    return nearest ? nearest : g_canonicalize_filename(".ojbisect", NULL);
}
