#include "ojbisect/git/timeline.h"

OjbRange *ojb_range_new(const char *component, const char *good, const char *bad)
{
    const OjbRange range = {.component = g_strdup(component),
                            .good = g_strdup(good),
                            .bad = g_strdup(bad),
                            .also_good = g_ptr_array_new_with_free_func(g_free),
                            .skips = g_ptr_array_new_with_free_func(g_free),
                            .paths = g_ptr_array_new_with_free_func(g_free)};

    return g_memdup2(&range, sizeof range);
}

void ojb_range_add_good(OjbRange *range, const char *revision)
{
    if (range->good && g_strcmp0(range->good, range->bad) != 0) {
        g_ptr_array_add(range->also_good, g_strdup(revision));
        return;
    }
    g_free(range->good);
    range->good = g_strdup(revision);
}

void ojb_range_free(OjbRange *range)
{
    if (!range)
        return;
    g_free(range->component);
    g_free(range->good);
    g_free(range->bad);
    g_ptr_array_unref(range->also_good);
    g_ptr_array_unref(range->skips);
    g_ptr_array_unref(range->paths);
    g_free(range);
}

/* What a compare or commit page names, or NULL for any other URL. */
static char *revisions_in_url(const char *url)
{
    g_autoptr(GRegex) page = g_regex_new(
        "://[^/]+/[^/]+/.+?/(?:compare|commit)/([^?#]+?)(?:\\.diff|\\.patch)?/*(?:[?#]|$)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    g_autofree char *escaped =
        g_regex_match(page, url, 0, &found) ? g_match_info_fetch(found, 1) : NULL;

    return escaped ? g_uri_unescape_string(escaped, NULL) : NULL;
}

OjbRange *ojb_range_parse(const char *component, const char *text, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    g_autofree char *revisions =
        strstr(trimmed, "://") ? revisions_in_url(trimmed) : g_strdup(trimmed);
    /* Chat programs turn three dots into an ellipsis. */
    g_auto(GStrv) ends =
        g_regex_split_simple("\\s*(?:\\.{2,3}|…)\\s*", revisions ? revisions : "", G_REGEX_RAW, 0);
    const unsigned count = g_strv_length(ends);

    if (count == 0 || count > 2 || (!*ends[0] && !*ends[count - 1]) || *ends[count - 1] == '.') {
        ojb_fail_usage(error,
                       "invalid range '%s' for --%s: expected GOOD..BAD, GOOD.., ..BAD, one "
                       "revision or a compare URL",
                       text, component);
        return NULL;
    }
    return ojb_range_new(component, *ends[0] ? ends[0] : NULL,
                         *ends[count - 1] ? ends[count - 1] : "HEAD");
}
