#include "reader.h"

/* To jtreg a hang or a dead VM is an error, like a test that it cannot start. */
static OjbTestNews read_status(OjbSigns *signs, const char *status)
{
    const bool died = g_str_has_prefix(status, "Error.") &&
                      (strstr(status, "timed out") || strstr(status, "Agent"));
    const bool skipped = g_str_has_prefix(status, "Passed. Skipped");
    OjbTestNews news = {.decides = true, .verdict = OJB_VERDICT_ERROR, .ends = true};

    if (died || g_str_has_prefix(status, "Failed."))
        news.verdict = OJB_VERDICT_FAIL;
    else if (g_str_has_prefix(status, "Passed.") && !skipped)
        news.verdict = OJB_VERDICT_PASS;
    else if (!skipped)
        signs->broken = "jtreg could not run the test";
    signs->skips += skipped;
    signs->failed |= news.verdict == OJB_VERDICT_FAIL;
    signs->open = false;
    return news;
}

static void read_summary(OjbSigns *signs, const char *line)
{
    const bool passed =
        ojb_count_after(line, "passed:") > MAX(signs->skips, ojb_count_after(line, "skipped:"));

    signs->passed |= passed;
    signs->hides_passes |= passed;
    signs->failed |= ojb_count_after(line, "failed:") > 0;
    if (ojb_count_after(line, "error:") > 0 && !signs->broken)
        signs->broken = "jtreg could not run the test, or it hung. To tell these apart, give "
                        "jtreg -verbose:fail,error";
    signs->empty |= !passed && !signs->broken;
    signs->skips = 0;
    signs->open = false;
}

OjbTestNews ojb_jtreg_read(OjbSigns *signs, const char *line)
{
    const char *status = ojb_text_after(line, "TEST RESULT: ");
    const char *finished = ojb_text_after(line, "runner finished test: ");

    /* With a plain -verbose, the status stands alone on the line after the test's name. */
    if (status || signs->open)
        return read_status(signs, status ? status : line);
    signs->open = finished != NULL;
    if (g_str_has_prefix(line, "Test results: "))
        read_summary(signs, line);
    else if (g_str_has_prefix(line, "Error: Cannot find file: ") ||
             g_str_has_prefix(line, "Error: Not a test or directory containing tests"))
        signs->broken = "jtreg could not find the test";
    return (OjbTestNews){.begins = finished ? finished : ojb_text_after(line, "TEST: ")};
}
