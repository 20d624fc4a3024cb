/* Gets the text of a report from a file, GitHub or Jenkins. */

#include "ojbisect/base/lines.h"
#include "ojbisect/net/github.h"

#include "line.h"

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

static void feed(const char *bytes, size_t size, void *reader)
{
    ojb_issue_reader_feed(reader, bytes, size);
}

static bool load_url(OjbIssueReader *reader, OjbHttp *http, const char *source, OjbTextRole role,
                     GError **error)
{
    static OjbPattern whole_job = {"/job/[^/?#]++/?(?:[?#].*)?$"};
    g_autofree char *console = ojb_jenkins_console_url(source);
    const char *url = console ? console : source;
    g_autofree char *label = ojb_url_label(url);
    const OjbHttpRequest request = {.url = url, .sink = feed, .data = reader};
    g_auto(OjbHttpReply) reply = {0};

    if (ojb_pattern_match(&whole_job, url, NULL))
        return ojb_fail_usage(error, "'%s' is a Jenkins job: add the number of a build", label);
    ojb_issue_reader_begin(reader, console ? "console" : label, role);
    if (!ojb_http_send(http, &request, &reply, error))
        return false;
    const char *type = ojb_http_header(&reply, "content-type");
    if (type && g_str_has_prefix(type, "text/html"))
        return ojb_fail_usage(error,
                              "'%s' is a web page, perhaps one to log in: give the URL of a GitHub "
                              "issue, a Jenkins build or a plain text",
                              label);
    return true;
}

bool ojb_issue_reader_load(OjbIssueReader *reader, OjbHttp *http, const char *source,
                           OjbTextRole role, GError **error)
{
    g_auto(OjbGithubAddress) address = {0};

    if (!ojb_url_is_http(source)) {
        g_autofree char *name = g_path_get_basename(source);

        ojb_issue_reader_begin(reader, strcmp(source, "-") == 0 ? "stdin" : name, role);
        return ojb_lines_read(source, ojb_issue_reader_line, reader, error);
    }
    if (!ojb_github_address_parse(source, &address))
        return load_url(reader, http, source, role, error);
    if (role != OJB_TEXT_REPORT)
        return ojb_fail_usage(error, "an issue is not the log of one build: give it with --report");
    return load_issue(reader, http, &address, error);
}

OjbIssueFacts *ojb_issue_load(OjbHttp *http, const char *report, const char *good, const char *bad,
                              GError **error)
{
    const char *const sources[] = {
        [OJB_TEXT_REPORT] = report, [OJB_TEXT_GOOD_BUILD] = good, [OJB_TEXT_BAD_BUILD] = bad};
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();

    if (!g_strcmp0(report, "-") + !g_strcmp0(good, "-") + !g_strcmp0(bad, "-") > 1) {
        ojb_fail_usage(error, "only one report can come from standard input");
        return NULL;
    }
    for (OjbTextRole role = 0; role < G_N_ELEMENTS(sources); role++) {
        if (sources[role] && !ojb_issue_reader_load(reader, http, sources[role], role, error))
            return NULL;
    }
    return ojb_issue_reader_finish(reader);
}
