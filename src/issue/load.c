/* Gets the text of a report from a file, GitHub or Jenkins. */

#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"
#include "ojbisect/net/github.h"
#include "ojbisect/net/jenkins.h"

#include "line.h"

#define MOST_JSON_BYTES (1 << 20)

static bool load_issue(OjbIssueReader *reader, OjbHttp *http, const OjbGithubAddress *address,
                       GError **error)
{
    const OjbGithub github = {http, address->api, address->repo};
    g_autoptr(OjbGithubIssue) issue = ojb_github_issue(&github, address->number, error);

    if (!issue)
        return false;
    ojb_issue_reader_add(reader, "title", issue->title);
    ojb_issue_reader_add(reader, "body", issue->opening.body);
    for (unsigned i = 0; i < issue->comments->len; i++) {
        const OjbGithubPost *comment = issue->comments->pdata[i];
        g_autofree char *source = g_strdup_printf("comment %u", i + 1);

        ojb_issue_reader_add(reader, source, comment->body);
    }
    return true;
}

/* A report that begins with a brace is also kept whole, in case it is our own JSON. */
typedef struct {
    OjbIssueReader *reader;
    GString *json;     /* NULL if it is not wanted */
    bool has_children; /* it is the console of a job that starts others */
} Loading;

static void on_line(char *line, unsigned number, void *data)
{
    Loading *loading = data;
    GString *json = loading->json;

    /* JSON that was copied from a comment has a fence around it. */
    const bool is_wrapping = g_str_has_prefix(line, "```") || g_str_has_prefix(line, "//");
    if (json && !is_wrapping && json->len <= MOST_JSON_BYTES &&
        (json->len == 0 || *json->str == '{')) {
        g_string_append(json, line + (json->len ? 0 : strspn(line, " \t")));
        g_string_append(json, json->len ? "\n" : "");
    }
    loading->has_children |= strstr(line, "Starting building: ") != NULL;
    ojb_issue_reader_line(line, number, loading->reader);
}

static void feed(const char *bytes, size_t size, void *lines)
{
    ojb_lines_feed(lines, bytes, size);
}

static bool fetch(Loading *loading, OjbHttp *http, const char *url, GError **error)
{
    g_autofree char *label = ojb_url_label(url);
    g_autoptr(OjbLines) lines = ojb_lines_new(on_line, loading);
    const OjbHttpRequest request = {.url = url, .sink = feed, .data = lines};
    g_auto(OjbHttpReply) reply = {0};

    if (!ojb_http_send(http, &request, &reply, error))
        return false;
    ojb_lines_flush(lines);
    const char *type = ojb_http_header(&reply, "content-type");
    if (type && g_str_has_prefix(type, "text/html"))
        return ojb_fail_usage(error,
                              "'%s' is a web page, perhaps one to log in: give the URL of a GitHub "
                              "issue, a Jenkins build or a plain text",
                              label);
    return true;
}

/* A parallel test job runs no test itself, so its failures are in the consoles of its children. */
static bool load_children(Loading *loading, OjbHttp *http, const char *parent, GError **error)
{
    g_auto(GStrv) children = ojb_jenkins_children(http, parent, error);

    for (char **child = children; child && *child; child++) {
        g_autofree char *console = g_strconcat(*child, "consoleText", NULL);
        g_autofree char *label = ojb_url_label(console);

        ojb_issue_reader_continue(loading->reader, label);
        if (!fetch(loading, http, console, error))
            return false;
    }
    return children != NULL;
}

static bool load_url(Loading *loading, OjbHttp *http, const char *source, OjbTextRole role,
                     GError **error)
{
    static OjbPattern whole_job = {"/job/[^/?#]++/?(?:[?#].*)?$"};
    g_autofree char *console = ojb_jenkins_console_url(source);
    const char *url = console ? console : source;
    g_autofree char *label = ojb_url_label(url);

    if (ojb_pattern_match(&whole_job, url, NULL))
        return ojb_fail_usage(error, "'%s' is a Jenkins job: add the number of a build", label);
    ojb_issue_reader_begin(loading->reader, console ? "console" : label, role);
    if (!fetch(loading, http, url, error))
        return false;
    return !console || !loading->has_children || role == OJB_TEXT_GOOD_BUILD ||
           load_children(loading, http, source, error);
}

static bool load(Loading *loading, OjbHttp *http, const char *source, OjbTextRole role,
                 GError **error)
{
    g_auto(OjbGithubAddress) address = {0};

    if (!ojb_url_is_http(source)) {
        g_autofree char *name = g_path_get_basename(source);

        ojb_issue_reader_begin(loading->reader, strcmp(source, "-") == 0 ? "stdin" : name, role);
        return ojb_lines_read(source, on_line, loading, error);
    }
    if (!ojb_github_address_parse(source, &address))
        return load_url(loading, http, source, role, error);
    if (role != OJB_TEXT_REPORT)
        return ojb_fail_usage(error, "an issue is not the log of one build: give it with --report");
    return load_issue(loading->reader, http, &address, error);
}

bool ojb_issue_reader_load(OjbIssueReader *reader, OjbHttp *http, const char *source,
                           OjbTextRole role, GError **error)
{
    return load(&(Loading){reader}, http, source, role, error);
}

static bool is_our_json(const char *text)
{
    static OjbPattern form = {
        "^\\{\\s*+\"(?:format|is_failure|title|ranges|releases|jdk_releases|dates|tests)\"\\s*+:"};
    static OjbPattern sorted = {"(?s)^\\{.*\"is_failure\"\\s*+:"};
    static OjbPattern other = {"\"(?:body|html_url)\"\\s*+:"};

    return (ojb_pattern_match(&form, text, NULL) && !ojb_pattern_match(&other, text, NULL)) ||
           ojb_pattern_match(&sorted, text, NULL);
}

static OjbIssueFacts *read_json(const GString *text, const char *source, GError **error)
{
    g_autofree char *label = ojb_url_is_http(source) ? ojb_url_label(source) : g_strdup(source);
    json_error_t problem = {0};
    g_autoptr(json_t) json = text->len <= MOST_JSON_BYTES
                                 ? json_loads(text->str, JSON_REJECT_DUPLICATES, &problem)
                                 : NULL;
    g_autofree char *why = ojb_text_plain(problem.text);

    if (json)
        return ojb_issue_from_json(json, label, error);
    if (text->len > MOST_JSON_BYTES)
        ojb_fail_usage(error, "%s: a report in JSON may have 1 MB at most", label);
    else
        ojb_fail_usage(error, "%s:%d: invalid JSON: %s", label, problem.line, why);
    return NULL;
}

OjbIssueFacts *ojb_issue_load(OjbHttp *http, const char *report, const char *good, const char *bad,
                              GError **error)
{
    const char *const sources[] = {
        [OJB_TEXT_REPORT] = report, [OJB_TEXT_GOOD_BUILD] = good, [OJB_TEXT_BAD_BUILD] = bad};
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();
    g_autoptr(GString) json = g_string_new(NULL);

    if (!g_strcmp0(report, "-") + !g_strcmp0(good, "-") + !g_strcmp0(bad, "-") > 1) {
        ojb_fail_usage(error, "only one report can come from standard input");
        return NULL;
    }
    for (OjbTextRole role = 0; role < G_N_ELEMENTS(sources); role++) {
        if (sources[role] && !load(&(Loading){reader, role == OJB_TEXT_REPORT ? json : NULL}, http,
                                   sources[role], role, error))
            return NULL;
    }
    if (is_our_json(json->str) && (good || bad)) {
        ojb_fail_usage(error,
                       "a report in JSON cannot be combined with --good-report or --bad-report: "
                       "give those to 'parse --json', and correct what it prints");
        return NULL;
    }
    if (is_our_json(json->str))
        return read_json(json, report, error);
    return ojb_issue_reader_finish(reader);
}
