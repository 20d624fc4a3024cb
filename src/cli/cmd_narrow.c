#include "builds_given.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/text.h"
#include "ojbisect/cli/result.h"
#include "ojbisect/hunt/grind.h"
#include "ojbisect/narrow/narrow.h"

static const OjbOption options[] = {
    {"product", "DIR", "the build that fails, such as a JDK image"},
    {"report", "FILE|URL|-", "with --product: take the test and the symptom from a failure report"},
    {"manifest", "FILE", "a hunt's manifest.json, which names the build and the test"},
    {"agent-log", "FILE|-", "read the answer from the output of the JIT debug agent"},
    {"replay", "FILE", "rerun a search's test with the JIT options of the environment"},
    {"method", "SIG", "a method to try first, such as 'java/lang/String.hashCode()I'"},
    {"engine", "NAME", "openj9 or hotspot; default: the recipe's, else the product's"},
    {NULL},
};

typedef struct {
    OjbRecipe *recipe;
    OjbSessionRequest *request;
} Plan;

static void plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->recipe, ojb_recipe_free);
    ojb_struct_free(plan->request);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static bool choose_engine(const OjbCli *cli, const Plan *plan, GError **error)
{
    const char *name = ojb_cli_value(cli, "engine");
    const char *product = plan->request->product;
    const OjbEngine given = plan->recipe->handoff.engine;

    if (name && ojb_text_index(name, OJB_ARGV("openj9", "hotspot")) < 0)
        return ojb_fail_usage(error, "unknown engine '%s': expected openj9 or hotspot", name);
    /* The default preset, which has no file, says openj9 without having seen the product. */
    const bool chosen = (given == OJB_ENGINE_OPENJ9 || given == OJB_ENGINE_HOTSPOT) &&
                        (ojb_cli_value(cli, "recipe") || g_path_is_absolute(plan->recipe->source));
    if (!name && chosen)
        return true;
    if (!name)
        name = product && ojb_narrow_detect_engine(product) == OJB_ENGINE_HOTSPOT ? "hotspot"
                                                                                  : "openj9";
    return ojb_recipe_set(plan->recipe, "handoff.engine", name, "--engine", error);
}

static bool plan_product(const OjbCli *cli, const char *product, Plan *plan, GError **error)
{
    plan->request = ojb_narrow_product_request(product, ojb_cli_value(cli, "method"), error);
    plan->recipe = plan->request ? ojb_cli_reported_test(cli, plan->request, error) : NULL;
    return plan->recipe != NULL;
}

static bool plan_manifest(const OjbCli *cli, const char *path, Plan *plan, GError **error)
{
    g_autoptr(json_t) manifest = ojb_json_read(path, error);

    if (!manifest)
        return false;
    plan->request = ojb_narrow_manifest_request(manifest, ojb_cli_value(cli, "method"), error);
    if (plan->request)
        plan->recipe = ojb_recipe_from_json(json_object_get(manifest, "recipe"), error);
    if (!plan->recipe)
        g_prefix_error(error, "cannot use '%s': ", path);
    return plan->recipe && ojb_cli_override(cli, plan->recipe, error);
}

static bool make_plan(const OjbCli *cli, Plan *plan, GError **error)
{
    const char *product = ojb_cli_value(cli, "product");
    const char *manifest = ojb_cli_value(cli, "manifest");
    const char *agent_log = ojb_cli_value(cli, "agent-log");

    if (agent_log) {
        /* A session has a recipe, but nothing of this one is used. */
        plan->request = ojb_narrow_agent_request(agent_log, error);
        plan->recipe = plan->request ? ojb_recipe_load("openj9", error) : NULL;
        return plan->recipe != NULL;
    }
    if (!(product ? plan_product(cli, product, plan, error)
                  : plan_manifest(cli, manifest, plan, error)))
        return false;
    return ojb_narrow_check_recipe(plan->recipe, error) && choose_engine(cli, plan, error);
}

static bool start_search(OjbCli *cli, const char *source, OjbOpened *opened, GError **error)
{
    g_autofree char *title = g_strconcat("narrow ", source, NULL);
    g_auto(Plan) plan = {0};

    opened->store =
        make_plan(cli, &plan, error) ? ojb_cli_store(cli, OJB_STORE_CREATE, error) : NULL;
    if (opened->store)
        opened->session = ojb_session_create(opened->store, OJB_SESSION_NARROW, title, plan.recipe,
                                             plan.request, error);
    return opened->session != NULL;
}

static bool start_replay(OjbCli *cli, const char *path, OjbOpened *opened, GError **error)
{
    g_auto(OjbRunSpec) subject = {0};
    unsigned runs = 0;
    g_autoptr(OjbRecipe) recipe = ojb_narrow_read_replay(path, &subject, &runs, error);

    if (!recipe || !ojb_cli_override(cli, recipe, error))
        return false;
    opened->store = ojb_cli_store(cli, OJB_STORE_CREATE, error);
    if (opened->store)
        opened->session = ojb_grind_create(opened->store, recipe, &subject, runs, error);
    return opened->session != NULL;
}

static bool run(OjbCli *cli, GError **error)
{
    static const char *const kinds[] = {"product", "manifest", "agent-log", "replay"};
    g_auto(OjbOpened) opened = {0};
    const char *source = NULL;
    unsigned given = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *value = ojb_cli_value(cli, kinds[i]);

        given += value != NULL;
        source = value ? value : source;
    }
    if (given != 1)
        return ojb_fail_usage(error, "give exactly one of --product, --manifest, --agent-log and "
                                     "--replay");
    if (!(ojb_cli_value(cli, "replay") ? start_replay : start_search)(cli, source, &opened, error))
        return false;
    ojb_cli_note_options(cli, opened.session);
    return ojb_cli_drive(cli, opened.session, error);
}

const OjbCommand ojb_command_narrow = {
    .name = "narrow",
    .usage = "--product DIR | --manifest FILE | --agent-log FILE [options]",
    .summary = "find the compiled method and the optimization that make a test fail",
    .examples = "ojbisect narrow --product jdk --test '\"$OJB_PRODUCT/bin/java\" -cp /tests Sum'\n"
                "ojbisect narrow --manifest .ojbisect/sessions/1/manifest.json\n"
                "ojbisect narrow --agent-log console.txt\n",
    .options = {options, ojb_test_options},
    .run = run,
};
