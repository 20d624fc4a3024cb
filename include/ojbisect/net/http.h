#pragma once

/* Synchronous HTTP and HTTPS. A client keeps no connection, so it may be used after a fork. */

#include "ojbisect/base/json.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/base/observer.h"

#include <stdint.h>

#define OJB_HTTP_MEMORY_LIMIT ((uint64_t)64 << 20)
#define OJB_HTTP_STREAM_LIMIT ((uint64_t)8 << 30)

/* The first four members may be changed at any time. */
typedef struct {
    double timeout;   /* seconds to connect, and seconds without progress: 60 */
    unsigned retries; /* after the first attempt: 3 */
    double patience;  /* the longest wait for a rate limit, in seconds: 120 */
    bool finish;      /* requests go on although a signal was caught: for cleaning up */
    const OjbObserver *observer;
    GHashTable *credentials; /* private */
    GHashTable *quotas;      /* private */
} OjbHttp;

/*
 * Makes a client without credentials. The observer is borrowed, may be NULL, and is told of waits.
 */
OjbHttp *ojb_http_new(const OjbObserver *observer);
void ojb_http_free(OjbHttp *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbHttp, ojb_http_free)

/*
 * Credentials are sent to the scheme, host and port of `url` and nowhere else, whatever redirects
 * and links say. Give only URLs from the user's own configuration. NULL or empty secrets are none.
 */
void ojb_http_add_bearer(OjbHttp *http, const char *url, const char *token);
void ojb_http_add_basic(OjbHttp *http, const char *url, const char *user, const char *password);

typedef enum {
    OJB_HTTP_GET,
    OJB_HTTP_POST,
    OJB_HTTP_PATCH,
    OJB_HTTP_HEAD,
} OjbHttpMethod;

typedef void (*OjbHttpSink)(const char *bytes, size_t size, void *data);

typedef struct {
    OjbHttpMethod method;
    const char *url;
    const char *accept;      /* NULL: anything */
    const char *header;      /* a further one, as "Name: value"; or NULL */
    const char *const *form; /* a body of name, value, name, value, NULL; not yet escaped */
    const json_t *json;      /* or a JSON body */
    /* The body of a successful reply goes to one of these, or else into memory. */
    OjbHttpSink sink; /* never gets a byte twice, so a reply that breaks off is not retried */
    void *data;
    const char *file; /* appears only when it is complete */
    uint64_t limit;   /* bytes; 0: one of the limits above */
} OjbHttpRequest;

typedef struct {
    unsigned status;     /* 0 if no server answered */
    bool sent;           /* whether the request may have reached a server */
    char *url;           /* after redirects */
    GHashTable *headers; /* read with ojb_http_header() */
    GString *body;       /* of a failed request, only the start */
} OjbHttpReply;

void ojb_http_reply_clear(OjbHttpReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbHttpReply, ojb_http_reply_clear)

/*
 * Succeeds for a complete reply with a status of 2xx. Follows redirects, waits out rate limits,
 * and retries after outages; a POST is repeated only if the server cannot have acted on it, and a
 * 302 or 303 in answer to one is its success. A bad URL, a reply over the limit and a status of
 * 4xx (but for rate limits and 408) are usage errors. Once a rate limit is too long to wait out,
 * requests to that server fail unsent until it ends. `reply` starts zeroed, is filled in after a
 * failure too, and may be NULL.
 */
OJB_MUST_CHECK bool ojb_http_send(OjbHttp *http, const OjbHttpRequest *request, OjbHttpReply *reply,
                                  GError **error);
/* Like ojb_http_send(), for a reply that must be JSON. */
json_t *ojb_http_json(OjbHttp *http, const OjbHttpRequest *request, OjbHttpReply *reply,
                      GError **error);
/* Fetches a text of any length, and passes it on line by line. */
OJB_MUST_CHECK bool ojb_http_lines(OjbHttp *http, const char *url, OjbLineFunc func, void *data,
                                   OjbHttpReply *reply, GError **error);
/* Whether the server says that it no longer has the file. No answer, or a refusal, says nothing. */
bool ojb_http_is_gone(OjbHttp *http, const char *url);
/* How many more requests the server's rate limit allows for now; G_MAXUINT if it named none. */
unsigned ojb_http_requests_left(const OjbHttp *http, const char *url);

/* `name` is in lower case, such as "x-text-size". NULL if the reply lacks it. */
const char *ojb_http_header(const OjbHttpReply *reply, const char *name);
/* The absolute URL in the Location header, or NULL. */
char *ojb_http_location(const OjbHttpReply *reply);
/* The absolute URL of the Link header's next page, or NULL. */
char *ojb_http_next_page(const OjbHttpReply *reply);

/* Whether the text starts with http:// or https://. */
bool ojb_url_is_http(const char *text);
/* "https://host:443", or NULL for anything but an HTTP or HTTPS URL. */
char *ojb_url_origin(const char *url);
/* The URL for messages and records: without user, password, query and fragment. */
char *ojb_url_label(const char *url);
/* The plain log behind any page of a Jenkins build; NULL for other URLs, its artifacts too. */
char *ojb_jenkins_console_url(const char *url);
