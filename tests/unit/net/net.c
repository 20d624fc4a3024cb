#include "suite.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/net/github.h"

#include <arpa/inet.h>
#include <signal.h>
#include <unistd.h>

#define REPLY(status, headers, body)                                                               \
    "HTTP/1.1 " status " X\r\nConnection: close\r\n" headers "\r\n" body
#define OK(body) REPLY("200", "", body)
#define CUT REPLY("200", "Content-Length: 99\r\n", "start")
#define SILENCE ""

/* Answers one connection on 127.0.0.1 with each of the replies. */
typedef struct {
    int socket;
    const char *const *replies;
    char *url;
    GString *requests; /* read it only after server_stop() */
    GThread *thread;
    OjbHttp *http;
} Server;

static bool is_complete(const GString *request)
{
    const char *end = strstr(request->str, "\r\n\r\n");
    const char *length = strstr(request->str, "Content-Length:");

    return end && strlen(end + 4) >= (length ? strtoul(strchr(length, ' '), NULL, 10) : 0);
}

static void *serve(void *data)
{
    Server *server = data;
    char bytes[4096];
    int client;

    for (size_t i = 0; server->replies[i] && (client = accept(server->socket, NULL, NULL)) >= 0;
         i++) {
        g_autoptr(GString) request = g_string_new(NULL);
        const char *reply = server->replies[i];
        ssize_t size;

        while ((!is_complete(request) || !*reply) && (size = read(client, bytes, sizeof bytes)) > 0)
            g_string_append_len(request, bytes, size);
        g_string_append(server->requests, request->str);
        send(client, reply, strlen(reply), MSG_NOSIGNAL);
        close(client);
    }
    return NULL;
}

static Server *server_start(const char *const *replies)
{
    Server *server = g_new(Server, 1);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;

    g_setenv("no_proxy", "*", TRUE);
    *server = (Server){socket(AF_INET, SOCK_STREAM, 0), replies, .requests = g_string_new(NULL),
                       .http = ojb_http_new(NULL)};
    ck_assert(bind(server->socket, (struct sockaddr *)&address, size) == 0 &&
              listen(server->socket, 8) == 0 &&
              getsockname(server->socket, (struct sockaddr *)&address, &size) == 0);
    server->url = g_strdup_printf("http://127.0.0.1:%u", ntohs(address.sin_port));
    server->thread = g_thread_new("server", serve, server);
    return server;
}

#define SERVE(...) server_start((const char *const[]){__VA_ARGS__, NULL})

static const char *server_stop(Server *server)
{
    shutdown(server->socket, SHUT_RDWR);
    g_clear_pointer(&server->thread, g_thread_join);
    return server->requests->str;
}

static void server_free(Server *server)
{
    server_stop(server);
    close(server->socket);
    g_free(server->url);
    g_string_free(server->requests, TRUE);
    ojb_http_free(server->http);
    g_free(server);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

static void assert_fails(Server *server, OjbHttpRequest request, OjbErrorCode code,
                         const char *part)
{
    g_autoptr(GError) error = NULL;

    request.url = server->url;
    ck_assert(!ojb_http_send(server->http, &request, NULL, &error));
    ck_assert_has(error->message, part);
    ck_assert_int_eq(error->code, code);
}

START_TEST(a_download_appears_only_when_it_is_whole)
{
    g_autoptr(Server) server = SERVE(CUT, CUT, OK("whole"));
    g_autoptr(GError) error = NULL;
    const OjbHttpRequest request = {.url = server->url, .file = "file"};

    server->http->retries = 0;
    assert_fails(server, request, OJB_ERROR_MACHINE, "cut short");
    g_auto(GStrv) left = ojb_folder_list(".");
    ck_assert_ptr_null(left[0]);
    server->http->retries = 1;
    ck_assert_ok(ojb_http_send(server->http, &request, NULL, &error));
    g_autofree char *text = ojb_test_read("file");
    ck_assert_str_eq(text, "whole");
}
END_TEST

START_TEST(a_reply_over_the_limit_is_refused_at_once)
{
    g_autoptr(Server) server = SERVE(OK("eleven byte"), OK("never asked"));

    assert_fails(server, (OjbHttpRequest){.limit = 10}, OJB_ERROR_USAGE, "too large");
}
END_TEST

START_TEST(a_silent_server_is_given_up)
{
    g_autoptr(Server) server = SERVE(SILENCE);

    server->http->timeout = 1;
    server->http->retries = 0;
    assert_fails(server, (OjbHttpRequest){0}, OJB_ERROR_MACHINE, "Timeout");
}
END_TEST

START_TEST(a_post_is_repeated_only_if_it_was_not_acted_on)
{
    g_autoptr(Server) server =
        SERVE(REPLY("429", "Retry-After: 0\r\n", ""), REPLY("502", "", ""), OK(""));
    const char *const form[] = {"A", "1 & 2", "B", "", NULL};

    assert_fails(server, (OjbHttpRequest){OJB_HTTP_POST, .form = form}, OJB_ERROR_MACHINE, "502");
    g_auto(GStrv) parts = g_strsplit(server_stop(server), "\r\n\r\nA=1%20%26%202&B=", -1);
    ck_assert_uint_eq(g_strv_length(parts), 3);
}
END_TEST

START_TEST(a_secret_is_one_header_and_stays_out_of_messages)
{
    g_autoptr(Server) server =
        SERVE(REPLY("401", "", "{\"message\": \"bad: top\\r\\nX: secret\"}"));

    ojb_http_add_bearer(server->http, server->url, "top\r\nX: secret\n");
    assert_fails(server, (OjbHttpRequest){0}, OJB_ERROR_USAGE, "bad: ***");
    ck_assert_has(server_stop(server), "\r\nAuthorization: Bearer top  X: secret\r\n");
}
END_TEST

START_TEST(after_a_signal_only_a_finishing_client_goes_on)
{
    g_autoptr(Server) server = SERVE(OK(""));
    g_autoptr(GError) error = NULL;

    ojb_signals_catch();
    raise(SIGINT);
    assert_fails(server, (OjbHttpRequest){0}, OJB_ERROR_INTERRUPTED, "signal");
    server->http->finish = true;
    ck_assert_ok(ojb_http_send(server->http, &(OjbHttpRequest){.url = server->url}, NULL, &error));
}
END_TEST

START_TEST(listings_leave_out_pull_requests_and_comments_are_json)
{
    g_autoptr(Server) server =
        SERVE(OK("[{\"number\": 1, \"pull_request\": {}}, {\"number\": 2, \"body\": null}]"),
              REPLY("201", "", "{\"id\": 5000000000}"));
    const OjbGithub github = {server->http, server->url, "o/r"};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) issues =
        ojb_github_issues(&github, (const char *const[]){"test failure", NULL}, &error);
    int64_t id = 0;

    ck_assert_ok(issues);
    ck_assert_uint_eq(issues->len, 1);
    ck_assert_str_eq(((OjbGithubIssue *)issues->pdata[0])->opening.body, "");
    ck_assert_ok(ojb_github_comment(&github, 2, "a \"b\"", &id, &error));
    ck_assert_int_eq(id, 5000000000);
    ck_assert_has(server_stop(server), "labels=test%20failure ");
    ck_assert_has(server_stop(server), "\"a \\\"b\\\"\"");
}
END_TEST

static void assert_maps(char *(*map)(const char *), const char *url, const char *expected)
{
    g_autofree char *mapped = map(url);

    ck_assert_pstr_eq(mapped, expected);
}

START_TEST(urls_are_told_apart)
{
    assert_maps(ojb_url_origin, "HTTPS://u:p@Ci.Example.org/a?b", "https://ci.example.org:443");
    assert_maps(ojb_url_origin, "http://a.example.org@b.example.org:8/", "http://b.example.org:8");
    assert_maps(ojb_url_origin, "file:///etc/passwd", NULL);
    assert_maps(ojb_url_label, "https://u:p@h/a@b?token=t#c", "https://h/a@b");
    assert_maps(ojb_jenkins_console_url, "http://h/view/v/job/a/job/b/12/consoleFull#end",
                "http://h/view/v/job/a/job/b/12/consoleText");
    assert_maps(ojb_jenkins_console_url, "http://h/job/a/lastFailedBuild",
                "http://h/job/a/lastFailedBuild/consoleText");
    assert_maps(ojb_jenkins_console_url,
                "http://h/blue/organizations/jenkins/a/detail/a/7/pipeline",
                "http://h/job/a/7/consoleText");
    assert_maps(ojb_jenkins_console_url, "http://h/job/a/12/artifact/out/3", NULL);
}
END_TEST

START_TEST(an_issue_url_leads_to_its_own_api)
{
    static const char *const urls[][2] = {
        {"https://github.com/o/r/issues/7#issuecomment-1", "https://api.github.com"},
        {"https://git.example.org/o/r/pull/7/", "https://git.example.org/api/v3"},
        {"https://git.example.org/x/repos/o/r/issues/7", "https://git.example.org/x"},
        {"https://github.com/o/r/issues?q=7", NULL},
    };

    g_unsetenv("GITHUB_API_URL");
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        g_auto(OjbGithubAddress) address = {0};

        if (ojb_github_address_parse(urls[i][0], &address))
            ck_assert(address.number == 7 && strcmp(address.repo, "o/r") == 0);
        ck_assert_pstr_eq(address.api, urls[i][1]);
    }
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, a_download_appears_only_when_it_is_whole);
    tcase_add_test(tests, a_reply_over_the_limit_is_refused_at_once);
    tcase_add_test(tests, a_silent_server_is_given_up);
    tcase_add_test(tests, a_post_is_repeated_only_if_it_was_not_acted_on);
    tcase_add_test(tests, a_secret_is_one_header_and_stays_out_of_messages);
    tcase_add_test(tests, after_a_signal_only_a_finishing_client_goes_on);
    tcase_add_test(tests, listings_leave_out_pull_requests_and_comments_are_json);
    tcase_add_test(tests, urls_are_told_apart);
    tcase_add_test(tests, an_issue_url_leads_to_its_own_api);
}
