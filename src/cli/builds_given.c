#include "builds_given.h"

#include "ojbisect/hunt/farm.h"

const OjbOption ojb_one_build_options[] = {
    {"at", "NAME=SHA,...", "the commits to build; other components are taken from the same date"},
    {"product", "DIR", "a build to test as it is, such as a JDK image"},
    {"build", "CMD", "the build command", "build.run"},
    {NULL},
};

OjbCandidate *ojb_cli_candidate(const OjbCli *cli, OjbRecipe *recipe, const char *option,
                                const char *text, GError **error)
{
    g_autofree char *state = ojb_cli_state_path(cli);
    g_autoptr(OjbHistory) history = ojb_history_open(recipe, state, &cli->observer);
    g_autoptr(OjbCandidate) pins = ojb_candidate_parse(text, error);

    if (!pins) {
        g_prefix_error(error, "%s: ", option);
        return NULL;
    }
    if (!ojb_hunt_check_recipe(recipe, state, error))
        return NULL;
    if (!ojb_recipe_add_nightlies(recipe, &cli->observer, error))
        return NULL;
    return ojb_history_complete(history, pins, error);
}

char *ojb_cli_product(const OjbRecipe *recipe, const char *folder, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        ojb_fail_usage(error, "no such product folder: '%s'", folder);
        return NULL;
    }
    return ojb_recipe_check_test(recipe, error) ? g_canonicalize_filename(folder, NULL) : NULL;
}

bool ojb_cli_one_build(const OjbCli *cli, OjbRecipe *recipe, OjbSessionRequest *request,
                       GError **error)
{
    const char *product = ojb_cli_value(cli, "product");
    const char *at = ojb_cli_value(cli, "at");

    if (!product == !at)
        return ojb_fail_usage(error, "give exactly one of --at and --product");
    if (product)
        request->product = ojb_cli_product(recipe, product, error);
    else
        request->candidate = ojb_cli_candidate(cli, recipe, "--at", at, error);
    return request->product || request->candidate;
}

char *ojb_build_label(const OjbCandidate *candidate, const char *product)
{
    return candidate ? ojb_candidate_label(candidate) : g_strdup(product);
}

OjbRecipe *ojb_cli_reported_test(const OjbCli *cli, OjbSessionRequest *request, GError **error)
{
    g_auto(OjbRequest) asked = ojb_request_of(ojb_cli_recipe(cli, error));

    if (!asked.recipe || !ojb_cli_add_report(cli, &asked, error))
        return NULL;
    request->symptom = g_steal_pointer(&asked.symptom);
    return g_steal_pointer(&asked.recipe);
}

bool ojb_cli_start_session(OjbCli *cli, OjbSessionKind kind, const char *title,
                           const OjbRecipe *recipe, const OjbSessionRequest *request,
                           GError **error)
{
    g_auto(OjbOpened) opened = {ojb_cli_store(cli, OJB_STORE_CREATE, error)};

    if (opened.store)
        opened.session = ojb_session_create(opened.store, kind, title, recipe, request, error);
    if (!opened.session)
        return false;
    ojb_cli_note_options(cli, opened.session);
    return ojb_cli_drive(cli, opened.session, error);
}
