#include "ojbisect/net/jenkins.h"

void ojb_http_add_jenkins(OjbHttp *http, const char *url)
{
    ojb_http_add_basic(http, url, g_getenv("JENKINS_USER"), g_getenv("JENKINS_TOKEN"));
}

void ojb_http_add_artifactory(OjbHttp *http)
{
    const char *url = g_getenv("ARTIFACTORY_URL");
    const char *user = g_getenv("ARTIFACTORY_USER");

    if (user && *user)
        ojb_http_add_basic(http, url, user, g_getenv("ARTIFACTORY_TOKEN"));
    else
        ojb_http_add_bearer(http, url, g_getenv("ARTIFACTORY_TOKEN"));
}

OjbJenkins *ojb_jenkins_new(const char *url, const char *job, const OjbObserver *observer)
{
    OjbJenkins *jenkins = g_new0(OjbJenkins, 1);
    g_auto(GStrv) folders = g_strsplit(job, "/", -1);

    jenkins->http = ojb_http_new(observer);
    ojb_http_add_artifactory(jenkins->http);
    ojb_http_add_jenkins(jenkins->http, url);
    jenkins->job = g_strdup(job);
    jenkins->root = g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", NULL);

    GString *job_url = g_string_new(jenkins->root);
    for (char **name = folders; *name; name++) {
        if (!**name)
            continue;
        g_string_append(job_url, "job/");
        g_string_append_uri_escaped(job_url, *name, NULL, FALSE);
        g_string_append_c(job_url, '/');
    }
    jenkins->job_url = g_string_free(job_url, FALSE);
    return jenkins;
}

void ojb_jenkins_free(OjbJenkins *jenkins)
{
    if (!jenkins)
        return;
    ojb_http_free(jenkins->http);
    g_free(jenkins->root);
    g_free(jenkins->job_url);
    g_free(jenkins->job);
    g_free(jenkins);
}

char *ojb_jenkins_build_url(const OjbJenkins *jenkins, unsigned number)
{
    return g_strdup_printf("%s%u/", jenkins->job_url, number);
}

static bool conclude(OjbJenkins *jenkins, const OjbHttpReply *reply, bool succeeded, GError **error)
{
    g_autofree char *ours = ojb_url_origin(jenkins->root);
    g_autofree char *theirs = ojb_url_origin(reply->url);

    jenkins->status = reply->status;
    if (succeeded || (reply->status != 401 && reply->status != 403))
        return succeeded;
    if (g_strcmp0(ours, theirs) == 0)
        g_prefix_error(error, "no access to Jenkins as $JENKINS_USER with the API token in "
                              "$JENKINS_TOKEN: ");
    else
        g_prefix_error(error, "no access to the server that holds the build's files; set "
                              "$ARTIFACTORY_URL and $ARTIFACTORY_TOKEN: ");
    return false;
}

json_t *ojb_jenkins_get(OjbJenkins *jenkins, const char *url, const char *tree, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(tree, ",", FALSE);
    g_autofree char *api = g_strconcat(url, "api/json?tree=", escaped, NULL);
    g_auto(OjbHttpReply) reply = {0};
    json_t *object = ojb_http_json(jenkins->http, &(OjbHttpRequest){.url = api}, &reply, error);

    conclude(jenkins, &reply, object != NULL, error);
    return object;
}

bool ojb_jenkins_post(OjbJenkins *jenkins, const char *url, const char *const *form,
                      char **location, GError **error)
{
    const OjbHttpRequest request = {.method = OJB_HTTP_POST, .url = url, .form = form};
    g_auto(OjbHttpReply) reply = {0};
    const bool posted = ojb_http_send(jenkins->http, &request, &reply, error);

    if (posted && location)
        *location = ojb_http_location(&reply);
    return conclude(jenkins, &reply, posted, error);
}

bool ojb_jenkins_download(OjbJenkins *jenkins, const char *url, const char *path, GError **error)
{
    const OjbHttpRequest request = {.url = url, .file = path};
    g_auto(OjbHttpReply) reply = {0};
    const bool saved = ojb_http_send(jenkins->http, &request, &reply, error);

    return conclude(jenkins, &reply, saved, error);
}
