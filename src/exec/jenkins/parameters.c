#include "parameters.h"

#include "ojbisect/base/text.h"
#include "ojbisect/exec/jenkins.h"

static bool check_variables(const OjbPair *parameter, GStrv env, GError **error)
{
    for (const char *at = parameter->value; (at = strstr(at, "${OJB_")); at++) {
        g_autofree char *name = g_strndup(at + 2, strcspn(at + 2, "}"));

        /* An empty SHA or URL would make the job fall back on its default. */
        if (!g_environ_getenv(env, name) && strcmp(name, "OJB_JIT_OPTIONS") != 0)
            return ojb_fail_usage(error, "the Jenkins parameter '%s' uses '%s', which is not set",
                                  parameter->name, name);
    }
    return true;
}

GStrv ojb_jenkins_form(const OjbExecutorRecipe *where, const OjbJob *job, GError **error)
{
    g_autoptr(GStrvBuilder) form = g_strv_builder_new();

    for (unsigned i = 0; i < where->parameters->len; i++) {
        const OjbPair *parameter = g_ptr_array_index(where->parameters, i);
        g_autofree char *value = ojb_job_expand(parameter->value, job->env);

        if (!check_variables(parameter, job->env, error))
            return NULL;
        g_strv_builder_add_many(form, parameter->name, g_strstrip(value), NULL);
    }
    return g_strv_builder_end(form);
}

/* Without the variable, the job would take its own default for every candidate. */
static bool check_passed(const OjbExecutorRecipe *where, const char *variable, const char *what,
                         GError **error)
{
    g_autofree char *reference = g_strconcat("${", variable, "}", NULL);

    for (unsigned i = 0; i < where->parameters->len; i++) {
        if (strstr(((const OjbPair *)where->parameters->pdata[i])->value, reference))
            return true;
    }
    return ojb_fail_usage(error, "no parameter tells the Jenkins job '%s' which %s: map one to %s",
                          where->job, what, reference);
}

static bool check_builds(const OjbRecipe *recipe, GError **error)
{
    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];
        g_autofree char *variable = ojb_text_variable("OJB_SHA_", component->name, "");
        g_autofree char *what = g_strdup_printf("commit of %s to build", component->name);

        if (component->role != OJB_ROLE_BUILD)
            continue;
        if (component->patches[0])
            return ojb_fail_usage(error, "Jenkins cannot put patches on %s", component->name);
        *strchr(variable, '=') = '\0';
        if (!check_passed(&recipe->build_executor, variable, what, error))
            return false;
    }
    return true;
}

static bool check_tests(const OjbRecipe *recipe, GError **error)
{
    if (recipe->build.run[0] && recipe->build_executor.kind != OJB_EXECUTOR_JENKINS)
        return ojb_fail_usage(error, "Jenkins cannot test what build.run leaves in the state "
                                     "folder: build on Jenkins too, or test elsewhere");
    return check_passed(&recipe->test_executor, "OJB_PRODUCT_URL", "product to test", error);
}

bool ojb_jenkins_check_recipe(const OjbRecipe *recipe, GError **error)
{
    return (recipe->build_executor.kind != OJB_EXECUTOR_JENKINS || check_builds(recipe, error)) &&
           (recipe->test_executor.kind != OJB_EXECUTOR_JENKINS || check_tests(recipe, error));
}

/* Jenkins spreads parameters over the members of a list, most of which have none. */
static json_t *index_by_name(const json_t *object, const char *list, const char *member)
{
    const json_t *holders = json_object_get(object, list);
    json_t *index = json_object();

    for (size_t i = 0; i < json_array_size(holders); i++) {
        const json_t *parameters = json_object_get(json_array_get(holders, i), member);

        for (size_t j = 0; j < json_array_size(parameters); j++) {
            json_t *parameter = json_array_get(parameters, j);

            json_object_set(index, ojb_json_get_text(parameter, "name"), parameter);
        }
    }
    return index;
}

static bool refuse_parameter(const char *job, const char *name, json_t *definitions, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *key = NULL;
    json_t *definition = NULL;

    json_object_foreach(definitions, key, definition)
        g_strv_builder_add(builder, key);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    const char *nearest = ojb_text_nearest(name, (const char *const *)names);

    if (!nearest)
        return ojb_fail_usage(error, "the Jenkins job '%s' has no parameters, so not '%s'", job,
                              name);
    return ojb_fail_usage(error, "the Jenkins job '%s' has no parameter '%s': the nearest is '%s'",
                          job, name, nearest);
}

bool ojb_jenkins_accepts(const OjbExecutorRecipe *where, const json_t *declared, GStrv form,
                         GError **error)
{
    g_autoptr(json_t) definitions = index_by_name(declared, "property", "parameterDefinitions");

    if (json_is_false(json_object_get(declared, "buildable")))
        return ojb_fail_usage(error, "the Jenkins job '%s' is disabled", where->job);
    for (unsigned i = 0; i < where->parameters->len; i++) {
        const OjbPair *parameter = g_ptr_array_index(where->parameters, i);
        const json_t *definition = json_object_get(definitions, parameter->name);
        g_auto(GStrv) choices = ojb_json_dup_strings(definition, "choices");

        if (!definition)
            return refuse_parameter(where->job, parameter->name, definitions, error);
        if (form && choices[0] && !g_strv_contains((const char *const *)choices, form[2 * i + 1]))
            return ojb_fail_usage(error, "the Jenkins job '%s' has no choice '%s' for '%s'",
                                  where->job, form[2 * i + 1], parameter->name);
    }
    return true;
}

static bool has_value(const json_t *parameter, const char *text)
{
    const json_t *value = json_object_get(parameter, "value");

    if (json_is_boolean(value))
        return json_is_true(value) == (g_ascii_strcasecmp(text, "true") == 0);
    /* That of a password is not shown. */
    return !json_is_string(value) || strcmp(json_string_value(value), text) == 0;
}

const char *ojb_jenkins_difference(const json_t *given, GStrv form)
{
    g_autoptr(json_t) parameters = index_by_name(given, "actions", "parameters");

    for (; *form; form += 2) {
        const json_t *parameter = json_object_get(parameters, form[0]);

        if (!parameter || !has_value(parameter, form[1]))
            return form[0];
    }
    return NULL;
}
