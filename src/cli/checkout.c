#include "checkout.h"

#include "init.h"
#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"
#include "ojbisect/git/tools.h"

#include <stdlib.h>

OjbRecipe *ojb_cli_checkout_recipe(const char *folder, GError **error)
{
    g_autofree char *top = ojb_git_top(folder, error);

    if (!top)
        return NULL;

    g_autofree char *name = ojb_checkout_project_name(top);
    g_autofree char *path = g_build_filename(top, "(no recipe)", NULL);
    g_autofree char *text = g_strdup_printf("components: {'%s': {repo: ., path: .}}\n"
                                            "build: {run: 'true'}\n"
                                            "test: {in_tree: true}\n",
                                            name);
    return ojb_recipe_parse(text, strlen(text), path, error);
}

/* Where the user stands. Neither path has symbolic links. */
typedef struct {
    const char *top; /* of the checkout */
    const char *here;
    const char *prefix; /* the way from the one to the other */
} Place;

static void append_word(GString *script, const char *word)
{
    g_autofree char *quoted = ojb_text_shell_word(word);

    g_string_append(script, quoted);
}

/* Under `git bisect`, a script that git does not track is there at every commit. */
static void bring_untracked(GString *script, const char *word, const Place *place)
{
    g_autofree char *path = g_canonicalize_filename(word, place->here);
    g_autofree char *inside = g_strconcat(place->top, "/", NULL);

    if (g_path_is_absolute(word) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_str_has_prefix(path, inside) || ojb_git_tracks(place->top, path))
        return;

    g_autofree char *copy =
        g_str_has_prefix(word, "./") ? g_strdup(word) : g_strconcat("./", word, NULL);
    g_string_append(script, "[ -e ");
    append_word(script, copy);
    g_string_append(script, " ] || { install -D ");
    append_word(script, path);
    g_string_append_c(script, ' ');
    append_word(script, copy);
    /* It may be the output of the user's last build, which make must not take as up to date. */
    g_string_append(script, " && touch -t 198001010000 ");
    append_word(script, copy);
    g_string_append(script, "; }; ");
}

/* A word that leads out of the checkout would lead nowhere from a copy of it. */
static char *anchor_outside(const char *word, const Place *place)
{
    g_autofree char *path = g_canonicalize_filename(word, place->here);
    g_autofree char *inside = g_strconcat(place->top, "/", NULL);
    const bool leaves = g_str_has_prefix(word, "../") && g_file_test(path, G_FILE_TEST_EXISTS) &&
                        !g_str_has_prefix(path, inside) && strcmp(path, place->top) != 0;

    return g_strdup(leaves ? path : word);
}

static char *script_of(char **command, const Place *place)
{
    const char *prefix = place->prefix;
    GString *script = g_string_new(NULL);

    if (*prefix) {
        g_autofree char *folder = g_strconcat("./", prefix, NULL);

        g_string_append(script, "cd ");
        append_word(script, folder);
        g_string_append(script, " || exit 125; ");
    }
    for (char **word = command; *word; word++) {
        /* This also finds the script in `sh -c './test.sh quick'`. */
        g_auto(GStrv) parts = g_strsplit_set(*word, " \t\n;&|<()\"'", -1);

        bring_untracked(script, *word, place);
        for (char **part = parts; parts[0] && parts[1] && *part; part++)
            bring_untracked(script, *part, place);
    }
    if (!command[1] && strchr(command[0], ' ') && !g_file_test(command[0], G_FILE_TEST_EXISTS)) {
        g_string_append_printf(script, "(%s\n)", command[0]);
        return g_string_free(script, FALSE);
    }
    /*
     * With `exec` in front, the path is not made absolute when the command is given again with
     * --test.
     */
    if (strchr(command[0], '/') && !strchr(command[0], '='))
        g_string_append(script, "exec ");
    for (char **word = command; *word; word++) {
        g_autofree char *anchored = anchor_outside(*word, place);

        if (word != command)
            g_string_append_c(script, ' ');
        append_word(script, anchored);
    }
    return g_string_free(script, FALSE);
}

static bool use_checkout(OjbCli *cli, char **command, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *top = ojb_git_top(here, error);

    if (!top) {
        g_prefix_error(error, "without a recipe, start in a git checkout: ");
        return false;
    }

    /* Git gives the top without symbolic links, so the current folder has to be named so too. */
    g_autofree char *real = realpath(".", NULL);
    if (!real)
        return ojb_fail_errno(error, "cannot find the current folder");

    const char *prefix = real + strlen(top) + (real[strlen(top)] == '/');
    for (unsigned i = 0; *prefix && i < cli->options->len; i++) {
        OjbPair *option = cli->options->pdata[i];

        if (strcmp(option->name, "path") == 0) {
            g_autofree char *given = option->value;

            option->value = g_build_filename(prefix, given, NULL);
        }
    }
    ojb_pairs_add(cli->options, "recipe", top);
    if (command) {
        g_autofree char *script = script_of(command, &(Place){top, real, prefix});

        ojb_pairs_add(cli->options, "test", script);
    }
    return true;
}

static bool is_range(const char *word)
{
    return word[0] == '^' || strstr(word, "..") || strstr(word, "…") || strstr(word, "/compare/");
}

static bool name_ranges(OjbCli *cli, GError **error)
{
    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, error);

    if (!recipe)
        return false;
    if (recipe->components->len != 1)
        return ojb_fail_usage(error,
                              "'%s' does not say which component of %s it is for: write "
                              "--COMPONENT GOOD..BAD",
                              (const char *)cli->words->pdata[0], recipe->source);
    for (unsigned i = 0; i < cli->words->len; i++)
        ojb_pairs_add(cli->ranges, ((const OjbComponent *)recipe->components->pdata[0])->name,
                      cli->words->pdata[i]);
    g_ptr_array_set_size(cli->words, 0);
    return true;
}

bool ojb_cli_translate_checkout(OjbCli *cli, char **command, GError **error)
{
    g_autofree char *nearest = ojb_path_find_upwards(OJB_RECIPE_FILE);
    const bool has_recipe = ojb_cli_value(cli, "recipe") != NULL;

    for (unsigned i = 0; i < cli->words->len; i++) {
        if (!is_range(cli->words->pdata[i]))
            return ojb_fail_usage(error,
                                  "unexpected argument '%s': a range reads GOOD..BAD, and a "
                                  "command comes after --",
                                  (const char *)cli->words->pdata[i]);
    }
    if (command && !*command)
        return ojb_fail_usage(error, "no command after --: give the one that tests a commit");
    if (command && (has_recipe || ojb_cli_value(cli, "test")))
        return ojb_fail_usage(error,
                              "a command after -- takes the place of %s: give only one of them",
                              has_recipe ? "--recipe" : "--test");

    const bool is_plain = command || (cli->words->len > 0 && !has_recipe && !nearest);
    if (is_plain && !use_checkout(cli, command, error))
        return false;
    return cli->words->len == 0 || name_ranges(cli, error);
}
