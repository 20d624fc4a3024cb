/* What a request takes from Jenkins, and what it has to leave out for it. */

#include "ojbisect/hunt/farm.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/base/text.h"
#include "ojbisect/exec/jenkins.h"
#include "ojbisect/recipe/listed_build.h"

void ojb_request_fit_farm(OjbRequest *request, const OjbObserver *observer)
{
    const unsigned first = request->ranges->len - request->reported;

    for (unsigned i = request->ranges->len; i-- > first;) {
        const OjbRange *range = request->ranges->pdata[i];

        if (ojb_jenkins_check_moving(request->recipe, range->component, NULL))
            continue;
        if (range->good && !ojb_sha_matches(range->good, range->bad))
            ojb_observer_note(
                observer, OJB_NOTE_WARNING,
                "%s changed too, but the Jenkins test job is not given its commit, so "
                "that range is not searched",
                range->component);
        g_ptr_array_remove_index(request->ranges, i);
        request->reported--;
    }
}

/* OpenJ9's pipeline resolves its branches first, and gives the build job their SHAs. */
static OjbCandidate *commits_of(const OjbRecipe *recipe, const json_t *build)
{
    g_autoptr(json_t) parameters = ojb_jenkins_parameters(build);
    OjbCandidate *commits = ojb_candidate_new();

    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];
        const bool is_jcl = strcmp(component->name, "jcl") == 0;
        g_autofree char *stem = g_strconcat(is_jcl ? "openjdk" : component->name, "_sha", NULL);
        g_autofree char *name = g_strdelimit(g_ascii_strup(stem, -1), "-.", '_');
        const char *commit = ojb_json_get_text(parameters, name);

        if (component->role == OJB_ROLE_BUILD && commit && ojb_sha_like(commit))
            ojb_candidate_set(commits, component->name, commit);
    }
    return commits;
}

/* The build as an entry of build.prebuilt, or NULL if it is of no use. */
static char *entry_of(const OjbRecipe *recipe, const OjbJenkins *jenkins, const json_t *build)
{
    g_autofree char *url = ojb_jenkins_build_url(jenkins, ojb_json_get_count(build, "number"));
    g_autofree char *jdk = ojb_jenkins_product(build, url, recipe->build.nightly_artifact, NULL);
    g_autofree char *test_image = ojb_jenkins_test_image(build, url);
    g_autoptr(OjbCandidate) commits = commits_of(recipe, build);
    g_autoptr(GPtrArray) extras = ojb_pairs_new();

    if (!jdk || commits->count == 0 || json_is_true(json_object_get(build, "building")) ||
        g_strcmp0(ojb_json_get_text(build, "result"), "SUCCESS") != 0)
        return NULL;
    if (test_image)
        ojb_pairs_add(extras, OJB_EXTRA_TEST_IMAGE, test_image);
    return ojb_listed_build_text(&(OjbListedBuild){jdk, extras, commits});
}

static const char *nightly_server(const OjbRecipe *recipe)
{
    const char *const servers[] = {recipe->build.nightly_url, recipe->build_executor.url,
                                   recipe->test_executor.url, recipe->triage.jenkins_url};

    for (size_t i = 0; i < G_N_ELEMENTS(servers); i++) {
        if (servers[i])
            return servers[i];
    }
    return NULL;
}

static bool add_builds(OjbRecipe *recipe, const OjbJenkins *jenkins, const json_t *builds,
                       const OjbObserver *observer, GError **error)
{
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    unsigned found = 0;

    g_strv_builder_addv(entries, (const char **)recipe->build.prebuilt);
    for (size_t i = 0; i < json_array_size(builds); i++) {
        g_autofree char *entry = entry_of(recipe, jenkins, json_array_get(builds, i));

        found += entry != NULL;
        if (entry && !g_strv_contains((const char *const *)recipe->build.prebuilt, entry))
            g_strv_builder_add(entries, entry);
    }
    ojb_observer_note(observer, found ? OJB_NOTE_STEP : OJB_NOTE_WARNING,
                      "%s lists %u archived build%s with known commits", jenkins->job, found,
                      ojb_text_plural(found));
    g_auto(GStrv) all = g_strv_builder_end(entries);
    return ojb_recipe_set_list(recipe, "build.prebuilt", (const char *const *)all, jenkins->job,
                               error);
}

bool ojb_recipe_add_nightlies(OjbRecipe *recipe, const OjbObserver *observer, GError **error)
{
    const char *server = nightly_server(recipe);
    g_autoptr(GError) cause = NULL;

    if (!recipe->build.nightly_job)
        return true;
    if (!server)
        return ojb_fail_usage(error, "build.nightly names no Jenkins server: give it a url");
    g_autoptr(OjbJenkins) jenkins = ojb_jenkins_new(server, recipe->build.nightly_job, observer);
    g_autoptr(json_t) job = ojb_jenkins_get(
        jenkins, jenkins->job_url,
        "builds[number,result,building," OJB_JENKINS_FILES "," OJB_JENKINS_GIVEN "]", &cause);
    if (job)
        return add_builds(recipe, jenkins, json_object_get(job, "builds"), observer, error);
    /* Not every JDK and platform has a nightly build. */
    if (jenkins->status == 404) {
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "no Jenkins job '%s' is visible, so no nightly build is used",
                          jenkins->job);
        return true;
    }
    g_propagate_prefixed_error(error, g_steal_pointer(&cause), "cannot list the nightly builds: ");
    return false;
}
