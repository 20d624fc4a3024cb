/*
 * Arguments are parsed by hand, because each component of the recipe is an option too, and the
 * recipe has not been read yet.
 */

#include "checkout.h"
#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
#include "ojbisect/cli/command.h"

static const OjbOption *find_option(const GPtrArray *options, const char *name)
{
    for (unsigned i = 0; i < options->len; i++) {
        const OjbOption *option = options->pdata[i];

        if (strcmp(option->name, name) == 0)
            return option;
    }
    return NULL;
}

static bool choose_command(OjbCli *cli, const char *name, GError **error)
{
    g_autoptr(GPtrArray) commands = ojb_commands();
    g_autofree const char **names = g_new0(const char *, commands->len + 1);

    for (unsigned i = 0, shown = 0; i < commands->len; i++) {
        const OjbCommand *command = commands->pdata[i];

        if (strcmp(command->name, name) == 0) {
            cli->command = command;
            return true;
        }
        if (!command->hidden)
            names[shown++] = command->name;
    }
    return ojb_fail_usage(error, "unknown command '%s'; the nearest is '%s'", name,
                          ojb_text_nearest(name, names));
}

/* The command's place: the first argument after any common options, unless that is a range or an
 * option. Else -1. */
static int find_command(char **args)
{
    g_autoptr(GPtrArray) common = ojb_command_options(&(OjbCommand){0});

    for (int i = 0; args[i]; i++) {
        if (args[i][0] != '-')
            return strpbrk(args[i], ".^") || strstr(args[i], "…") ? -1 : i;
        g_auto(GStrv) parts = g_strsplit(args[i] + strspn(args[i], "-"), "=", 2);
        const OjbOption *option = parts[0] ? find_option(common, parts[0]) : NULL;
        if (!option)
            break;
        i += option->value && !parts[1] && args[i + 1];
    }
    return -1;
}

/* The test runs in an empty folder, but `--test ./crash.sh` means the script in this one. */
static char *anchor_script(const char *command)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *quoted = ojb_text_shell_word(here);

    return ojb_command_starts_in(command, here) ? g_strconcat(quoted, "/", command, NULL)
                                                : g_strdup(command);
}

/* Takes args[0], and args[1] if that is its value. Returns how many it took, or 0. */
static int take_option(OjbCli *cli, const GPtrArray *options, char **args, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(strcmp(args[0], "-h") ? args[0] + 2 : "help", "=", 2);
    const char *name = parts[0] ? parts[0] : "";
    const OjbOption *option = find_option(options, name);
    const char *joined = parts[0] ? parts[1] : NULL;
    const char *value = joined ? joined : args[1];

    if (option && !option->value) {
        if (joined)
            return ojb_fail_usage(error, "option '--%s' takes no value", name);
        ojb_pairs_add(cli->options, name, "");
        return 1;
    }
    if (!option && (!cli->command->takes_ranges || !value || g_str_has_prefix(value, "--")))
        return cli->command->takes_ranges
                   ? ojb_fail_usage(
                         error, "'--%s' is not an option; if it is a component, it needs a range",
                         name)
                   : ojb_cli_refuse_option(cli, name, NULL, error);
    if (!value)
        return ojb_fail_usage(error, "option '--%s' needs a value: %s", name, option->value);
    g_autofree char *anchored = strcmp(name, "test") == 0 ? anchor_script(value) : NULL;
    ojb_pairs_add(option ? cli->options : cli->ranges, name, anchored ? anchored : value);
    return joined ? 1 : 2;
}

static bool check_words(const OjbCli *cli, GError **error)
{
    const OjbCommand *command = cli->command;

    if (cli->words->len > command->max_words)
        return ojb_fail_usage(error, "unexpected argument '%s'; usage: ojbisect %s %s",
                              (char *)cli->words->pdata[command->max_words], command->name,
                              command->usage);
    if (cli->words->len < command->min_words)
        return ojb_fail_usage(error, "missing argument; usage: ojbisect %s %s", command->name,
                              command->usage);
    return true;
}

bool ojb_cli_parse(OjbCli *cli, char **args, GError **error)
{
    cli->options = ojb_pairs_new();
    cli->ranges = ojb_pairs_new();
    cli->words = g_ptr_array_new();
    if (g_strcmp0(args[0], "help") == 0) {
        ojb_pairs_add(cli->options, "help", "");
        args++;
    }
    const int place = find_command(args);
    if (!choose_command(cli, place < 0 ? "run" : args[place], error))
        return false;

    g_autoptr(GPtrArray) options = ojb_command_options(cli->command);
    bool only_words = false;
    char **command = NULL;
    for (int i = 0, taken = 1; !command && args[i]; i += taken) {
        taken = 1;
        if (i == place)
            continue;
        if (only_words || args[i][0] != '-' || !args[i][1])
            g_ptr_array_add(cli->words, args[i]);
        else if (strcmp(args[i], "--") == 0 && cli->command->takes_ranges)
            command = args + i + 1;
        else if (strcmp(args[i], "--") == 0)
            only_words = true;
        else if (args[i][1] != '-' && strcmp(args[i], "-h") != 0)
            return ojb_fail_usage(error, "unknown option '%s': options start with two dashes",
                                  args[i]);
        else
            taken = take_option(cli, options, args + i, error);
        if (taken == 0)
            return false;
    }
    cli->json = ojb_cli_value(cli, "json") != NULL;
    cli->quiet = ojb_cli_value(cli, "quiet") != NULL;
    if (ojb_cli_value(cli, "help"))
        return true;
    return cli->command->takes_ranges ? ojb_cli_translate_checkout(cli, command, error)
                                      : check_words(cli, error);
}

void ojb_cli_clear(OjbCli *cli)
{
    g_clear_pointer(&cli->options, g_ptr_array_unref);
    g_clear_pointer(&cli->ranges, g_ptr_array_unref);
    g_clear_pointer(&cli->words, g_ptr_array_unref);
}

const char *ojb_cli_value(const OjbCli *cli, const char *name)
{
    for (unsigned i = cli->options->len; i > 0; i--) {
        const OjbPair *pair = cli->options->pdata[i - 1];

        if (strcmp(pair->name, name) == 0)
            return pair->value;
    }
    return NULL;
}

bool ojb_cli_count(const OjbCli *cli, const char *name, unsigned min, unsigned max, unsigned *count,
                   GError **error)
{
    const char *text = ojb_cli_value(cli, name);

    if (!text || ojb_count_parse(text, min, max, count, error))
        return true;
    g_prefix_error(error, "--%s: ", name);
    return false;
}

bool ojb_cli_refuse_option(const OjbCli *cli, const char *name, const char *const *others,
                           GError **error)
{
    g_autoptr(GPtrArray) options = ojb_command_options(cli->command);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (; others && *others; others++)
        g_ptr_array_add(names, (void *)*others);
    for (unsigned i = 0; i < options->len; i++)
        g_ptr_array_add(names, (void *)((const OjbOption *)options->pdata[i])->name);
    return ojb_fail_usage(error, "unknown option '--%s' for '%s'; the nearest is '--%s'", name,
                          cli->command->name,
                          ojb_text_nearest(name, (const char *const *)names->pdata));
}
