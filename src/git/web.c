#include "web.h"

#include <glib.h>

/* The pattern's groups, from index 1, or NULL if it does not match. */
static GStrv match(const GRegex *regex, const char *text)
{
    g_autoptr(GMatchInfo) found = NULL;

    return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch_all(found) : NULL;
}

char *ojb_web_redact(const char *text)
{
    g_autoptr(GRegex) user = g_regex_new("(?<=://)[^/\\s]*@", G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(user, text, -1, 0, "", 0, NULL);
}

char *ojb_web_address(const char *url)
{
    g_autoptr(GRegex) form = g_regex_new(
        "^(?:\\w+://)?(?:[^/]*@)?(?:ssh\\.|www\\.)?(github\\.com|[\\w.-]*github[\\w.-]*?)"
        "(?:(?<=\\.com)[\\w-]*)?(?::\\d+/|:/?|/)([\\w.-]+/[\\w.-]+?)(?:\\.git)?/*$",
        G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) parts = url ? match(form, url) : NULL;

    if (!parts)
        return NULL;
    /* OpenJ9 builds from a mirror of OMR, whose merges name the pull requests of the original. */
    if (g_ascii_strcasecmp(parts[2], "eclipse-openj9/openj9-omr") == 0 ||
        g_ascii_strcasecmp(parts[2], "eclipse/openj9-omr") == 0)
        return g_strdup_printf("https://%s/eclipse-omr/omr", parts[1]);
    return g_strdup_printf("https://%s/%s", parts[1], parts[2]);
}

unsigned ojb_web_pull_request(const char *subject)
{
    static GRegex *form;

    if (!form)
        form = g_regex_new("(?|^Merge pull request #(\\d{1,9})\\b|\\(#(\\d{1,9})\\)\\s*$)",
                           G_REGEX_RAW, 0, NULL);

    g_auto(GStrv) parts = match(form, subject);
    return parts ? (unsigned)g_ascii_strtoull(parts[1], NULL, 10) : 0;
}
