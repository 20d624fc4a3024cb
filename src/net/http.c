/* Credentials, redirects, rate limits and retries. */

#include "ojbisect/net/http.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/base/units.h"

#include "rate_limit.h"
#include "transfer.h"

#include <math.h>

#define MOST_REDIRECTS 10
#define FIRST_PAUSE 0.25 /* seconds; each further one is four times as long */
#define LONGEST_PAUSE 60.0
#define MESSAGE_CHARACTERS 200

typedef struct {
    char *header;
    char *secret;
} Credential;

static void credential_free(void *data)
{
    Credential *credential = data;

    g_free(credential->header);
    g_free(credential->secret);
    g_free(credential);
}

OjbHttp *ojb_http_new(const OjbObserver *observer)
{
    OjbHttp *http = g_new(OjbHttp, 1);

    *http = (OjbHttp){
        .timeout = 60,
        .retries = 3,
        .patience = 120,
        .observer = observer,
        .credentials = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, credential_free),
        .quotas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    return http;
}

void ojb_http_free(OjbHttp *http)
{
    if (!http)
        return;
    g_hash_table_unref(http->credentials);
    g_hash_table_unref(http->quotas);
    g_free(http);
}

/* Secrets that come from files often end with a newline. */
static char *trimmed(const char *text)
{
    return g_strstrip(g_strdup(text ? text : ""));
}

static void add_credential(OjbHttp *http, const char *url, const char *scheme, const char *value,
                           const char *secret)
{
    g_autofree char *origin = ojb_url_origin(url);

    if (!origin || !*secret)
        return;
    Credential *credential = g_new(Credential, 1);
    *credential = (Credential){g_strconcat(scheme, " ", value, NULL), g_strdup(secret)};
    g_hash_table_replace(http->credentials, g_steal_pointer(&origin), credential);
}

void ojb_http_add_bearer(OjbHttp *http, const char *url, const char *token)
{
    g_autofree char *secret = trimmed(token);

    add_credential(http, url, "Bearer", secret, secret);
}

void ojb_http_add_basic(OjbHttp *http, const char *url, const char *user, const char *password)
{
    g_autofree char *name = trimmed(user);
    g_autofree char *secret = trimmed(password);
    g_autofree char *pair = g_strconcat(name, ":", secret, NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));

    add_credential(http, url, "Basic", encoded, secret);
}

void ojb_http_reply_clear(OjbHttpReply *reply)
{
    g_free(reply->url);
    g_clear_pointer(&reply->headers, g_hash_table_unref);
    if (reply->body)
        g_string_free(reply->body, TRUE);
    *reply = (OjbHttpReply){0};
}

static const Credential *credential_for(const OjbHttp *http, const char *url)
{
    g_autofree char *origin = ojb_url_origin(url);

    return origin ? g_hash_table_lookup(http->credentials, origin) : NULL;
}

/* Servers may quote what they were sent, in a message or in a URL. */
static void hide_secrets(const OjbHttp *http, char **text)
{
    GString *hidden = g_string_new(*text);
    GHashTableIter iter;
    void *value;

    g_hash_table_iter_init(&iter, http->credentials);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        const Credential *credential = value;

        g_string_replace(hidden, strchr(credential->header, ' ') + 1, "***", 0);
        g_string_replace(hidden, credential->secret, "***", 0);
    }
    g_free(*text);
    *text = g_string_free(hidden, FALSE);
}

/* What a JSON API said about its refusal, with a colon before it; or nothing. */
static char *server_message(const OjbHttp *http, const OjbHttpReply *reply)
{
    g_autoptr(json_t) body = json_loadb(reply->body->str, reply->body->len, 0, NULL);
    g_autofree char *message = g_strdup(ojb_json_get_text(body, "message"));

    if (!message)
        return g_strdup("");
    hide_secrets(http, &message);
    g_autofree char *start =
        g_utf8_substring(message, 0, MIN(g_utf8_strlen(message, -1), MESSAGE_CHARACTERS));
    return g_strconcat(": ", g_strdelimit(start, "\r\n", ' '), NULL);
}

static void refuse(const OjbHttp *http, const OjbHttpReply *reply, GError **error)
{
    g_autofree char *label = ojb_url_label(reply->url);
    g_autofree char *message = server_message(http, reply);
    const unsigned status = reply->status;
    const bool anonymous = !credential_for(http, reply->url);

    if (ojb_reply_is_rate_limited(reply)) {
        g_autofree char *time = ojb_duration_format(ojb_reply_rate_wait(reply));

        ojb_fail_machine(error, "rate limit reached at '%s' (HTTP %u): try again in %s%s", label,
                         status, time, anonymous ? ", or set a token" : "");
        return;
    }
    const bool ours = status >= 400 && status < 500 && status != 408;
    const bool may_be_private = anonymous && (status == 401 || status == 403 || status == 404);
    ojb_error_set(error, ours ? OJB_ERROR_USAGE : OJB_ERROR_MACHINE, "HTTP %u from '%s'%s%s",
                  status, label, message,
                  may_be_private ? " (no token is configured for this server)" : "");
}

/* Seconds until the next attempt; NAN if there must be none. */
static double pause_after(const OjbHttpRequest *request, const OjbHttpReply *reply,
                          OjbTransferResult result, unsigned attempt)
{
    const double usual = MIN(FIRST_PAUSE * pow(4, attempt), LONGEST_PAUSE);
    const double stated = ojb_reply_stated_wait(reply);

    if (result == OJB_TRANSFER_HOPELESS)
        return NAN;
    if (result == OJB_TRANSFER_DONE && ojb_reply_is_rate_limited(reply))
        return ojb_reply_rate_wait(reply);
    if (request->method == OJB_HTTP_POST && reply->sent)
        return NAN;
    if (result == OJB_TRANSFER_BROKEN)
        return usual;
    if (reply->status == 408 || (reply->status >= 500 && reply->status != 501))
        return ojb_http_header(reply, "retry-after") && !isnan(stated) ? stated : usual;
    return NAN;
}

/* Succeeds for a complete reply with a status below 400. */
static bool send_patiently(const OjbHttp *http, const OjbHttpRequest *request, OjbHttpReply *reply,
                           GError **error)
{
    const Credential *credential = credential_for(http, request->url);

    if (!ojb_quota_check(http, request->url, error))
        return false;
    for (unsigned attempt = 0; http->finish || ojb_signals_check(error); attempt++) {
        g_autoptr(GError) problem = NULL;

        ojb_http_reply_clear(reply);
        const OjbTransferResult result =
            ojb_transfer(http, request, credential ? credential->header : NULL, reply, &problem);
        ojb_quota_note(http, reply);
        if (result == OJB_TRANSFER_DONE && reply->status < 400)
            return true;
        if (!problem)
            refuse(http, reply, &problem);
        hide_secrets(http, &problem->message);
        const double pause = pause_after(request, reply, result, attempt);
        if (attempt >= http->retries || isnan(pause) || pause > http->patience) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
        g_autofree char *time = ojb_duration_format(pause);
        ojb_observer_note(http->observer, OJB_NOTE_STEP, "%s; waiting %s", problem->message, time);
        if (!ojb_sleep(pause, error))
            return false;
    }
    return false;
}

static bool check_url(const char *url, GError **error)
{
    g_autofree char *origin = ojb_url_origin(url);
    g_autofree char *label = ojb_url_label(url);

    return origin || ojb_fail_usage(error, "invalid URL '%s': expected http:// or https://", label);
}

/* Where a redirect leads, if it may be followed. */
static char *redirect_target(const OjbHttpRequest *request, const OjbHttpReply *reply,
                             unsigned hops, GError **error)
{
    g_autofree char *target = ojb_http_location(reply);
    g_autofree char *label = ojb_url_label(request->url);
    g_autofree char *from = ojb_url_origin(request->url);
    g_autofree char *to = ojb_url_origin(target);
    const char *problem = NULL;

    if (!to)
        problem = "it names no http:// or https:// URL";
    else if (hops >= MOST_REDIRECTS)
        problem = "there are too many in a row";
    else if (g_str_has_prefix(from, "https:") && !g_str_has_prefix(to, "https:"))
        problem = "it leads from https:// to http://";
    else if (ojb_http_has_body(request) && strcmp(from, to) != 0)
        problem = "it would take the request's body to another server";
    if (!problem)
        return g_steal_pointer(&target);
    ojb_fail_machine(error, "redirect refused (HTTP %u from '%s'): %s", reply->status, label,
                     problem);
    return NULL;
}

/* We follow redirects ourselves, so that each hop gets the credentials of its own origin only. */
bool ojb_http_send(OjbHttp *http, const OjbHttpRequest *request, OjbHttpReply *reply,
                   GError **error)
{
    g_auto(OjbHttpReply) unwanted = {0};
    g_autofree char *url = g_strdup(request->url);
    OjbHttpRequest hop = *request;

    reply = reply ? reply : &unwanted;
    if (!check_url(url, error))
        return false;
    for (unsigned hops = 0; url; hops++) {
        hop.url = url;
        if (!send_patiently(http, &hop, reply, error))
            return false;
        if (ojb_http_status_is_success(reply->status) ||
            (hop.method == OJB_HTTP_POST && (reply->status == 302 || reply->status == 303)))
            return true;
        char *next = redirect_target(&hop, reply, hops, error);
        g_free(url);
        url = next;
    }
    if (error && *error)
        hide_secrets(http, &(*error)->message);
    return false;
}

json_t *ojb_http_json(OjbHttp *http, const OjbHttpRequest *request, OjbHttpReply *reply,
                      GError **error)
{
    g_auto(OjbHttpReply) unwanted = {0};
    json_error_t problem;

    reply = reply ? reply : &unwanted;
    if (!ojb_http_send(http, request, reply, error))
        return NULL;
    json_t *value = json_loadb(reply->body->str, reply->body->len, JSON_ALLOW_NUL, &problem);
    if (!value) {
        g_autofree char *label = ojb_url_label(request->url);

        ojb_fail_machine(error, "the reply from '%s' is not JSON, or was cut short at byte %d",
                         label, problem.position);
    }
    return value;
}

static void feed_lines(const char *bytes, size_t size, void *lines)
{
    ojb_lines_feed(lines, bytes, size);
}

bool ojb_http_lines(OjbHttp *http, const char *url, OjbLineFunc func, void *data,
                    OjbHttpReply *reply, GError **error)
{
    g_autoptr(OjbLines) lines = ojb_lines_new(func, data);
    const OjbHttpRequest request = {.url = url, .sink = feed_lines, .data = lines};

    if (!ojb_http_send(http, &request, reply, error))
        return false;
    ojb_lines_flush(lines);
    return true;
}

bool ojb_http_is_gone(OjbHttp *http, const char *url)
{
    g_auto(OjbHttpReply) reply = {0};

    return !ojb_http_send(http, &(OjbHttpRequest){OJB_HTTP_HEAD, url}, &reply, NULL) &&
           (reply.status == 404 || reply.status == 410);
}
