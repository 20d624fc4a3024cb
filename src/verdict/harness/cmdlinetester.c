#include "reader.h"

/* The output of a test that failed comes after its result. */
OjbTestNews ojb_cmdlinetester_read(OjbSigns *signs, const char *line)
{
    const char *result = ojb_text_after(line, "Test result: ");
    OjbTestNews news = {.begins = ojb_text_after(line, "Testing: "),
                        .ends = g_str_has_prefix(line, "---TEST RESULTS---")};

    signs->open |= news.begins != NULL;
    if (result && (g_str_has_prefix(result, "PASSED") || g_str_has_prefix(result, "FAILED"))) {
        news.decides = true;
        news.verdict = *result == 'P' ? OJB_VERDICT_PASS : OJB_VERDICT_FAIL;
        signs->open = false;
        signs->passed |= news.verdict == OJB_VERDICT_PASS;
        signs->failed |= news.verdict == OJB_VERDICT_FAIL;
    } else if (g_str_has_prefix(line, "Number of ") && strstr(line, " out of ")) {
        signs->open = false;
        signs->passed |= ojb_count_after(line, "PASSED tests:") > 0;
        signs->failed |= ojb_count_after(line, "FAILED tests:") > 0;
        signs->empty |= ojb_count_after(line, " out of ") == 0;
    }
    return news;
}
