#include "ojbisect/cli/result.h"
#include "ojbisect/hunt/grind.h"

#define DEFAULT_RUNS 100
#define MAX_RUNS 10000000

static const OjbOption options[] = {
    {"at", "NAME=SHA,...", "the candidate; other components are held at its date"},
    {"product", "DIR", "a build to test as it is, such as a JDK image"},
    {"runs", "N", "how often to run the test (default " G_STRINGIFY(DEFAULT_RUNS) ")"},
    {"build", "CMD", "the build command", "build.run"},
    {NULL},
};

static bool find_candidate(const OjbCli *cli, const OjbRecipe *recipe, OjbRunSpec *subject,
                           GError **error)
{
    g_autofree char *state = ojb_cli_state_path(cli);
    g_autoptr(OjbHistory) history = ojb_history_open(recipe, state, &cli->observer);
    g_autoptr(OjbCandidate) pins = ojb_candidate_parse(ojb_cli_value(cli, "at"), error);

    if (!pins) {
        g_prefix_error(error, "--at: ");
        return false;
    }
    if (ojb_hunt_check_recipe(recipe, state, error))
        subject->candidate = ojb_history_complete(history, pins, error);
    return subject->candidate != NULL;
}

static bool find_subject(const OjbCli *cli, const OjbRecipe *recipe, OjbRunSpec *subject,
                         GError **error)
{
    const char *product = ojb_cli_value(cli, "product");

    if (!product == !ojb_cli_value(cli, "at"))
        return ojb_fail_usage(error, "give exactly one of --at and --product");
    if (!product)
        return find_candidate(cli, recipe, subject, error);
    subject->product = g_canonicalize_filename(product, NULL);
    if (!g_file_test(product, G_FILE_TEST_IS_DIR))
        return ojb_fail_usage(error, "no such product folder: '%s'", product);
    return ojb_recipe_check_test(recipe, error);
}

static bool grind(OjbCli *cli, GError **error)
{
    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, error);
    g_auto(OjbRunSpec) subject = {0};
    g_auto(OjbOpened) opened = {0};
    unsigned runs = DEFAULT_RUNS;

    if (!recipe || !ojb_cli_count(cli, "runs", 1, MAX_RUNS, &runs, error) ||
        !find_subject(cli, recipe, &subject, error))
        return false;
    opened.store = ojb_cli_store(cli, OJB_STORE_CREATE, error);
    opened.session =
        opened.store ? ojb_grind_create(opened.store, recipe, &subject, runs, error) : NULL;
    if (!opened.session)
        return false;
    ojb_cli_note_options(cli, opened.session);
    return ojb_cli_drive(cli, opened.session, error);
}

const OjbCommand ojb_command_grind = {
    .name = "grind",
    .usage = "--at NAME=SHA,... | --product DIR [--runs N]",
    .summary = "measure how often one build fails, by symptom and host",
    .examples = "ojbisect grind --at openj9=bfaeffa,omr=1bcf969 --runs 200 --jobs 8\n"
                "ojbisect grind --product jdk --test '\"$OJB_PRODUCT/bin/java\" -cp /tests Sum'\n",
    .options = {options, ojb_test_options},
    .run = grind,
};
