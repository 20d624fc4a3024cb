#include "transfer.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/base/units.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>

#define ERROR_BODY_BYTES 4096
#define MOST_HEADERS 200

typedef struct curl_slist Headers;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Headers, curl_slist_free_all)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

typedef struct {
    const OjbHttp *http;
    const OjbHttpRequest *request;
    OjbHttpReply *reply;
    CURL *curl;
    uint64_t limit;
    uint64_t received;
    bool delivered; /* the sink has had a byte */
    FILE *file;
    int write_errno;
} Transfer;

static unsigned status_of(CURL *curl)
{
    long status = 0;

    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return (unsigned)status;
}

static size_t on_header(const char *bytes, size_t size, size_t count, void *data)
{
    GHashTable *headers = ((Transfer *)data)->reply->headers;
    g_autofree char *line = g_strndup(bytes, size * count);
    char *colon = strchr(line, ':');

    /* A proxy's or an interim reply may come first. */
    if (g_str_has_prefix(line, "HTTP/")) {
        g_hash_table_remove_all(headers);
    } else if (colon && g_hash_table_size(headers) < MOST_HEADERS) {
        char *name = g_ascii_strdown(line, colon - line);
        const char *earlier = strcmp(name, "link") == 0 ? g_hash_table_lookup(headers, name) : NULL;
        const bool join = earlier && strlen(earlier) < ERROR_BODY_BYTES;

        g_hash_table_replace(headers, name,
                             g_strjoin(", ", g_strstrip(colon + 1), join ? earlier : NULL, NULL));
    }
    return size * count;
}

static size_t on_body(const char *bytes, size_t size, size_t count, void *data)
{
    Transfer *transfer = data;
    const OjbHttpRequest *request = transfer->request;
    GString *body = transfer->reply->body;

    size *= count;
    transfer->received += size;
    if (!ojb_http_status_is_success(status_of(transfer->curl))) {
        g_string_append_len(body, bytes, (gssize)MIN(size, ERROR_BODY_BYTES - body->len));
        return transfer->received <= OJB_HTTP_MEMORY_LIMIT ? size : 0;
    }
    if (transfer->received > transfer->limit)
        return 0;
    if (request->sink) {
        transfer->delivered = true;
        request->sink(bytes, size, request->data);
    } else if (!transfer->file) {
        g_string_append_len(body, bytes, (gssize)size);
    } else if (fwrite(bytes, 1, size, transfer->file) != size) {
        transfer->write_errno = errno;
        return 0;
    }
    return size;
}

static int on_progress(void *data G_GNUC_UNUSED, curl_off_t a G_GNUC_UNUSED,
                       curl_off_t b G_GNUC_UNUSED, curl_off_t c G_GNUC_UNUSED,
                       curl_off_t d G_GNUC_UNUSED)
{
    return ojb_signals_caught() != 0;
}

static char *encode_form(const char *const *form)
{
    GString *body = g_string_new(NULL);

    for (size_t i = 0; form && form[i]; i++) {
        if (i > 0)
            g_string_append_c(body, i % 2 ? '=' : '&');
        g_string_append_uri_escaped(body, form[i], NULL, FALSE);
    }
    return g_string_free(body, FALSE);
}

static Headers *with_header(Headers *headers, const char *name, const char *value)
{
    g_autofree char *line = value ? g_strconcat(name, ": ", value, NULL) : NULL;

    return line ? curl_slist_append(headers, g_strdelimit(line, "\r\n", ' ')) : headers;
}

static Headers *make_headers(const OjbHttpRequest *request, const char *authorization)
{
    Headers *headers = curl_slist_append(NULL, "Expect:");

    headers = with_header(headers, "Authorization", authorization);
    headers = with_header(headers, "Accept", request->accept);
    if (request->header)
        headers = curl_slist_append(headers, request->header);
    return with_header(headers, "Content-Type", request->json ? "application/json" : NULL);
}

/* The curl program reads these variables, but its library does not. */
static void name_authorities(CURL *curl)
{
    const char *bundle = g_getenv("CURL_CA_BUNDLE");
    const char *file = bundle && *bundle ? bundle : g_getenv("SSL_CERT_FILE");
    const char *folder = g_getenv("SSL_CERT_DIR");

    if (file && *file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, file);
    if (folder && *folder)
        curl_easy_setopt(curl, CURLOPT_CAPATH, folder);
}

static void configure(Transfer *transfer)
{
    const double timeout = transfer->http->timeout;
    const OjbHttpRequest *request = transfer->request;
    CURL *curl = transfer->curl;

    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "ojbisect/" OJB_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)ceil(timeout * 1000));
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)ceil(timeout));
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, (long)transfer->http->finish);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(request->method == OJB_HTTP_HEAD));
    name_authorities(curl);
    /* Logs shrink tenfold. Archives must stay as they are, whatever a server calls them. */
    if (!request->file)
        curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    if (ojb_http_has_body(request)) {
        g_autofree char *body =
            request->json ? ojb_json_dump(request->json) : encode_form(request->form);

        curl_easy_setopt(curl, CURLOPT_COPYPOSTFIELDS, body);
    }
    if (request->method == OJB_HTTP_PATCH)
        curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "PATCH");
}

static OjbTransferResult explain(const Transfer *transfer, CURLcode code, GError **error)
{
    g_autofree char *label = ojb_url_label(transfer->request->url);
    const bool cut = code == CURLE_PARTIAL_FILE || (code == CURLE_RECV_ERROR && transfer->received);

    if (!transfer->http->finish && !ojb_signals_check(error))
        return OJB_TRANSFER_HOPELESS;
    if (transfer->write_errno) {
        ojb_fail_machine(error, "cannot write '%s': %s", transfer->request->file,
                         g_strerror(transfer->write_errno));
        return OJB_TRANSFER_HOPELESS;
    }
    if (code == CURLE_WRITE_ERROR) {
        g_autofree char *limit = ojb_size_format(transfer->limit);

        ojb_fail_usage(error, "reply too large from '%s': the limit is %s", label, limit);
        return OJB_TRANSFER_HOPELESS;
    }
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
        ojb_fail_machine(error,
                         "cannot fetch '%s': %s. For a private certificate authority, name its "
                         "PEM file in $SSL_CERT_FILE",
                         label, curl_easy_strerror(code));
        return OJB_TRANSFER_HOPELESS;
    }
    ojb_fail_machine(error, "cannot fetch '%s': %s", label,
                     cut ? "the reply was cut short" : curl_easy_strerror(code));
    return transfer->delivered ? OJB_TRANSFER_HOPELESS : OJB_TRANSFER_BROKEN;
}

static CURLcode perform(Transfer *transfer, const char *authorization)
{
    g_autoptr(Headers) headers = make_headers(transfer->request, authorization);
    g_autoptr(CURL) curl = curl_easy_init();
    OjbHttpReply *reply = transfer->reply;
    long sent = 0;

    transfer->curl = curl;
    configure(transfer);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    const CURLcode code = curl ? curl_easy_perform(curl) : CURLE_FAILED_INIT;
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent);
    reply->status = status_of(curl);
    reply->sent = sent > 0;
    return code;
}

/* Keeps a complete download under its real name, and removes any other. */
static void finish_file(Transfer *transfer, const char *partial, bool complete)
{
    if (fclose(transfer->file) != 0 && !transfer->write_errno)
        transfer->write_errno = errno;
    if (complete && !transfer->write_errno && rename(partial, transfer->request->file) != 0)
        transfer->write_errno = errno;
    if (!complete || transfer->write_errno)
        g_unlink(partial);
}

OjbTransferResult ojb_transfer(const OjbHttp *http, const OjbHttpRequest *request,
                               const char *authorization, OjbHttpReply *reply, GError **error)
{
    const bool streamed = request->sink || request->file;
    const uint64_t usual = streamed ? OJB_HTTP_STREAM_LIMIT : OJB_HTTP_MEMORY_LIMIT;
    Transfer transfer = {http, request, reply, .limit = request->limit ? request->limit : usual};
    g_autofree char *partial = request->file ? g_strconcat(request->file, ".XXXXXX", NULL) : NULL;

    reply->url = g_strdup(request->url);
    reply->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reply->body = g_string_new(NULL);
    if (partial) {
        const int fd = g_mkstemp_full(partial, O_WRONLY | O_CLOEXEC, 0666);

        transfer.file = fd < 0 ? NULL : fdopen(fd, "w");
        if (!transfer.file) {
            ojb_fail_errno(error, "cannot write '%s'", request->file);
            return OJB_TRANSFER_HOPELESS;
        }
    }
    const CURLcode code = perform(&transfer, authorization);
    if (transfer.file)
        finish_file(&transfer, partial,
                    code == CURLE_OK && ojb_http_status_is_success(reply->status));
    if (code != CURLE_OK || transfer.write_errno)
        return explain(&transfer, code, error);
    return OJB_TRANSFER_DONE;
}
