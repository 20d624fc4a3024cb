#include "ojbisect/cli/output.h"
#include "ojbisect/cli/sessions.h"
#include "ojbisect/triage/triage.h"

static const OjbOption options[] = {
    {"post", NULL, "keep one comment on each hunted issue; needs $GITHUB_TOKEN"},
    {"budget", "TIME", "stop the pass after this long, such as 8h", "triage.budget_per_pass"},
    {"jobs", "N", "how many tests to run at once, in new hunts", "test.jobs"},
    {"confidence", "P", "how sure new hunts must be (default 0.99)", "search.confidence"},
    {NULL},
};

static bool run(OjbCli *cli, GError **error)
{
    const bool post = ojb_cli_value(cli, "post") != NULL;
    g_autofree char *state = ojb_cli_state_path(cli);
    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, error);

    if (!recipe || !ojb_triage_check(recipe, state, post, error))
        return false;
    g_autoptr(OjbStore) store = ojb_cli_store(cli, OJB_STORE_CREATE, error);
    g_autoptr(OjbTriageRun) pass =
        store ? ojb_triage_run(store, recipe, post, &cli->observer, error) : NULL;
    if (!pass)
        return false;

    if (cli->json) {
        g_autoptr(json_t) document = ojb_triage_run_to_json(pass);

        ojb_print_json(document);
    } else {
        g_autofree char *text = ojb_triage_run_to_text(pass);

        ojb_print("%s", text);
    }
    cli->exit = ojb_triage_run_failed(pass) ? OJB_EXIT_MACHINE : OJB_EXIT_OK;
    return true;
}

const OjbCommand ojb_command_triage = {
    .name = "triage",
    .usage = "[--post]",
    .summary = "run the nightly bot once: hunt the failures in new reports",
    .examples = "ojbisect triage\n"
                "ojbisect triage --post --budget 8h\n",
    .options = {options},
    .run = run,
};
