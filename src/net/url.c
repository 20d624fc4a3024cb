/* URLs are read by libcurl's own parser, so that we and it agree on where a request goes. */

#include "ojbisect/net/http.h"

#include <curl/curl.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

bool ojb_url_is_http(const char *text)
{
    return g_ascii_strncasecmp(text, "http://", strlen("http://")) == 0 ||
           g_ascii_strncasecmp(text, "https://", strlen("https://")) == 0;
}

static CURLU *parse(const char *url)
{
    g_autoptr(CURLU) parsed = curl_url();

    if (!url || !ojb_url_is_http(url) || curl_url_set(parsed, CURLUPART_URL, url, 0) != CURLUE_OK)
        return NULL;
    return g_steal_pointer(&parsed);
}

static char *part(CURLU *url, CURLUPart which, unsigned flags)
{
    char *text = NULL;
    char *copy = curl_url_get(url, which, &text, flags) == CURLUE_OK ? g_strdup(text) : NULL;

    curl_free(text);
    return copy;
}

char *ojb_url_origin(const char *url)
{
    g_autoptr(CURLU) parsed = parse(url);

    if (!parsed)
        return NULL;
    g_autofree char *scheme = part(parsed, CURLUPART_SCHEME, 0);
    g_autofree char *host = part(parsed, CURLUPART_HOST, 0);
    g_autofree char *port = part(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    g_autofree char *origin = g_strconcat(scheme, "://", host, ":", port, NULL);
    return g_ascii_strdown(origin, -1);
}

char *ojb_url_label(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : url;
    /* The URL is cut by hand, because one that does not parse may contain a password too. */
    const char *at = g_strrstr_len(host, (gssize)strcspn(host, "/"), "@");
    const char *rest = at ? at + 1 : host;

    return g_strdup_printf("%.*s%.*s", (int)(host - url), url, (int)strcspn(rest, "?#"), rest);
}

const char *ojb_http_header(const OjbHttpReply *reply, const char *name)
{
    return reply->headers ? g_hash_table_lookup(reply->headers, name) : NULL;
}

static char *resolve(const char *base, const char *reference)
{
    g_autoptr(CURLU) url = parse(base);

    if (!url || !reference ||
        curl_url_set(url, CURLUPART_URL, reference, CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
        return NULL;
    return part(url, CURLUPART_URL, 0);
}

char *ojb_http_location(const OjbHttpReply *reply)
{
    return resolve(reply->url, ojb_http_header(reply, "location"));
}

char *ojb_http_next_page(const OjbHttpReply *reply)
{
    const char *links = ojb_http_header(reply, "link");
    g_autoptr(GRegex) next = g_regex_new("<([^<>]*+)>[^<]*?;\\s*rel=\"?(?:[\\w-]+ )*next\\b",
                                         G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!links || !g_regex_match(next, links, 0, &match))
        return NULL;
    g_autofree char *reference = g_match_info_fetch(match, 1);
    return resolve(reply->url, reference);
}

char *ojb_jenkins_console_url(const char *url)
{
    g_autoptr(GRegex) blue_ocean = g_regex_new(
        "^([^?#]*)/blue/organizations/jenkins/([^/?#%]++)/detail/[^/?#]++/(\\d++)(?:[/?#].*)?$",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) page = g_regex_new(
        "^([^?#]*/job/[^?#]+/(?:\\d++|last\\w*Build))(?:/(?:console(?:Full|Text)?|tapResults|"
        "tapTestReport|testReport|display/redirect|pipeline-console)?/?)?(?:[?#].*)?$",
        G_REGEX_RAW, 0, NULL);
    g_autofree char *classic = g_regex_replace(blue_ocean, url, -1, 0, "\\1/job/\\2/\\3", 0, NULL);

    if (!classic || strstr(classic, "/artifact/") || !g_regex_match(page, classic, 0, NULL))
        return NULL;
    return g_regex_replace(page, classic, -1, 0, "\\1/consoleText", 0, NULL);
}
