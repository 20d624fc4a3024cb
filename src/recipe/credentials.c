#include "ojbisect/recipe/credentials.h"

#include "ojbisect/net/github.h"
#include "ojbisect/net/jenkins.h"

/* Returns whether the recipe names any Jenkins server. */
static bool add_jenkins_servers(OjbHttp *http, const OjbRecipe *recipe)
{
    const char *const servers[] = {recipe->build_executor.url, recipe->test_executor.url,
                                   recipe->build.nightly_url, recipe->triage.jenkins_url};
    bool named = false;

    for (size_t i = 0; i < G_N_ELEMENTS(servers); i++) {
        ojb_http_add_jenkins(http, servers[i]);
        named |= servers[i] != NULL;
    }
    return named;
}

OjbHttp *ojb_recipe_http(const OjbRecipe *recipe, const OjbObserver *observer)
{
    OjbHttp *http = ojb_http_new(observer);

    ojb_http_add_artifactory(http);
    ojb_http_add_github(http, recipe ? recipe->triage.github_api : NULL);
    /* Any Jenkins job sets $JENKINS_URL to its own server, which may not be the token's. */
    if (!recipe || !add_jenkins_servers(http, recipe))
        ojb_http_add_jenkins(http, g_getenv("JENKINS_URL"));
    return http;
}
