/* Trace logs of the compiler. */

#include "ojbisect/narrow/trace.h"
#include "ojbisect/base/lines.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_line(char *line, unsigned number, void *reader)
{
    g_autofree char *masked = ojb_trace_mask(line);

    g_assert(strlen(masked) <= strlen(line));
    ojb_trace_reader_line(line, number, reader);
}

/* The search sizes its arrays by the last pass, and indexes them by the others. */
static void check_passes(const OjbTrace *trace)
{
    for (unsigned i = 0; i < trace->passes->len; i++) {
        const OjbPass *pass = &g_array_index(trace->passes, OjbPass, i);

        g_assert(pass->index <= OJB_MAX_INDEX && (i == 0 || pass[-1].index < pass->index));
        g_assert(ojb_trace_pass(trace, pass->index) == pass);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_trace_free);
    OjbTraceReader *reader =
        ojb_trace_reader_new(size % 2 ? "p/C.m(I)V" : "p/C$$Lambda$*/*.run()V", NULL, traces);
    g_autoptr(OjbLines) lines = ojb_lines_new(read_line, reader);

    ojb_lines_feed(lines, (const char *)data, size);
    ojb_lines_flush(lines);
    ojb_trace_reader_finish(reader);
    for (unsigned i = 0; i < traces->len; i++)
        check_passes(traces->pdata[i]);
    return 0;
}
