#include "reader.h"

/* STF's overall result includes its own stages before and after the test. */
OjbTestNews ojb_stf_read(OjbSigns *signs, const char *line)
{
    if (g_str_has_prefix(line, "**FAILED** execute") && strstr(line, " script failed")) {
        signs->failed = true;
    } else if (g_str_has_prefix(line, "**FAILED** setup script") ||
               g_str_has_prefix(line, "**FAILED** teardown script") ||
               g_str_has_prefix(line, "**FAILED** STF cannot") ||
               strcmp(line, "Generation failed") == 0) {
        signs->broken = "STF failed before or after the test";
    } else if (g_str_has_prefix(line, "Overall result:")) {
        signs->passed |= strstr(line, "PASSED") != NULL;
        signs->failed |= strstr(line, "FAILED") && !signs->broken;
    }
    return (OjbTestNews){0};
}
