/* Creating and opening a hunt. */

#include "ojbisect/hunt/hunt.h"

#include "available_builds.h"

#include "ojbisect/base/files.h"
#include "ojbisect/exec/jenkins.h"

bool ojb_hunt_check_recipe(const OjbRecipe *recipe, const char *state, GError **error)
{
    g_autoptr(OjbAvailableBuilds) available = ojb_available_builds_new(recipe, state);

    if (!ojb_recipe_can_build(recipe) && available->foreign == 0 && !recipe->build.nightly_job)
        return ojb_fail_usage(error,
                              "no build command: give --build, or build.run in a recipe (see "
                              "'ojbisect init'), or import builds with 'ojbisect builds import'");
    /* Without this check, the mistake would show only after the first build. */
    if (recipe->test.run && !recipe->test.in_tree &&
        ojb_command_starts_in(recipe->test.run, recipe->dir))
        return ojb_fail_usage(error,
                              "test.run starts with a relative path, but the test runs in an empty "
                              "folder: put \"$OJB_RECIPE_DIR\"/ in front of it");
    return ojb_recipe_check_test(recipe, error) && ojb_jenkins_check_recipe(recipe, error);
}

static char *title_of(const OjbRecipe *recipe, const OjbTimeline *timeline)
{
    GString *title = g_string_new(recipe->test.target);

    if (title->len > 0)
        g_string_append(title, ": ");
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];
        const char *end = ojb_chain_head(chain, chain->length);

        g_string_append_printf(title, "%s%s %.10s..%.10s", i ? ", " : "", chain->component,
                               timeline->find_fix ? end : chain->start,
                               timeline->find_fix ? chain->start : end);
    }
    return g_string_free(title, FALSE);
}

OjbSession *ojb_hunt_create(OjbStore *store, const OjbRecipe *recipe, const OjbTimeline *timeline,
                            const OjbSymptom *symptom, OjbStage until, GError **error)
{
    g_autofree char *title = title_of(recipe, timeline);
    const OjbSessionRequest request = {
        .timeline = (OjbTimeline *)timeline, .symptom = (OjbSymptom *)symptom, .until = until};

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        if (chain->length > 0 && !ojb_jenkins_check_moving(recipe, chain->component, error))
            return NULL;
    }
    return ojb_session_create(store, OJB_SESSION_HUNT, title, recipe, &request, error);
}

OjbHunt *ojb_hunt_open(OjbSession *session, GError **error)
{
    const OjbSessionRequest *request = session->request;

    if (session->kind != OJB_SESSION_HUNT) {
        ojb_fail_usage(error, "session %u is not a hunt: '%s' started it", session->id,
                       ojb_session_kind_names[session->kind]);
        return NULL;
    }
    if (!request->timeline) {
        ojb_fail_machine(error, "the stored timeline is damaged");
        return NULL;
    }
    return g_memdup2(&(OjbHunt){session, request->timeline, request->symptom}, sizeof(OjbHunt));
}
