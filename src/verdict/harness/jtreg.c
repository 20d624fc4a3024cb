#include "reader.h"

void ojb_jtreg_read(OjbSigns *signs, const char *line)
{
    if (g_str_has_prefix(line, "TEST RESULT: ")) {
        signs->skips += g_str_has_prefix(line, "TEST RESULT: Passed. Skipped");
        signs->failed |= g_str_has_prefix(line, "TEST RESULT: Failed");
        /* To jtreg a hang or a dead VM is an error, like a test that it cannot start. */
        signs->failed |= g_str_has_prefix(line, "TEST RESULT: Error") &&
                         (strstr(line, "timed out") || strstr(line, "Agent"));
    } else if (g_str_has_prefix(line, "Test results: ")) {
        const bool passed =
            ojb_count_after(line, "passed:") > MAX(signs->skips, ojb_count_after(line, "skipped:"));

        signs->passed |= passed;
        signs->failed |= ojb_count_after(line, "failed:") > 0;
        signs->broken |= ojb_count_after(line, "error:") > 0;
        signs->empty |= !passed && !signs->broken;
        signs->skips = 0;
    }
}
