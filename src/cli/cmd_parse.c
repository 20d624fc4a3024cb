#include "ojbisect/cli/output.h"
#include "ojbisect/cli/sessions.h"
#include "ojbisect/issue/issue.h"
#include "ojbisect/recipe/credentials.h"

static bool run(OjbCli *cli, GError **error)
{
    const char *source = cli->words->len > 0 ? cli->words->pdata[0] : NULL;
    const char *good = ojb_cli_value(cli, "good-report");
    const char *bad = ojb_cli_value(cli, "bad-report");

    if (!source && !good && !bad)
        return ojb_fail_usage(error,
                              "no report given: name a file or URL, or - for standard input");
    /* The recipe only says which servers get the tokens, so one that is broken stops nothing. */
    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, NULL);
    g_autoptr(OjbHttp) http = ojb_recipe_http(recipe, &cli->observer);
    g_autoptr(OjbIssueFacts) report = ojb_issue_load(http, source, good, bad, error);
    if (!report)
        return false;
    if (cli->json) {
        g_autoptr(json_t) json = ojb_issue_to_json(report);

        ojb_print_json(json);
    } else {
        g_autofree char *text = ojb_issue_describe(report);

        ojb_print("%s", text);
    }
    return true;
}

static const OjbOption options[] = {
    {"good-report", "FILE|URL", "a log or banner of the last good build"},
    {"bad-report", "FILE|URL", "a log or banner of the first bad build"},
    {NULL},
};

const OjbCommand ojb_command_parse = {
    .name = "parse",
    .usage = "FILE|URL|-",
    .summary = "show what a failure report says, and where",
    .examples = "ojbisect parse issue.md\n"
                "ojbisect parse --good-report monday.log --bad-report tuesday.log --json\n",
    .options = {options},
    .max_words = 1,
    .run = run,
};
