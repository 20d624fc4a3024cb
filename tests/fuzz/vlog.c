/* Verbose logs, and the options that are made from the names in them. */

#include "ojbisect/narrow/vlog.h"
#include "ojbisect/base/lines.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_name(const char *method, bool loose)
{
    g_autofree char *key = ojb_method_key(method, loose);
    g_autofree char *pattern = ojb_method_pattern(key);
    const size_t length = strlen(pattern);

    /* Anything else would end the option early, or split a line of the limit file. */
    g_assert(pattern[0] == '{' && strcspn(pattern + 1, "{}, \t\r\n") == length - 2);
    g_assert(length + strlen("+ \n") < 1024);
    g_assert(loose || ojb_method_is_meant(key, method) || strstr(key, "$$Lambda$*"));
}

static void read_line(char *line, G_GNUC_UNUSED unsigned number, G_GNUC_UNUSED void *data)
{
    OjbCompilation compilation = {0};

    if (!ojb_vlog_parse(line, &compilation) && !ojb_hotspot_log_parse(line, &compilation))
        return;
    g_assert(compilation.level <= OJB_LEVEL_SCORCHING);
    check_name(compilation.method, false);
    check_name(compilation.method, true);
    g_free(compilation.method);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(OjbLines) lines = ojb_lines_new(read_line, NULL);

    ojb_lines_feed(lines, (const char *)data, size);
    ojb_lines_flush(lines);
    return 0;
}
