#include "ojbisect/exec/jenkins.h"

OjbJenkins *ojb_jenkins_new(const char *url, const char *job, const OjbObserver *observer)
{
    OjbJenkins *jenkins = g_new0(OjbJenkins, 1);
    g_auto(GStrv) folders = g_strsplit(job, "/", -1);

    jenkins->http = ojb_http_new(observer);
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
    jenkins->status = reply->status;
    if (!succeeded && (reply->status == 401 || reply->status == 403))
        g_prefix_error(error, "no access to Jenkins with $JENKINS_USER and $JENKINS_TOKEN: ");
    return succeeded;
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

/* A crumb is valid only with the cookie of the session that it was issued to. */
static GStrv crumb_headers(OjbJenkins *jenkins, GError **error)
{
    g_autofree char *url = g_strconcat(jenkins->root, "crumbIssuer/api/json", NULL);
    g_auto(OjbHttpReply) reply = {0};
    g_autoptr(json_t) issued =
        ojb_http_json(jenkins->http, &(OjbHttpRequest){.url = url}, &reply, error);

    if (!conclude(jenkins, &reply, issued != NULL, error))
        return NULL;
    const char *field = ojb_json_get_text(issued, "crumbRequestField");
    const char *crumb = ojb_json_get_text(issued, "crumb");
    const char *cookies = ojb_http_header(&reply, "set-cookie");
    const char *session = cookies ? strstr(cookies, "JSESSIONID") : NULL;
    GStrv headers = g_new0(char *, 3);

    headers[0] = g_strdelimit(
        g_strdup_printf("%s: %s", field ? field : "Jenkins-Crumb", crumb ? crumb : ""), "\r\n", ' ');
    if (session)
        headers[1] = g_strdup_printf("Cookie: %.*s", (int)strcspn(session, ";,\r\n"), session);
    return headers;
}

bool ojb_jenkins_post(OjbJenkins *jenkins, const char *url, const char *const *form,
                      char **location, GError **error)
{
    static const char *const no_fields[] = {NULL};
    OjbHttpRequest request = {.method = OJB_HTTP_POST, .url = url, .form = form ? form : no_fields};
    g_auto(OjbHttpReply) reply = {0};
    g_auto(GStrv) crumb = NULL;
    g_autoptr(GError) cause = NULL;
    bool posted = ojb_http_send(jenkins->http, &request, &reply, &cause);

    if (!posted && reply.status == 403 && (crumb = crumb_headers(jenkins, NULL))) {
        g_clear_error(&cause);
        ojb_http_reply_clear(&reply);
        reply = (OjbHttpReply){0};
        request.headers = (const char *const *)crumb;
        posted = ojb_http_send(jenkins->http, &request, &reply, &cause);
    }
    if (!posted)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (location)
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
