#include "rate_limit.h"

#include "ojbisect/base/units.h"

#include <curl/curl.h>
#include <math.h>

#define UNSTATED_WAIT 60.0

typedef struct {
    unsigned left; /* requests */
    double until;  /* Unix time */
} Quota;

static double now(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

double ojb_reply_stated_wait(const OjbHttpReply *reply)
{
    const char *after = ojb_http_header(reply, "retry-after");
    const char *reset = ojb_http_header(reply, "x-ratelimit-reset");

    if (after && g_ascii_isdigit(*after))
        return (double)g_ascii_strtoull(after, NULL, 10);
    if (after && curl_getdate(after, NULL) > 0)
        return MAX(0, (double)curl_getdate(after, NULL) - now());
    if (reset && g_strcmp0(ojb_http_header(reply, "x-ratelimit-remaining"), "0") == 0)
        return MAX(0, (double)g_ascii_strtoull(reset, NULL, 10) + 1 - now());
    return NAN;
}

bool ojb_reply_is_rate_limited(const OjbHttpReply *reply)
{
    return reply->status == 429 ||
           (reply->status == 403 &&
            (!isnan(ojb_reply_stated_wait(reply)) || strstr(reply->body->str, "rate limit") ||
             g_strcmp0(ojb_http_header(reply, "x-ratelimit-remaining"), "0") == 0));
}

double ojb_reply_rate_wait(const OjbHttpReply *reply)
{
    const double stated = ojb_reply_stated_wait(reply);

    return isnan(stated) ? UNSTATED_WAIT : stated;
}

void ojb_quota_note(const OjbHttp *http, const OjbHttpReply *reply)
{
    const char *left = ojb_http_header(reply, "x-ratelimit-remaining");
    const char *reset = ojb_http_header(reply, "x-ratelimit-reset");
    Quota quota = {0};

    if (ojb_reply_is_rate_limited(reply))
        quota.until = now() + ojb_reply_rate_wait(reply);
    else if (left && reset)
        quota = (Quota){(unsigned)g_ascii_strtoull(left, NULL, 10), g_ascii_strtod(reset, NULL)};
    else
        return;
    g_hash_table_replace(http->quotas, ojb_url_origin(reply->url), g_memdup2(&quota, sizeof quota));
}

static const Quota *current_quota(const OjbHttp *http, const char *url)
{
    g_autofree char *origin = ojb_url_origin(url);
    const Quota *quota = origin ? g_hash_table_lookup(http->quotas, origin) : NULL;

    return quota && quota->until > now() ? quota : NULL;
}

unsigned ojb_http_requests_left(const OjbHttp *http, const char *url)
{
    const Quota *quota = current_quota(http, url);

    return quota ? quota->left : G_MAXUINT;
}

bool ojb_quota_check(const OjbHttp *http, const char *url, GError **error)
{
    const Quota *quota = current_quota(http, url);

    if (!quota || quota->left > 0 || quota->until - now() <= http->patience)
        return true;
    g_autofree char *label = ojb_url_label(url);
    g_autofree char *time = ojb_duration_format(quota->until - now());
    return ojb_fail_machine(error, "rate limit reached at '%s': try again in %s", label, time);
}
