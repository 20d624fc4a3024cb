#include "reader.h"

void ojb_stf_read(OjbSigns *signs, const char *line)
{
    if (g_str_has_prefix(line, "Overall result:")) {
        signs->passed |= strstr(line, "PASSED") != NULL;
        signs->failed |= strstr(line, "FAILED") != NULL;
    }
}
