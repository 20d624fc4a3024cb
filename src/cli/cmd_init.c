#include "init.h"
#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/cli/output.h"

#include <stdio.h>
#include <unistd.h>

static const OjbOption options[] = {
    {"build", "CMD", "the build command"},
    {"clean", "CMD", "the command that removes what the build made"},
    {"product", "DIR", "the folder that the build leaves for the test"},
    {"test", "CMD", "the test command"},
    {"compile-tests", "CMD", "with --recipe tkg or jitserver: the command that compiles the tests"},
    {"force", NULL, "replace an existing " OJB_RECIPE_FILE},
    {NULL},
};

/* Fills a missing answer from standard input. An empty line, or none, leaves it missing. */
static bool ask(const char *question, const char **answer, GStringChunk *texts, GError **error)
{
    char *line = NULL;
    size_t size = 0;

    if (*answer)
        return true;
    fprintf(stderr, "%s\n> ", question);
    const bool answered = getline(&line, &size, stdin) >= 0;
    if (!answered || !isatty(STDIN_FILENO))
        fputc('\n', stderr);
    if (answered && *g_strstrip(line))
        *answer = g_string_chunk_insert(texts, line);
    free(line);
    return ojb_signals_check(error);
}

static bool interview(const OjbCheckout *checkout, const OjbRecipe *base, OjbAnswers *answers,
                      GStringChunk *texts, GError **error)
{
    const bool asks_build = !answers->build && !(base && base->build.run[0]);

    if (asks_build && !ask("Which command builds it, from the top of a fresh checkout?",
                           &answers->build, texts, error))
        return false;
    if (asks_build && checkout->project &&
        !ask("Which folder holds what the test needs? (Enter: the whole workspace)",
             &answers->product, texts, error))
        return false;
    answers->uses_tkg =
        base && !answers->test && ojb_pairs_get(base->test.needs, "env.COMPILE_TESTS");
    if (answers->uses_tkg)
        return ask("Which command compiles the tests, in aqa-tests/TKG?", &answers->compile_tests,
                   texts, error);
    return (base && base->test.run) ||
           ask(checkout->project
                   ? "Which command runs the test once, from the top of the built tree? "
                     "(Enter: give --test to each hunt)"
                   : "Which command runs the test once, on the build in $OJB_PRODUCT? "
                     "(Enter: give --test to each hunt)",
               &answers->test, texts, error);
}

static void print_result(const OjbCli *cli, const char *path, const OjbRecipe *recipe,
                         const OjbCheckout *checkout)
{
    if (!recipe->build.run[0])
        ojb_observer_note(&cli->observer, OJB_NOTE_WARNING,
                          "there is no build command yet: fill in build.run");
    if (cli->json) {
        g_autoptr(json_t) document =
            json_pack("{siso}", "format", 1, "recipe", ojb_json_text(path));

        ojb_print_json(document);
        return;
    }
    ojb_print(
        "Wrote %s\nCheck it with 'ojbisect doctor', then hunt:\n  ojbisect --%s GOOD..BAD%s%s\n",
        path, checkout->project ? checkout->project : "openj9",
        checkout->project ? "" : " --omr GOOD..BAD",
        !recipe->test.run                             ? " --test CMD"
        : ojb_pairs_get(recipe->test.needs, "target") ? " --target NAME"
                                                      : "");
}

static bool write_recipe(const OjbCli *cli, const OjbCheckout *checkout, const char *path,
                         GError **error)
{
    const char *named = ojb_cli_value(cli, "recipe");
    g_autoptr(OjbRecipe) base = named ? ojb_recipe_load(named, error) : NULL;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    OjbAnswers answers = {.extends = checkout->project ? NULL : "openj9",
                          .build = ojb_cli_value(cli, "build"),
                          .clean = ojb_cli_value(cli, "clean"),
                          .product = ojb_cli_value(cli, "product"),
                          .test = ojb_cli_value(cli, "test"),
                          .compile_tests = ojb_cli_value(cli, "compile-tests")};

    if (named && !base)
        return false;
    if (base && strcmp(base->source, path) == 0)
        return ojb_fail_usage(error, "'%s' cannot extend itself", path);
    if (base)
        answers.extends = ojb_recipe_preset_text(named) ? named : base->source;
    if (!interview(checkout, base, &answers, texts, error))
        return false;

    g_autofree char *text = ojb_starter_write(checkout, &answers);
    g_autoptr(OjbRecipe) recipe = ojb_recipe_parse(text, strlen(text), path, error);
    if (!recipe)
        g_prefix_error(error, "nothing was written, because the recipe would be invalid: ");
    if (!recipe || !ojb_file_write(path, text, error))
        return false;
    print_result(cli, path, recipe, checkout);
    return true;
}

static bool run(OjbCli *cli, GError **error)
{
    g_autofree char *folder =
        g_canonicalize_filename(cli->words->len ? cli->words->pdata[0] : ".", NULL);
    g_auto(OjbCheckout) checkout = {0};

    if (!ojb_checkout_detect(folder, &cli->observer, &checkout, error))
        return false;

    g_autofree char *path = g_build_filename(checkout.top, OJB_RECIPE_FILE, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !ojb_cli_value(cli, "force"))
        return ojb_fail_usage(error, "'%s' exists already: edit it, or give --force", path);
    return write_recipe(cli, &checkout, path, error);
}

const OjbCommand ojb_command_init = {
    .name = "init",
    .usage = "[DIR]",
    .summary = "look at a checkout, ask for its commands, and write " OJB_RECIPE_FILE,
    .examples = "ojbisect init\n"
                "ojbisect init --build make --test 'make check'\n"
                "ojbisect init --build 'sh \"$OJB_RECIPE_DIR/build.sh\"' --recipe tkg\n"
                "ojbisect init --build make --product bin --test '\"$OJB_PRODUCT/selftest\"'\n",
    .options = {options},
    .max_words = 1,
    .run = run,
};
