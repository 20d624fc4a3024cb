/* Trace logs of the compiler. */

#include "ojbisect/narrow/trace.h"
#include "ojbisect/base/lines.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_line(char *line, G_GNUC_UNUSED unsigned number, void *trace)
{
    g_autofree char *masked = ojb_trace_mask(line);

    g_assert(strlen(masked) <= strlen(line));
    ojb_trace_add_line(trace, line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(OjbTrace) trace = ojb_trace_new(size % 2 ? "p/C.m(I)V" : "p/C$$Lambda$*/*.run()V");
    g_autoptr(OjbLines) lines = ojb_lines_new(read_line, trace);

    ojb_lines_feed(lines, (const char *)data, size);
    ojb_lines_flush(lines);
    /* The search sizes its arrays by the last pass, and indexes them by the others. */
    for (unsigned i = 0; i < trace->passes->len; i++) {
        const OjbPass *pass = &g_array_index(trace->passes, OjbPass, i);

        g_assert(pass->index <= OJB_MAX_INDEX && (i == 0 || pass[-1].index < pass->index));
        g_assert(ojb_trace_pass(trace, pass->index) == pass);
    }
    return 0;
}
