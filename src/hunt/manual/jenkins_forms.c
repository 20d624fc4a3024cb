/* What to paste into the forms of OpenJ9's build pipeline and of the Grinder. */

#include "ojbisect/hunt/manual.h"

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

static json_t *grinder_parameters(const OjbRecipe *recipe, const OjbManualStep *task)
{
    g_autofree char *iterations = g_strdup_printf("%u", task->runs);
    json_t *parameters = json_object();

    set(parameters, "SDK_RESOURCE", "customized");
    set(parameters, "CUSTOMIZED_SDK_URL", "JDK-URL TEST-IMAGES-URL");
    set(parameters, "JDK_IMPL", "openj9");
    set(parameters, "JDK_VERSION", ojb_pairs_get(recipe->vars, "jdk"));
    set(parameters, "PLATFORM", ojb_pairs_get(recipe->vars, "platform"));
    set(parameters, "TARGET", recipe->test.target);
    set(parameters, "TEST_FLAG", ojb_pairs_get(recipe->test.env, "TEST_FLAG"));
    set(parameters, "EXTRA_OPTIONS", ojb_pairs_get(recipe->test.env, "EXTRA_OPTIONS"));
    set(parameters, "ITERATIONS", iterations);
    set(parameters, "OPENJ9_SHA", ojb_candidate_get(task->candidate, "openj9"));
    set_repository(parameters, "ADOPTOPENJDK", ojb_recipe_component(recipe, "aqa-tests"));
    set(parameters, "ADOPTOPENJDK_BRANCH", ojb_candidate_get(task->candidate, "aqa-tests"));
    return parameters;
}

json_t *ojb_manual_parameters(const OjbRecipe *recipe, const OjbManualStep *task)
{
    if (!ojb_recipe_component(recipe, "openj9"))
        return NULL;
    return json_pack("{soso}", "build", build_parameters(recipe, task), "grinder",
                     grinder_parameters(recipe, task));
}
