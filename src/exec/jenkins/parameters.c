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

char *ojb_jenkins_commit_variable(const char *component)
{
    char *variable = ojb_text_variable("OJB_SHA_", component, "");

    *strchr(variable, '=') = '\0';
    return variable;
}

bool ojb_jenkins_passes(const OjbExecutorRecipe *where, const char *variable)
{
    g_autofree char *reference = g_strconcat("${", variable, "}", NULL);

    for (unsigned i = 0; i < where->parameters->len; i++) {
        if (strstr(((const OjbPair *)where->parameters->pdata[i])->value, reference))
            return true;
    }
    return false;
}

bool ojb_jenkins_can_carry(const OjbExecutorRecipe *where, const OjbRunSpec *spec, GError **error)
{
    if (spec->options && *spec->options && !ojb_jenkins_passes(where, "OJB_OPTIONS"))
        return ojb_fail_usage(error,
                              "no parameter gives the Jenkins job '%s' the JVM options: map one, "
                              "such as a Grinder's EXTRA_OPTIONS, to ${OJB_OPTIONS}",
                              where->job);
    for (char **option = spec->options; option && *option; option++) {
        /* TKG pastes them into commands, at a depth of quoting that differs from test to test. */
        if (strpbrk(*option, " \t\n\"'`$\\;&|<>()"))
            return ojb_fail_usage(
                error,
                "cannot pass the JVM option '%s' through Jenkins, because a shell would change it",
                *option);
    }
    for (char **variable = spec->env; variable && *variable; variable++) {
        g_autofree char *name = g_strndup(*variable, strcspn(*variable, "="));

        if (!ojb_pairs_get(where->parameters, name))
            return ojb_fail_usage(error,
                                  "Jenkins cannot set the variable %s, which is not among the "
                                  "parameters of the job '%s'",
                                  name, where->job);
    }
    return true;
}

/* OpenJ9 heeds only the last -Xjit: or -Xaot:, so ours would drop those of the test itself. */
char *ojb_jenkins_merging_options(const char *options)
{
    const bool clash = strstr(options, "-Xjit:") || strstr(options, "-Xaot:");

    return g_strconcat(clash ? "-XX:+MergeCompilerOptions " : "", options, NULL);
}

static GStrv with_merged_options(GStrv env)
{
    const char *options = g_environ_getenv(env, "OJB_OPTIONS");
    g_autofree char *merging = options ? ojb_jenkins_merging_options(options) : NULL;

    return merging ? g_environ_setenv(g_strdupv(env), "OJB_OPTIONS", merging, TRUE)
                   : g_strdupv(env);
}

/* Jenkins makes variables of a job's parameters, so this is how the test gets its own. */
static char *template_of(const OjbPair *parameter, GStrv test_env)
{
    g_autofree char *prefix = g_strconcat(parameter->name, "=", NULL);
    const char *own = NULL;

    for (; test_env && *test_env; test_env++) {
        if (g_str_has_prefix(*test_env, prefix))
            own = *test_env + strlen(prefix);
    }
    if (own && !strstr(own, "${OJB_OPTIONS}") && strstr(parameter->value, "${OJB_OPTIONS}"))
        return g_strconcat(own, " ", parameter->value, NULL);
    return g_strdup(own && !strstr(parameter->value, "${OJB_") ? own : parameter->value);
}

GStrv ojb_jenkins_form(const OjbExecutorRecipe *where, const OjbJob *job, GError **error)
{
    g_autoptr(GStrvBuilder) form = g_strv_builder_new();
    g_auto(GStrv) env = with_merged_options(job->env);

    for (unsigned i = 0; i < where->parameters->len; i++) {
        const OjbPair *parameter = g_ptr_array_index(where->parameters, i);
        g_autofree char *template = template_of(parameter, job->late_env);
        g_autofree char *value = ojb_job_expand(template, env);

        if (!check_variables(&(OjbPair){parameter->name, template}, env, error))
            return NULL;
        g_strv_builder_add_many(form, parameter->name, g_strstrip(value), NULL);
    }
    return g_strv_builder_end(form);
}

static json_t *definitions_of(const json_t *job)
{
    const json_t *properties = json_object_get(job, "property");
    json_t *index = json_object();

    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *list = json_object_get(json_array_get(properties, i), "parameterDefinitions");

        for (size_t j = 0; j < json_array_size(list); j++) {
            json_t *definition = json_array_get(list, j);

            json_object_set(index, ojb_json_get_text(definition, "name"), definition);
        }
    }
    return index;
}

static bool starts_other_builds(const json_t *definitions)
{
    g_auto(GStrv) types = ojb_json_dup_strings(json_object_get(definitions, "JOB_TYPE"), "choices");

    return g_strcmp0(types[0], "pipeline") == 0 || (json_object_get(definitions, "PLATFORMS") &&
                                                    json_object_get(definitions, "TESTS_TARGETS"));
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
    g_autoptr(json_t) definitions = definitions_of(declared);

    if (json_is_false(json_object_get(declared, "buildable")))
        return ojb_fail_usage(error, "the Jenkins job '%s' is disabled", where->job);
    if (starts_other_builds(definitions))
        return ojb_fail_usage(error,
                              "the Jenkins job '%s' only starts other jobs, and has no JDK among "
                              "its files: name one such as Build_JDK17_x86-64_linux_Personal",
                              where->job);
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

static bool has_value(const json_t *value, const char *text)
{
    if (json_is_boolean(value))
        return json_is_true(value) == (g_ascii_strcasecmp(text, "true") == 0);
    /* Jenkins does not show the value of a password parameter. */
    return !json_is_string(value) || strcmp(json_string_value(value), text) == 0;
}

const char *ojb_jenkins_difference(const json_t *given, GStrv form)
{
    g_autoptr(json_t) parameters = ojb_jenkins_parameters(given);

    for (; *form; form += 2) {
        const json_t *parameter = json_object_get(parameters, form[0]);

        if (!parameter || !has_value(parameter, form[1]))
            return form[0];
    }
    return NULL;
}
