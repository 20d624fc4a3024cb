#include "ojbisect/issue/version.h"

#include "ojbisect/verdict/log.h"

static char *parse_release(const char *text)
{
    static OjbPattern form = {
        "(?i)^(?:openj9[- ])?v?0\\.(\\d{1,3})(?:\\.(\\d{1,2}))?(-(?:m|rc)\\d[a-z]?)?$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, text, &match))
        return NULL;
    g_autofree char *milestone = ojb_match_text(match, 3);
    return g_strdup_printf("0.%u.%u%s", ojb_match_number(match, 1), ojb_match_number(match, 2),
                           milestone ? milestone : "");
}

static char *parse_jdk(const char *text)
{
    static OjbPattern form = {
        "(?i)^(?:(?:open)?jdk-?)?(?|(8)u(\\d{3})|()update (\\d{3})|1\\.(8)\\.0_(\\d{3})|(8)\\."
        "0\\.(\\d{3})(?:\\.\\d)?|"
        "([1-9]\\d)\\.0\\.(\\d{1,2})(?:\\.\\d)?)(?:[-+_]b?\\d{1,3})?$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, text, &match))
        return NULL;
    /* Only JDK 8 counts its updates in hundreds. */
    const unsigned jdk = MAX(ojb_match_number(match, 1), 8);
    return g_strdup_printf(jdk == 8 ? "%uu%u" : "%u.0.%u", jdk, ojb_match_number(match, 2));
}

static char *parse_date(const char *text)
{
    static OjbPattern form = {
        "^((?:19|20)\\d\\d)(?|[-/.](\\d\\d?)[-/.](\\d\\d?)|(\\d\\d)(\\d\\d))$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, text, &match))
        return NULL;
    g_autoptr(GDateTime) day =
        g_date_time_new_utc((int)ojb_match_number(match, 1), (int)ojb_match_number(match, 2),
                            (int)ojb_match_number(match, 3), 0, 0, 0);
    return day ? g_date_time_format(day, "%F") : NULL;
}

char *ojb_version_parse(OjbVersionKind kind, const char *text)
{
    return kind == OJB_VERSION_RELEASE ? parse_release(text)
           : kind == OJB_VERSION_JDK   ? parse_jdk(text)
                                       : parse_date(text);
}

const char *ojb_version_release_of(const char *jdk_update)
{
    /* All JDKs are updated in January, April, July and October. These begin in July 2018. */
    static const char *const quarters[] = {
        "0.9.0",  "0.11.0", "0.12.1", "0.14.0", "0.15.1", "0.17.0", "0.18.1", "0.20.0", "0.21.0",
        "0.23.0", "0.24.0", "0.26.0", "0.27.0", "0.29.0", "0.30.0", "0.32.0", "0.33.0", "0.35.0",
        "0.36.0", "0.38.0", "0.40.0", "0.41.0", "0.43.0", "0.44.0", "0.46.0", "0.48.0", "0.49.0",
        "0.51.0", "0.53.0", "0.56.0", "0.57.0", "0.59.0", "0.60.0"};
    /* The first OpenJ9 for a new JDK is a release of its own. */
    static const char *const firsts[][2] = {
        {"11.0.0", "0.10.0"}, {"17.0.1", "0.29.1"}, {"19.0.2", "0.37.0"},
        {"20.0.1", "0.39.0"}, {"21.0.1", "0.42.0"}, {"22.0.1", "0.45.0"},
        {"23.0.0", "0.47.0"}, {"24.0.2", "0.54.0"}, {"25.0.0", "0.55.0"}};
    char *rest = NULL;
    const gint64 jdk = g_ascii_strtoll(jdk_update, &rest, 10);
    const gint64 update = g_ascii_strtoll(rest + strlen(jdk == 8 ? "u" : ".0."), NULL, 10);
    /* 8u181 is of July 2018 and 11.0.1 of October. A new JDK comes out every second quarter. */
    const gint64 quarter = jdk == 8 ? update / 10 - 18 : 2 * (jdk - 11) + update;

    for (size_t i = 0; i < G_N_ELEMENTS(firsts); i++) {
        if (strcmp(firsts[i][0], jdk_update) == 0)
            return firsts[i][1];
    }
    return update > 0 && quarter >= 0 && quarter < (gint64)G_N_ELEMENTS(quarters)
               ? quarters[quarter]
               : NULL;
}
