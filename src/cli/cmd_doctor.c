#include "checkup.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/text.h"
#include "ojbisect/cli/output.h"

typedef struct {
    json_t *checks; /* NULL: they are printed as they come */
    unsigned problems;
    OjbHealth worst;
} Tally;

static void report(OjbHealth health, const char *subject, const char *text, void *data)
{
    static const char *const words[] = {"ok", "warning", "problem", "problem"};
    Tally *tally = data;

    tally->worst = MAX(tally->worst, health);
    tally->problems += health >= OJB_HEALTH_FAULT;
    if (tally->checks)
        json_array_append_new(tally->checks, json_pack("{ssssso}", "subject", subject, "status",
                                                       words[health], "text", ojb_json_text(text)));
    else
        ojb_print("%-8s %-15s %s\n", words[health], subject, text);
}

static bool run(OjbCli *cli, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, &cause);
    g_autofree char *state = ojb_cli_state_path(cli);
    g_autoptr(json_t) checks = cli->json ? json_array() : NULL;
    Tally tally = {.checks = checks};
    const OjbCheckup checkup = {report, &tally};

    if (recipe)
        ojb_checkup_run(&checkup, recipe, state);
    else
        ojb_checkup_fail(&checkup, "recipe", cause);
    if (!ojb_signals_check(error))
        return false;

    if (cli->json) {
        g_autoptr(json_t) document =
            json_pack("{sisbsOso?}", "format", 1, "ok", tally.problems == 0, "checks", checks,
                      "recipe", recipe ? ojb_recipe_to_json(recipe) : NULL);

        ojb_print_json(document);
    } else if (tally.problems > 0) {
        ojb_print("\n%u problem%s to fix before a hunt.\n", tally.problems,
                  ojb_text_plural(tally.problems));
    } else {
        ojb_print("\nNo problem found.\n");
    }
    cli->exit = tally.worst == OJB_HEALTH_MISTAKE ? OJB_EXIT_USAGE
                : tally.worst == OJB_HEALTH_FAULT ? OJB_EXIT_MACHINE
                                                  : OJB_EXIT_OK;
    return true;
}

static const OjbOption options[] = {
    {"build", "CMD", "the build command", "build.run"},
    {NULL},
};

const OjbCommand ojb_command_doctor = {
    .name = "doctor",
    .usage = "",
    .summary = "check the recipe, repositories, disk, executors and tokens",
    .examples = "ojbisect doctor\n"
                "ojbisect doctor --recipe nightly.yaml --var jdk=21\n",
    .options = {options, ojb_test_options},
    .run = run,
};
