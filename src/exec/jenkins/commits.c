#include "commits.h"

#include "parameters.h"

#include "ojbisect/base/sha.h"

/* `wanted` may be NULL. */
static bool check(const char *url, const char *verb, const OjbPin *seen, const char *wanted,
                  const char *advice, GError **error)
{
    if (!wanted || ojb_sha_matches(seen->commit, wanted))
        return true;
    g_autofree char *label = ojb_url_label(url);
    return ojb_fail_usage(error, "the Jenkins build %s %s %s %.10s in place of %.10s. %s", label,
                          verb, seen->component, seen->commit, wanted, advice);
}

static const char *commit_given(const OjbJob *job, const char *component)
{
    g_autofree char *variable = ojb_jenkins_commit_variable(component);

    return g_environ_getenv(job->env, variable);
}

bool ojb_jenkins_check_built(const OjbJob *job, const OjbJenkinsConsole *console, const char *url,
                             GError **error)
{
    g_autoptr(OjbCandidate) built = ojb_banners_commits(&console->built);

    for (unsigned i = 0; i < built->count; i++) {
        const OjbPin *pin = &built->pins[i];
        const char *advice =
            strcmp(pin->component, "jcl") == 0
                ? "On Windows and z/OS, OpenJ9's job always builds the newest class library. To "
                  "accept that, set components.jcl and both parameters OPENJDK_SHA to null"
                : "Check executor.build.parameters";

        if (!check(url, "built", pin, commit_given(job, pin->component), advice, error))
            return false;
    }
    return true;
}

/* A job whose JVM_OPTIONS is set drops EXTRA_OPTIONS without a word. */
static bool check_options(const OjbJob *job, const OjbJenkinsConsole *console, const char *url,
                          GError **error)
{
    const char *given = g_environ_getenv(job->env, "OJB_OPTIONS");

    if (!given || !console->jvm_options)
        return true;
    g_auto(GStrv) options = g_strsplit(given, " ", 0);
    for (char **option = options; *option; option++) {
        if (strstr(console->jvm_options, *option))
            continue;
        g_autofree char *label = ojb_url_label(url);
        return ojb_fail_usage(error,
                              "the Jenkins build %s ran its test without the option '%s'. Leave "
                              "the job's parameter JVM_OPTIONS empty, since it replaces all others",
                              label, *option);
    }
    return true;
}

bool ojb_jenkins_check_tested(const OjbExecutorRecipe *where, const OjbJob *job,
                              const OjbJenkinsConsole *console, const char *url, GError **error)
{
    static const char advice[] = "Check executor.test.parameters";
    /* A product from elsewhere may differ from the candidate in a component that does not move. */
    const char *commits = g_environ_getenv(job->env, "OJB_PRODUCT_COMMITS");
    g_autoptr(OjbCandidate) product = commits ? ojb_candidate_parse(commits, NULL) : NULL;
    g_autoptr(OjbCandidate) jdk = ojb_banners_commits(&console->tested);
    const OjbCandidate *tests = console->tests.commits;

    for (unsigned i = 0; product && i < jdk->count; i++) {
        const OjbPin *pin = &jdk->pins[i];

        if (!check(url, "tested", pin, ojb_candidate_get(product, pin->component), advice, error))
            return false;
    }
    for (unsigned i = 0; tests && i < tests->count; i++) {
        const OjbPin *pin = &tests->pins[i];
        g_autofree char *variable = ojb_jenkins_commit_variable(pin->component);

        if (ojb_jenkins_passes(where, variable) &&
            !check(url, "ran the tests of", pin, commit_given(job, pin->component), advice, error))
            return false;
    }
    return check_options(job, console, url, error);
}
