/* A nightly's TAP files and consoles. */

#include "../../src/triage/night_log.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_as(OjbLineFunc func, const uint8_t *data, size_t size)
{
    g_autoptr(OjbNight) night = ojb_struct_new(&ojb_night_type);
    g_autoptr(OjbNightLog) log = ojb_night_log_new(night);
    g_autoptr(OjbLines) lines = ojb_lines_new(func, log);

    ojb_lines_feed(lines, (const char *)data, size);
    ojb_lines_flush(lines);
    ojb_night_log_end(log);
    if (ojb_night_log_stuck_since(log) != 0)
        ojb_night_log_add_hang(log);

    g_autoptr(json_t) stored = ojb_struct_store(&ojb_night_type, night, NULL);
    g_autoptr(OjbNight) loaded = ojb_struct_load(&ojb_night_type, stored, NULL);
    g_assert(loaded->runs->len == night->runs->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as(ojb_night_log_tap_line, data, size);
    read_as(ojb_night_log_console_line, data, size);
    return 0;
}
