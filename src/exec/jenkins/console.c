#include "console.h"

#include "../bounded_log.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/verdict/iterations.h"

/* The lines of one iteration. Those of several may overlap. */
typedef struct {
    unsigned first;
    unsigned last;
    OjbBoundedLog *log;
} Span;

typedef struct {
    const OjbJob *job;
    OjbIterations *iterations;
    unsigned loop_line; /* where Jenkins last announced an iteration */
    GArray *parts;
    GArray *spans; /* of Span, one for each part */
    GError *error;
} Split;

static void add_iteration(const OjbIteration *iteration, void *data)
{
    static const int statuses[] = {[OJB_VERDICT_PASS] = 0,
                                   [OJB_VERDICT_FAIL] = 1,
                                   [OJB_VERDICT_ERROR] = 127,
                                   [OJB_VERDICT_SKIP] = 127};
    Split *split = data;
    const Span span = {iteration->first_line, MAX(iteration->first_line, iteration->last_line)};
    const OjbJobPart part = {
        .status = statuses[iteration->verdict],
        .judged = true,
        .host = g_strdup(iteration->host),
        .note = g_strdup(iteration->reason),
        .log = g_strdup_printf("%s/iteration-%u.log", split->job->dir, iteration->number),
    };

    g_array_append_val(split->parts, part);
    g_array_append_val(split->spans, span);
}

static void scan_line(char *line, unsigned number, void *data)
{
    Split *split = data;

    if (strstr(line, "ITERATION: "))
        split->loop_line = number;
    ojb_iterations_line(line, number, split->iterations);
}

static void close_log(Split *split, Span *span)
{
    g_autoptr(GError) error = NULL;

    if (span->log && !ojb_bounded_log_close(g_steal_pointer(&span->log), &error) && !split->error)
        split->error = g_steal_pointer(&error);
}

static void copy_line(char *line, unsigned number, void *data)
{
    Split *split = data;

    for (unsigned i = 0; i < split->parts->len && !split->error; i++) {
        Span *span = &g_array_index(split->spans, Span, i);

        if (number > span->last)
            close_log(split, span);
        else if (number >= span->first && !span->log)
            span->log =
                ojb_bounded_log_open(g_array_index(split->parts, OjbJobPart, i).log,
                                     split->job->log_limit, split->job->keep, &split->error);
        if (span->log) {
            ojb_bounded_log_write(span->log, line, strlen(line));
            ojb_bounded_log_write(span->log, "\n", 1);
        }
    }
}

/* What was under way may have failed of the interruption, or passed only in part. */
static unsigned count_complete(const Split *split)
{
    unsigned count = 0;

    while (count < split->parts->len &&
           g_array_index(split->spans, Span, count).last < split->loop_line)
        count++;
    return count;
}

bool ojb_jenkins_split(const OjbJob *job, const char *console, bool interrupted, GArray *parts,
                       GError **error)
{
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    Split split = {.job = job, .parts = parts, .spans = spans};
    g_autoptr(OjbIterations) iterations =
        ojb_iterations_new(g_environ_getenv(job->env, "OJB_TARGET"), add_iteration, &split);

    split.iterations = iterations;
    if (!ojb_lines_read(console, scan_line, &split, error))
        return false;
    ojb_iterations_finish(iterations);
    const unsigned count = interrupted ? count_complete(&split) : parts->len;
    g_array_set_size(parts, MIN(count, job->repeats - interrupted));

    const bool read = ojb_lines_read(console, copy_line, &split, error);
    for (unsigned i = 0; i < parts->len; i++)
        close_log(&split, &g_array_index(spans, Span, i));
    if (read && split.error) {
        g_propagate_error(error, split.error);
        return false;
    }
    g_clear_error(&split.error);
    return read;
}
