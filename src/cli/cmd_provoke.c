/* The two commands that experiment with one failing build. */

#include "builds_given.h"

static const OjbOption options[] = {
    {"report", "FILE|URL|-", "take the test, its options and the symptom from a failure report"},
    {"runs", "N", "the most runs to wait for a failure (default 1000)", "search.reproduce_runs"},
    {NULL},
};

static bool start(OjbCli *cli, OjbSessionKind kind, GError **error)
{
    g_autoptr(OjbSessionRequest) request = ojb_session_request_new();
    g_autoptr(OjbRecipe) recipe = ojb_cli_reported_test(cli, request, error);

    if (!recipe || !ojb_cli_one_build(cli, recipe, request, error))
        return false;
    if (recipe->test.metric)
        return ojb_fail_usage(error,
                              "%s needs a test that fails, and test.metric makes this one a "
                              "measurement",
                              cli->command->name);
    g_autofree char *title = ojb_build_label(request->candidate, request->product);
    return ojb_cli_start_session(cli, kind, title, recipe, request, error);
}

static bool provoke(OjbCli *cli, GError **error)
{
    return start(cli, OJB_SESSION_PROVOKE, error);
}

static bool isolate(OjbCli *cli, GError **error)
{
    return start(cli, OJB_SESSION_ISOLATE, error);
}

const OjbCommand ojb_command_provoke = {
    .name = "provoke",
    .usage = "--at NAME=SHA,... | --product DIR",
    .summary = "find the settings under which a rare failure shows most often",
    .examples = "ojbisect provoke --product jdk --report failure.txt --jobs 8\n"
                "ojbisect provoke --at openj9=bfaeffa --fail-on ClassCastException\n",
    .options = {ojb_one_build_options, options, ojb_test_options},
    .run = provoke,
};

const OjbCommand ojb_command_isolate = {
    .name = "isolate",
    .usage = "--at NAME=SHA,... | --product DIR",
    .summary = "find the parts of the VM and the options that a failure needs",
    .examples =
        "ojbisect isolate --product jdk --report failure.txt\n"
        "ojbisect isolate --product jdk --option -Xdebug --option -Xjit:count=1,enableOSR\n",
    .options = {ojb_one_build_options, options, ojb_test_options},
    .run = isolate,
};
