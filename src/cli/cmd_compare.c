#include "builds_given.h"

#include "ojbisect/base/units.h"
#include "ojbisect/cli/output.h"
#include "ojbisect/render/render.h"
#include "ojbisect/search/compare.h"

#define DEFAULT_RUNS 1000
#define MAX_RUNS 10000000

static const OjbOption options[] = {
    {"before", "K/N|DIR|NAME=SHA", "failures/runs such as 1/60, or a build to run"},
    {"after", "K/N|DIR|NAME=SHA", "the same for the build that should have the fix"},
    {"runs", "N", "the most runs of each build (default " G_STRINGIFY(DEFAULT_RUNS) ")"},
    {"report", "FILE|URL|-", "take the test, its options and the symptom from a failure report"},
    {"build", "CMD", "the build command", "build.run"},
    {NULL},
};

typedef struct {
    const char *option;
    OjbTally **counts;
    OjbCandidate **candidate;
    char **product;
} Side;

static bool read_counts(const Side *side, const char *text, GError **error)
{
    g_auto(GStrv) numbers = g_strsplit(text, "/", 2);
    unsigned failures = 0;
    unsigned runs = 0;

    if (!ojb_count_parse(numbers[1], 1, MAX_RUNS, &runs, error) ||
        !ojb_count_parse(numbers[0], 0, runs, &failures, error)) {
        g_prefix_error(error, "%s: '%s' must be failures/runs: ", side->option, text);
        return false;
    }
    *side->counts = ojb_struct_new(&ojb_tally_type);
    **side->counts = (OjbTally){runs - failures, failures};
    return true;
}

static bool read_side(const OjbCli *cli, OjbRecipe *recipe, const Side *side, GError **error)
{
    const char *text = ojb_cli_value(cli, side->option + strlen("--"));

    if (!text)
        return ojb_fail_usage(error, "give %s: a count such as 1/60, a folder, or NAME=SHA",
                              side->option);
    if (g_regex_match_simple("^\\s*-?\\d+\\s*/\\s*-?\\d+\\s*$", text, 0, 0))
        return read_counts(side, text, error);
    if (g_file_test(text, G_FILE_TEST_IS_DIR))
        *side->product = ojb_cli_product(recipe, text, error);
    else if (strchr(text, '='))
        *side->candidate = ojb_cli_candidate(cli, recipe, side->option, text, error);
    else
        ojb_fail_usage(error, "%s: '%s' is not a count such as 1/60, a folder, or NAME=SHA",
                       side->option, text);
    return *side->product || *side->candidate;
}

/* Nothing runs, so nothing is stored. */
static void compare_counts(OjbCli *cli, const OjbCompareResult *counts, double confidence)
{
    const bool decided =
        ojb_change_of(counts->before, counts->after, confidence) != OJB_CHANGE_UNDECIDED;

    if (cli->json) {
        g_autoptr(json_t) result = json_pack("{siss}", "format", 1, "kind", "compare");

        ojb_render_comparison_into(result, counts, confidence);
        ojb_print_json(result);
    } else {
        g_autofree char *text = ojb_render_comparison(counts, confidence);

        ojb_print("%s", text);
    }
    cli->exit = decided ? OJB_EXIT_OK : OJB_EXIT_NO_ANSWER;
}

static bool compare(OjbCli *cli, GError **error)
{
    g_autoptr(OjbSessionRequest) request = ojb_session_request_new();
    g_autoptr(OjbRecipe) recipe = ojb_cli_reported_test(cli, request, error);
    const Side before = {"--before", &request->counts_before, &request->candidate,
                         &request->product};
    const Side after = {"--after", &request->counts_after, &request->after_candidate,
                        &request->after_product};

    request->runs = DEFAULT_RUNS;
    if (!recipe || !ojb_cli_count(cli, "runs", 1, MAX_RUNS, &request->runs, error) ||
        !read_side(cli, recipe, &before, error) || !read_side(cli, recipe, &after, error))
        return false;
    if (request->counts_before && request->counts_after) {
        compare_counts(cli, &(OjbCompareResult){*request->counts_before, *request->counts_after},
                       recipe->search.confidence);
        return true;
    }
    if (recipe->test.metric)
        return ojb_fail_usage(error, "compare needs a test that fails, and test.metric makes this "
                                     "one a measurement");
    g_autofree char *title =
        g_strdup_printf("%s against %s", ojb_cli_value(cli, "after"), ojb_cli_value(cli, "before"));
    return ojb_cli_start_session(cli, OJB_SESSION_COMPARE, title, recipe, request, error);
}

const OjbCommand ojb_command_compare = {
    .name = "compare",
    .usage = "--before X --after X",
    .summary = "tell whether a failure is fixed, from two builds or their counts",
    .examples = "ojbisect compare --before 1/60 --after 0/500\n"
                "ojbisect compare --before nightly-jdk --after openj9=my-fix --jobs 8\n",
    .options = {options, ojb_test_options},
    .run = compare,
};
