/* Files that follow from the tables of commands and keys, so that they cannot go out of date. */

#include "generate.h"
#include "ojbisect/base/text.h"
#include "ojbisect/cli/output.h"

static char *preset_names(void)
{
    g_auto(GStrv) names = ojb_recipe_presets();
    g_autofree char *lines = g_strjoinv("\n", names);

    return g_strconcat(lines, "\n", NULL);
}

static char *preset(const char *name, GError **error)
{
    const char *text = ojb_recipe_preset_text(name);
    g_auto(GStrv) names = ojb_recipe_presets();

    if (!text)
        ojb_fail_usage(error, "no preset '%s'; the nearest is '%s'", name,
                       ojb_text_nearest(name, (const char *const *)names));
    return g_strdup(text);
}

static char *component_options(const OjbCli *cli, GError **error)
{
    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, error);

    if (!recipe)
        return NULL;
    GString *lines = g_string_new(NULL);
    for (unsigned i = 0; i < recipe->components->len; i++)
        g_string_append_printf(lines, "--%s\n",
                               ((const OjbComponent *)recipe->components->pdata[i])->name);
    return g_string_free(lines, FALSE);
}

static char *generate(const OjbCli *cli, const char *what, GError **error)
{
    if (strcmp(what, "man") == 0)
        return ojb_generate_man();
    if (strcmp(what, "bash") == 0)
        return ojb_generate_bash();
    if (strcmp(what, "zsh") == 0)
        return ojb_generate_zsh();
    if (strcmp(what, "components") == 0)
        return component_options(cli, error);
    if (strcmp(what, "preset") == 0)
        return cli->words->len > 1 ? preset(cli->words->pdata[1], error) : preset_names();
    ojb_fail_usage(error, "cannot generate '%s': expected %s", what, cli->command->usage);
    return NULL;
}

static bool run(OjbCli *cli, GError **error)
{
    const char *what = cli->words->pdata[0];

    if (cli->words->len > 1 && strcmp(what, "preset") != 0)
        return ojb_fail_usage(error, "unexpected argument '%s'", (char *)cli->words->pdata[1]);
    if (strcmp(what, "schema") == 0) {
        g_autoptr(json_t) schema = ojb_recipe_schema();

        ojb_print_json(schema);
        return true;
    }

    g_autofree char *text = generate(cli, what, error);
    if (text && cli->json) {
        g_autoptr(json_t) document = json_pack("{siss}", "format", 1, "text", text);

        ojb_print_json(document);
    } else if (text) {
        ojb_print("%s", text);
    }
    return text != NULL;
}

const OjbCommand ojb_command_generate = {
    .name = "generate",
    .usage = "man|bash|zsh|schema|components|preset [NAME]",
    .summary = "print the man page, a shell's completion, the recipe's schema or a preset",
    .examples = "ojbisect generate preset tkg\n"
                "ojbisect generate schema >ojbisect.schema.json\n"
                "source <(ojbisect generate bash)\n",
    .min_words = 1,
    .max_words = 2,
    .run = run,
};
