#include "reader.h"

void ojb_cmdlinetester_read(OjbSigns *signs, const char *line)
{
    if (g_str_has_prefix(line, "Testing: ")) {
        signs->open = true;
    } else if (g_str_has_prefix(line, "Test result: ")) {
        signs->open = false;
        signs->passed |= g_str_has_prefix(line, "Test result: PASSED");
        signs->failed |= g_str_has_prefix(line, "Test result: FAILED");
    } else if (g_str_has_prefix(line, "Number of ") && strstr(line, " out of ")) {
        signs->open = false;
        signs->passed |= ojb_count_after(line, "PASSED tests:") > 0;
        signs->failed |= ojb_count_after(line, "FAILED tests:") > 0;
        signs->empty |= ojb_count_after(line, " out of ") == 0;
    }
}
