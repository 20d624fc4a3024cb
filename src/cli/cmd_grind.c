#include "builds_given.h"

#define DEFAULT_RUNS 100
#define MAX_RUNS 10000000

static const OjbOption options[] = {
    {"runs", "N", "how often to run the test (default " G_STRINGIFY(DEFAULT_RUNS) ")"},
    {"report", "FILE|URL|-", "take the test, its options and the symptom from a failure report"},
    {NULL},
};

static bool grind(OjbCli *cli, GError **error)
{
    g_autoptr(OjbSessionRequest) request = ojb_session_request_new();
    g_autoptr(OjbRecipe) recipe = ojb_cli_reported_test(cli, request, error);

    request->runs = DEFAULT_RUNS;
    if (!recipe || !ojb_cli_count(cli, "runs", 1, MAX_RUNS, &request->runs, error) ||
        !ojb_cli_one_build(cli, recipe, request, error))
        return false;
    g_autofree char *title = ojb_build_label(request->candidate, request->product);
    return ojb_cli_start_session(cli, OJB_SESSION_GRIND, title, recipe, request, error);
}

const OjbCommand ojb_command_grind = {
    .name = "grind",
    .usage = "--at NAME=SHA,... | --product DIR [--runs N]",
    .summary = "measure how often one build fails, by symptom and host",
    .examples = "ojbisect grind --at openj9=bfaeffa,omr=1bcf969 --runs 200 --jobs 8\n"
                "ojbisect grind --product jdk --test '\"$OJB_PRODUCT/bin/java\" -cp /tests Sum'\n",
    .options = {ojb_one_build_options, options, ojb_test_options},
    .run = grind,
};
