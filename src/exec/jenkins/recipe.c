/* Whether a recipe tells its Jenkins jobs which candidate they work on. */

#include "ojbisect/exec/jenkins.h"

#include "parameters.h"

/* Without the variable, the job would take its own default for every candidate. */
static bool check_passed(const OjbExecutorRecipe *where, const char *variable, const char *what,
                         GError **error)
{
    return ojb_jenkins_passes(where, variable) ||
           ojb_fail_usage(error,
                          "no parameter tells the Jenkins job '%s' which %s: map one to ${%s}",
                          where->job, what, variable);
}

static bool check_commit(const OjbExecutorRecipe *where, const OjbComponent *component,
                         const char *verb, GError **error)
{
    g_autofree char *variable = ojb_jenkins_commit_variable(component->name);
    g_autofree char *what = g_strdup_printf("commit of %s to %s", component->name, verb);

    if (component->patches[0])
        return ojb_fail_usage(error, "Jenkins cannot put patches on %s", component->name);
    return check_passed(where, variable, what, error);
}

static bool check_builds(const OjbRecipe *recipe, GError **error)
{
    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];

        if (component->role == OJB_ROLE_BUILD &&
            !check_commit(&recipe->build_executor, component, "build", error))
            return false;
    }
    return true;
}

static bool check_tests(const OjbRecipe *recipe, GError **error)
{
    if (recipe->build.run[0] && recipe->build_executor.kind != OJB_EXECUTOR_JENKINS)
        return ojb_fail_usage(error, "Jenkins cannot test what build.run leaves in the state "
                                     "folder: build on Jenkins too, or test elsewhere");
    return ojb_jenkins_passes(&recipe->test_executor, "OJB_PRODUCT_URLS") ||
           check_passed(&recipe->test_executor, "OJB_PRODUCT_URL", "product to test", error);
}

bool ojb_jenkins_check_recipe(const OjbRecipe *recipe, GError **error)
{
    return (recipe->build_executor.kind != OJB_EXECUTOR_JENKINS || check_builds(recipe, error)) &&
           (recipe->test_executor.kind != OJB_EXECUTOR_JENKINS || check_tests(recipe, error));
}

bool ojb_jenkins_check_moving(const OjbRecipe *recipe, const char *name, GError **error)
{
    const OjbComponent *component = ojb_recipe_component(recipe, name);

    if (recipe->test_executor.kind != OJB_EXECUTOR_JENKINS || component->role != OJB_ROLE_TEST)
        return true;
    return check_commit(&recipe->test_executor, component, "test with", error);
}
