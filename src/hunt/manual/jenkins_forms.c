/* What to paste into the forms of OpenJ9's build pipeline and of the Grinder. */

#include "ojbisect/hunt/manual.h"

#include "ojbisect/exec/jenkins.h"
#include "ojbisect/runner/runner.h"

static void set(json_t *parameters, const char *name, const char *value)
{
    if (value)
        json_object_set_new(parameters, name, ojb_json_text(value));
}

static void set_part(json_t *parameters, const char *prefix, const char *part, const char *value)
{
    g_autofree char *name = g_strconcat(prefix, "_", part, NULL);

    set(parameters, name, value);
}

/* Jenkins cannot see a folder here, so the job's own default stands for such a repository. */
static void set_repository(json_t *parameters, const char *prefix, const OjbComponent *component)
{
    g_autofree char *url = NULL;

    if (!component || g_path_is_absolute(component->repo))
        return;
    url = ojb_url_is_http(component->repo) ? ojb_url_label(component->repo)
                                           : g_strdup(component->repo);
    set_part(parameters, prefix, "REPO", url);
}

static void set_sources(json_t *parameters, const char *prefix, const OjbRecipe *recipe,
                        const OjbManualStep *task, const char *name)
{
    const OjbComponent *component = ojb_recipe_component(recipe, name);

    if (!component)
        return;
    set_repository(parameters, prefix, component);
    set_part(parameters, prefix, "BRANCH", component->ref);
    set_part(parameters, prefix, "SHA", ojb_candidate_get(task->candidate, name));
}

static json_t *build_parameters(const OjbRecipe *recipe, const OjbManualStep *task)
{
    const char *jdk = ojb_pairs_get(recipe->vars, "jdk");
    json_t *parameters = json_object();

    set_sources(parameters, "OPENJ9", recipe, task, "openj9");
    set_sources(parameters, "OMR", recipe, task, "omr");
    if (jdk) {
        g_autofree char *class_library = g_strconcat("OPENJDK", jdk, NULL);
        g_autofree char *version = g_strconcat("Java", jdk, NULL);

        set_sources(parameters, class_library, recipe, task, "jcl");
        set(parameters, version, "true");
    }
    set(parameters, "PLATFORMS", ojb_pairs_get(recipe->vars, "platform"));
    set(parameters, "TESTS_TARGETS", "none");
    set(parameters, "PERSONAL_BUILD", "true");
    return parameters;
}

static void set_count(json_t *parameters, const char *name, unsigned count)
{
    g_autofree char *text = g_strdup_printf("%u", count);

    set(parameters, name, text);
}

/* Each machine runs all of ITERATIONS. */
static void set_runs(json_t *parameters, const OjbManualStep *task)
{
    set_count(parameters, "ITERATIONS", (task->runs + task->machines - 1) / task->machines);
    if (task->machines == 1)
        return;
    set(parameters, "PARALLEL", "NodesByIterations");
    set_count(parameters, "NUM_MACHINES", task->machines);
}

static const char *variable_of(const OjbRecipe *recipe, const OjbRunSpec *spec, const char *name)
{
    const char *value = ojb_pairs_get(recipe->test.env, name);

    for (char **assignment = spec->env; assignment && *assignment; assignment++) {
        if (g_str_has_prefix(*assignment, name) && (*assignment)[strlen(name)] == '=')
            value = *assignment + strlen(name) + 1;
    }
    return value;
}

static void set_options(json_t *parameters, const OjbRecipe *recipe, const OjbRunSpec *spec)
{
    const char *own = variable_of(recipe, spec, "EXTRA_OPTIONS");
    g_autofree char *joined = spec->options ? g_strjoinv(" ", spec->options) : g_strdup("");
    g_autofree char *merging = ojb_jenkins_merging_options(joined);
    g_autofree char *all = g_strstrip(g_strjoin(" ", own ? own : "", merging, NULL));

    set(parameters, "EXTRA_OPTIONS", *all ? all : NULL);
}

static void set_test_sources(json_t *parameters, const OjbRecipe *recipe, const OjbManualStep *task)
{
    const char *group = ojb_pairs_get(recipe->test.env, "BUILD_LIST");
    const OjbComponent *jcl = ojb_recipe_component(recipe, "jcl");
    const OjbComponent *tests = ojb_recipe_component(recipe, "aqa-tests");
    const char *tkg = ojb_candidate_get(task->candidate, "TKG");
    g_autofree char *tkg_branch = tkg ? g_strconcat("adoptium:", tkg, NULL) : NULL;

    set(parameters, "OPENJ9_SHA", ojb_candidate_get(task->candidate, "openj9"));
    if (jcl && group && strstr(group, "openjdk")) {
        set_repository(parameters, "JDK", jcl);
        set(parameters, "JDK_BRANCH", jcl->ref);
        set(parameters, "OPENJDK_SHA", ojb_candidate_get(task->candidate, "jcl"));
    }
    set(parameters, "TKG_OWNER_BRANCH", tkg_branch);
    /* Jenkins loads the Grinder's pipeline from this branch, and would fail on a commit. */
    set_repository(parameters, "ADOPTOPENJDK", tests);
    set(parameters, "ADOPTOPENJDK_BRANCH", tests ? tests->ref : NULL);
}

static json_t *grinder_parameters(const OjbSession *session, const OjbManualStep *task)
{
    static const char *const variables[] = {"BUILD_LIST", "CUSTOM_TARGET", "TEST_FLAG"};
    const OjbRecipe *recipe = session->recipe;
    g_auto(OjbRunSpec) spec = {0};
    json_t *parameters = json_object();

    ojb_session_add_settings(session, &spec);
    set(parameters, "SDK_RESOURCE", "customized");
    set(parameters, "CUSTOMIZED_SDK_URL", task->urls ? task->urls : "JDK-URL TEST-IMAGES-URL");
    set(parameters, "CUSTOMIZED_SDK_URL_CREDENTIAL_ID",
        ojb_pairs_get(recipe->test_executor.parameters, "CUSTOMIZED_SDK_URL_CREDENTIAL_ID"));
    set(parameters, "JDK_IMPL", "openj9");
    set(parameters, "JDK_VERSION", ojb_pairs_get(recipe->vars, "jdk"));
    set(parameters, "PLATFORM", ojb_pairs_get(recipe->vars, "platform"));
    set(parameters, "TARGET", recipe->test.target);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        set(parameters, variables[i], variable_of(recipe, &spec, variables[i]));
    set_options(parameters, recipe, &spec);
    set_runs(parameters, task);
    set_test_sources(parameters, recipe, task);
    return parameters;
}

json_t *ojb_manual_parameters(const OjbSession *session, const OjbManualStep *task)
{
    const OjbRecipe *recipe = session->recipe;

    if (!ojb_recipe_component(recipe, "openj9"))
        return NULL;
    return json_pack("{soso}", "build", build_parameters(recipe, task), "grinder",
                     grinder_parameters(session, task));
}
