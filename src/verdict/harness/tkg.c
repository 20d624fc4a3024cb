#include "ojbisect/verdict/tkg.h"

#include "ojbisect/verdict/log.h"

#include <string.h>

OjbTkgLine ojb_tkg_line_read(const char *line)
{
    static OjbPattern start = {"^Running test ([A-Za-z][\\w.-]*+) \\.\\.\\.$"};
    static OjbPattern result = {"(?:^|=> )([A-Za-z][\\w.-]*_\\d++)_(PASSED|FAILED|SKIPPED|DISABLED)"
                                "(?:\\(ITER_(\\d++)\\))?(?:$| ?\\(success rate)"};
    static OjbPattern summary = {"^TOTAL: *\\d++\\s++EXECUTED: *\\d"};
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *name = ojb_pattern_find(&start, line);
    OjbTkgLine said = {OJB_TKG_NOTHING};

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
