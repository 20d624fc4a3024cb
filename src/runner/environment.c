/* Values reach commands only as variables, never as shell text. */

#include "internal.h"

#include "ojbisect/base/text.h"
#include "ojbisect/builds/key.h"

void ojb_environment_add(GPtrArray *env, const char *name, const char *value)
{
    g_ptr_array_add(env, g_strconcat(name, "=", value, NULL));
}

GStrv ojb_environment_end(GPtrArray *env)
{
    g_ptr_array_add(env, NULL);
    return (GStrv)g_ptr_array_free(env, FALSE);
}

static GPtrArray *common(const OjbRecipe *recipe, const OjbCandidate *candidate,
                         const char *workspace, unsigned jobs)
{
    GPtrArray *env = g_ptr_array_new_with_free_func(g_free);

    ojb_environment_add(env, "OJB_RECIPE_DIR", recipe->dir);
    if (workspace)
        ojb_environment_add(env, "OJB_WORKSPACE", workspace);
    g_ptr_array_add(env, g_strdup_printf("OJB_JOBS=%u", jobs));
    for (unsigned i = 0; i < recipe->vars->len; i++) {
        const OjbPair *var = recipe->vars->pdata[i];

        g_ptr_array_add(env, ojb_text_variable("OJB_VAR_", var->name, var->value));
    }
    for (unsigned i = 0; candidate && i < candidate->count; i++) {
        const OjbPin *pin = &candidate->pins[i];

        g_ptr_array_add(env, ojb_text_variable("OJB_SHA_", pin->component, pin->commit));
    }
    return env;
}

/* A build gets only what is part of its cache key. Anything else could make the cache wrong. */
GPtrArray *ojb_environment_of_build(const OjbRunner *runner, const OjbCandidate *candidate,
                                    const char *workspace)
{
    const OjbRecipe *recipe = runner->recipe;
    g_autoptr(OjbCandidate) sources = ojb_candidate_of_role(recipe, candidate, OJB_ROLE_BUILD);
    const char *jobs = g_getenv("OJB_JOBS");
    const unsigned asked = jobs ? (unsigned)g_ascii_strtoull(jobs, NULL, 10) : 0;

    return common(recipe, sources, workspace, asked > 0 ? asked : g_get_num_processors());
}

static void add_links(GPtrArray *env, const OjbProduct *product)
{
    g_autofree char *urls = ojb_product_urls(product);
    g_autofree char *commits = ojb_candidate_text(product->candidate);

    ojb_environment_add(env, "OJB_PRODUCT_URL", product->url);
    ojb_environment_add(env, "OJB_PRODUCT_URLS", urls);
    ojb_environment_add(env, "OJB_PRODUCT_COMMITS", commits);
}

static void add_spec(GPtrArray *env, const OjbRunSpec *spec)
{
    g_autofree char *options = spec->options ? g_strjoinv(" ", spec->options) : g_strdup("");

    ojb_environment_add(env, "OJB_OPTIONS", options);
    for (char **variable = spec->env; variable && *variable; variable++)
        g_ptr_array_add(env, g_strdup(*variable));
}

GPtrArray *ojb_environment_of_test(const OjbRunner *runner, const OjbRunSpec *spec,
                                   const OjbProduct *product, const char *workspace)
{
    const OjbRecipe *recipe = runner->recipe;
    GPtrArray *env = common(recipe, spec->candidate, workspace, ojb_recipe_jobs(recipe));
    const char *folder = spec->product || !product ? spec->product : product->path;

    if (folder)
        ojb_environment_add(env, "OJB_PRODUCT", folder);
    if (product && product->url)
        add_links(env, product);
    g_auto(GStrv) extras = ojb_extras_of(runner, spec, product);
    for (char **extra = extras; *extra; extra++)
        g_ptr_array_add(env, g_strdup(*extra));
    ojb_environment_add(env, "OJB_TARGET", recipe->test.target ? recipe->test.target : "");
    ojb_environment_add(env, "OJB_SUBTEST", "");
    ojb_environment_add(env, "OJB_JIT_OPTIONS", "");
    add_spec(env, spec);
    return env;
}

GPtrArray *ojb_environment_to_expand(const OjbRecipe *recipe, const OjbRunSpec *spec)
{
    GPtrArray *env = g_ptr_array_new_with_free_func(g_free);

    /*
     * The run's variables are added before test.env, which may refer to them, and again after it,
     * to override it.
     */
    add_spec(env, spec);
    for (unsigned i = 0; i < recipe->test.env->len; i++) {
        const OjbPair *pair = recipe->test.env->pdata[i];

        ojb_environment_add(env, pair->name, pair->value);
    }
    add_spec(env, spec);
    return env;
}

GStrv ojb_runner_environment(OjbRunner *runner, const OjbRunSpec *spec, GError **error)
{
    g_autoptr(OjbProduct) product = NULL;
    g_autofree char *conflict = NULL;
    g_autofree char *workspace = ojb_test_dirs_sources(runner, spec, &conflict, error);

    if ((!workspace && !conflict) || !ojb_runner_product(runner, spec, &product, error))
        return NULL;
    g_auto(OjbRunSpec) whole = ojb_run_spec_copy(spec);
    ojb_session_add_settings(runner->session, &whole);
    GStrv env = ojb_environment_end(ojb_environment_of_test(runner, &whole, product, workspace));
    for (unsigned i = 0; i < runner->recipe->test.env->len; i++) {
        const OjbPair *pair = runner->recipe->test.env->pdata[i];
        g_autofree char *value = ojb_job_expand(pair->value, env);

        env = g_environ_setenv(env, pair->name, value, TRUE);
    }
    return env;
}
