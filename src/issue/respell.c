#include "respell.h"

#include "ojbisect/verdict/log.h"

#define TAG "openj9-0\\.\\d++\\.\\d++"

/* Both 24.10.2020 and 10/24/2020 are clear, but 05/07/2024 is left alone. */
static char *put_years_first(const char *text)
{
    static OjbPattern day_first = {
        "(?<![\\w./-])(?|([0-3]?\\d)\\.([01]?\\d)\\.|(1[3-9]|[23]\\d)/([01]?\\d)/)(20[12]\\d)\\b"};
    static OjbPattern month_first = {"(?<![\\w./-])([01]?\\d)/(1[3-9]|[23]\\d)/(20[12]\\d)\\b"};
    static OjbPattern one_digit = {
        "(?<=\\b20[12]\\d-|\\b20[12]\\d-\\d-|\\b20[12]\\d-\\d\\d-)\\d\\b"};
    g_autofree char *european = ojb_pattern_replace(&day_first, text, "\\3-\\2-\\1");
    g_autofree char *american = ojb_pattern_replace(&month_first, european, "\\3-\\1-\\2");

    return ojb_pattern_replace(&one_digit, american, "0\\0");
}

char *ojb_respell_versions(const char *text)
{
    static OjbPattern tags = {"https?://\\S*?/compare/(" TAG ")\\.{2,3}(" TAG ")"};
    static OjbPattern release = {"(?<!\\]\\()https?://\\S*?/releases/\\S*?(" TAG ")[^\\s<>|)]*+"};
    static OjbPattern archive = {
        "(?<![^\\s(<|`])(?<!\\]\\()[^\\s(<|`]*?(?i:jdk|jre)\\S*?[-_](20[12]\\d-?"
        "[01]\\d-?[0-3]\\d)[-_\\d]*+\\.(?:tar\\.gz|zip|pax(?:\\.Z)?)"};
    g_autofree char *compared = ojb_pattern_replace(&tags, text, "\\1 to \\2");
    g_autofree char *released = ojb_pattern_replace(&release, compared, "\\1");
    g_autofree char *dated = ojb_pattern_replace(&archive, released, "\\1");

    return put_years_first(dated);
}
