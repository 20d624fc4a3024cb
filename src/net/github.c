#include "ojbisect/net/github.h"

#define PUBLIC_API "https://api.github.com"
#define MEDIA_TYPE "application/vnd.github+json"
#define API_VERSION "X-GitHub-Api-Version: 2022-11-28"
#define MOST_PAGES 100

const char *ojb_github_api(const char *configured)
{
    const char *from_environment = g_getenv("GITHUB_API_URL");

    if (configured && *configured)
        return configured;
    return from_environment && *from_environment ? from_environment : PUBLIC_API;
}

void ojb_http_add_github(OjbHttp *http, const char *configured)
{
    ojb_http_add_bearer(http, ojb_github_api(configured), g_getenv("GITHUB_TOKEN"));
}

/* Pasted crash output may hold NUL bytes, and the text after them counts too. */
static char *dup_text(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    const size_t length = json_string_length(value);
    char *text = g_malloc0(length + 1);

    for (size_t i = 0; i < length; i++) {
        text[i] = json_string_value(value)[i];
        if (!text[i])
            text[i] = ' ';
    }
    return text;
}

static OjbGithubPost post_read(const json_t *json)
{
    return (OjbGithubPost){
        .id = json_integer_value(json_object_get(json, "id")),
        .author = dup_text(json_object_get(json, "user"), "login"),
        .association = dup_text(json, "author_association"),
        .body = dup_text(json, "body"),
        .url = dup_text(json, "html_url"),
        .updated = dup_text(json, "updated_at"),
    };
}

static void post_clear(OjbGithubPost *post)
{
    g_free(post->author);
    g_free(post->association);
    g_free(post->body);
    g_free(post->url);
    g_free(post->updated);
}

static void post_free(void *post)
{
    post_clear(post);
    g_free(post);
}

static OjbGithubIssue *issue_read(const json_t *json)
{
    OjbGithubIssue *issue = g_new(OjbGithubIssue, 1);
    const json_t *labels = json_object_get(json, "labels");

    *issue = (OjbGithubIssue){
        .number = ojb_json_get_count(json, "number"),
        .title = dup_text(json, "title"),
        .open = g_strcmp0(ojb_json_get_text(json, "state"), "closed") != 0,
        .is_pull_request = json_is_object(json_object_get(json, "pull_request")),
        .labels = g_new0(char *, json_array_size(labels) + 1),
        .opening = post_read(json),
        .comment_count = ojb_json_get_count(json, "comments"),
        .comments = g_ptr_array_new_with_free_func(post_free),
    };
    for (size_t i = 0; i < json_array_size(labels); i++)
        issue->labels[i] = dup_text(json_array_get(labels, i), "name");
    return issue;
}

void ojb_github_issue_free(OjbGithubIssue *issue)
{
    if (!issue)
        return;
    g_free(issue->title);
    g_strfreev(issue->labels);
    post_clear(&issue->opening);
    g_ptr_array_unref(issue->comments);
    g_free(issue);
}

G_GNUC_PRINTF(2, 3) static char *api_url(const OjbGithub *github, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *path = g_strdup_vprintf(format, args);
    va_end(args);
    return g_strconcat(github->api, g_str_has_suffix(github->api, "/") ? "" : "/", path, NULL);
}

static json_t *call(const OjbGithub *github, OjbHttpRequest request, json_type expected,
                    OjbHttpReply *reply, GError **error)
{
    request.accept = MEDIA_TYPE;
    request.header = API_VERSION;
    g_autoptr(json_t) value = ojb_http_json(github->http, &request, reply, error);

    if (value && json_typeof(value) != expected) {
        g_autofree char *label = ojb_url_label(request.url);

        ojb_fail_machine(error, "unexpected reply from '%s': is it a GitHub API?", label);
        return NULL;
    }
    return g_steal_pointer(&value);
}

/* The items of all pages of a list. */
static json_t *get_list(const OjbGithub *github, const char *first, GError **error)
{
    g_autoptr(json_t) items = json_array();
    g_autofree char *url = g_strdup(first);
    uint64_t bytes = 0;

    for (unsigned pages = 0; url; pages++) {
        g_auto(OjbHttpReply) reply = {0};

        if (pages == MOST_PAGES || bytes > 4 * OJB_HTTP_MEMORY_LIMIT) {
            g_autofree char *label = ojb_url_label(first);

            ojb_fail_usage(error, "list too long at '%s': the limit is %d pages and 256M", label,
                           MOST_PAGES);
            return NULL;
        }
        g_autoptr(json_t) page =
            call(github, (OjbHttpRequest){.url = url}, JSON_ARRAY, &reply, error);
        if (!page)
            return NULL;
        json_array_extend(items, page);
        bytes += reply.body->len;
        g_free(url);
        url = ojb_http_next_page(&reply);
    }
    return g_steal_pointer(&items);
}

OjbGithubIssue *ojb_github_issue(const OjbGithub *github, unsigned number, GError **error)
{
    g_autofree char *url = api_url(github, "repos/%s/issues/%u", github->repo, number);
    g_auto(OjbHttpReply) reply = {0};
    g_autoptr(json_t) json = call(github, (OjbHttpRequest){.url = url}, JSON_OBJECT, &reply, error);

    if (!json)
        return NULL;
    /* After a redirect, the comments are where the issue moved to. */
    g_autofree char *comments_url =
        g_strdup_printf("%.*s/comments?per_page=100", (int)strcspn(reply.url, "?#"), reply.url);
    g_autoptr(json_t) comments = get_list(github, comments_url, error);
    if (!comments)
        return NULL;
    OjbGithubIssue *issue = issue_read(json);
    ojb_github_issue_set_comments(issue, comments);
    return issue;
}

json_t *ojb_github_comments(const OjbGithub *github, unsigned number, GError **error)
{
    g_autofree char *url =
        api_url(github, "repos/%s/issues/%u/comments?per_page=100", github->repo, number);
    g_autoptr(json_t) items = get_list(github, url, error);
    json_t *comments = items ? json_array() : NULL;

    for (size_t i = 0; i < json_array_size(items); i++) {
        OjbGithubPost post = post_read(json_array_get(items, i));

        json_array_append_new(comments,
                              json_pack("{sI s{ss} ss ss}", "id", (json_int_t)post.id, "user",
                                        "login", post.author, "author_association",
                                        post.association, "body", post.body));
        post_clear(&post);
    }
    return comments;
}

void ojb_github_issue_set_comments(OjbGithubIssue *issue, const json_t *comments)
{
    g_ptr_array_set_size(issue->comments, 0);
    for (size_t i = 0; i < json_array_size(comments); i++) {
        const OjbGithubPost post = post_read(json_array_get(comments, i));

        g_ptr_array_add(issue->comments, g_memdup2(&post, sizeof post));
    }
}

GPtrArray *ojb_github_issues(const OjbGithub *github, const char *const *labels, GError **error)
{
    g_autofree char *joined = labels ? g_strjoinv(",", (char **)labels) : g_strdup("");
    g_autofree char *escaped = g_uri_escape_string(joined, ",", FALSE);
    g_autofree char *url =
        api_url(github, "repos/%s/issues?state=open&sort=created&direction=desc&per_page=100%s%s",
                github->repo, *escaped ? "&labels=" : "", escaped);
    g_autoptr(json_t) items = get_list(github, url, error);

    if (!items)
        return NULL;
    GPtrArray *issues = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_github_issue_free);
    for (size_t i = 0; i < json_array_size(items); i++) {
        g_autoptr(OjbGithubIssue) issue = issue_read(json_array_get(items, i));

        if (!issue->is_pull_request)
            g_ptr_array_add(issues, g_steal_pointer(&issue));
    }
    return issues;
}

char *ojb_github_login(const OjbGithub *github, GError **error)
{
    g_autofree char *url = api_url(github, "user");
    g_auto(OjbHttpReply) reply = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) user =
        call(github, (OjbHttpRequest){.url = url}, JSON_OBJECT, &reply, &cause);

    if (user)
        return dup_text(user, "login");
    /* A rate limit has this status too, but is not a usage error. */
    if (reply.status == 403 && g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE))
        return g_strdup("");
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

/* No person's login can hold brackets. */
bool ojb_github_post_is_by_app(const OjbGithubPost *post)
{
    return g_str_has_suffix(post->author, "[bot]");
}

static bool send_comment(const OjbGithub *github, OjbHttpMethod method, const char *url,
                         const char *body, int64_t *id, GError **error)
{
    g_autoptr(json_t) json = json_pack("{so}", "body", ojb_json_text(body));
    g_autoptr(json_t) comment =
        call(github, (OjbHttpRequest){method, url, .json = json}, JSON_OBJECT, NULL, error);

    if (comment && id)
        *id = json_integer_value(json_object_get(comment, "id"));
    return comment != NULL;
}

bool ojb_github_comment(const OjbGithub *github, unsigned issue, const char *body, int64_t *id,
                        GError **error)
{
    g_autofree char *url = api_url(github, "repos/%s/issues/%u/comments", github->repo, issue);

    return send_comment(github, OJB_HTTP_POST, url, body, id, error);
}

bool ojb_github_comment_edit(const OjbGithub *github, int64_t id, const char *body, GError **error)
{
    g_autofree char *url =
        api_url(github, "repos/%s/issues/comments/%" G_GINT64_FORMAT, github->repo, id);

    return send_comment(github, OJB_HTTP_PATCH, url, body, NULL, error);
}

void ojb_github_address_clear(OjbGithubAddress *address)
{
    g_free(address->api);
    g_free(address->repo);
    *address = (OjbGithubAddress){0};
}

/* The API behind a site's pages. */
static char *api_of_site(const char *site)
{
    const char *configured = ojb_github_api(NULL);
    g_autofree char *origin = ojb_url_origin(site);
    g_autofree char *configured_origin = ojb_url_origin(configured);

    if (g_regex_match_simple("^https?://(www\\.)?github\\.com$", site, G_REGEX_CASELESS, 0))
        return g_strdup(PUBLIC_API);
    if (g_strcmp0(origin, configured_origin) == 0)
        return g_strdup(configured);
    return g_strconcat(site, "/api/v3", NULL);
}

bool ojb_github_address_parse(const char *url, OjbGithubAddress *address)
{
    g_autoptr(GRegex) form =
        g_regex_new("^(?i:(https?://[^/?#]++))((?:/[\\w.-]++)*?/repos)?/([\\w-][\\w.-]*+/[\\w.-]++)"
                    "/(?:issues|pulls?)/([1-9]\\d{0,8})/?(?:[?#].*)?$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(form, url, 0, &match))
        return false;
    g_autofree char *site = g_match_info_fetch(match, 1);
    g_autofree char *prefix = g_match_info_fetch(match, 2);
    g_autofree char *number = g_match_info_fetch(match, 4);
    address->api =
        *prefix ? g_strdup_printf("%s%.*s", site, (int)(strlen(prefix) - strlen("/repos")), prefix)
                : api_of_site(site);
    address->repo = g_match_info_fetch(match, 3);
    address->number = (unsigned)g_ascii_strtoull(number, NULL, 10);
    return true;
}
