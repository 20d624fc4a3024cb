#include "ojbisect/verdict/tkg.h"

#include "ojbisect/verdict/log.h"

#include "reader.h"

OjbTkgLine ojb_tkg_line_read(const char *line)
{
    static OjbPattern start = {"^Running test ([A-Za-z][\\w.-]*+) \\.\\.\\.$"};
    static OjbPattern result = {"(?:^|=> )([A-Za-z][\\w.-]*_\\d++)_(PASSED|FAILED|SKIPPED|DISABLED)"
                                "(?:\\(ITER_(\\d++)\\))?(?:$| ?\\(success rate)"};
    static OjbPattern summary = {"^TOTAL: *\\d++\\s++EXECUTED: *\\d"};
    static const OjbKeyword keywords[] = {OJB_TKG_KEYWORDS(1), {NULL, 0}};
    static OjbSieve sieve = {keywords};
    OjbTkgLine said = {OJB_TKG_NOTHING};

    if (!ojb_sieve_flags(&sieve, line))
        return said;
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *name = ojb_pattern_find(&start, line);
    if (name) {
        said.event = OJB_TKG_START;
    } else if (ojb_pattern_match(&result, line, &match)) {
        g_autofree char *word = ojb_match_text(match, 2);

        name = ojb_match_text(match, 1);
        said.repeat = ojb_match_number(match, 3);
        said.event = *word == 'P'   ? OJB_TKG_PASSED
                     : *word == 'F' ? OJB_TKG_FAILED
                                    : OJB_TKG_SKIPPED;
    } else if (ojb_pattern_match(&summary, line, NULL)) {
        said.event = OJB_TKG_SUMMARY;
    }
    g_strlcpy(said.name, name ? name : "", sizeof said.name);
    return said;
}

bool ojb_line_is_quoted_child(const char *line)
{
    return strstr(line, "[OUT]") || strstr(line, "[ERR]");
}

/* An excerpt may lack a variation's first line, so its result names it too. */
OjbTestNews ojb_tkg_read(OjbSigns *signs, const char *line)
{
    static OjbTkgLine said;

    said = ojb_tkg_line_read(line);
    if (said.event == OJB_TKG_NOTHING)
        return (OjbTestNews){0};
    signs->open = said.event == OJB_TKG_START;
    signs->passed |= said.event == OJB_TKG_PASSED;
    signs->failed |= said.event == OJB_TKG_FAILED;
    signs->empty |= said.event == OJB_TKG_SKIPPED;
    if (said.event == OJB_TKG_SUMMARY) {
        signs->passed |= ojb_count_after(line, "PASSED:") > 0;
        signs->failed |= ojb_count_after(line, "FAILED:") > 0;
        signs->empty |= ojb_count_after(line, "EXECUTED:") == 0;
        return (OjbTestNews){0};
    }
    return (OjbTestNews){.begins = said.name,
                         .decides = !signs->open,
                         .verdict = said.event == OJB_TKG_PASSED   ? OJB_VERDICT_PASS
                                    : said.event == OJB_TKG_FAILED ? OJB_VERDICT_FAIL
                                                                   : OJB_VERDICT_ERROR};
}
