#include "ojbisect/narrow/agent.h"

#include "ojbisect/base/lines.h"

typedef struct {
    OjbAgentReport *best;
    OjbAgentReport report;
    char *suspect;     /* the method that was reverted last */
    OjbRerun *awaited; /* what the next verdict belongs to, or NULL */
} Reader;

void ojb_agent_report_clear(OjbAgentReport *report)
{
    g_free(report->method);
    *report = (OjbAgentReport){0};
}

bool ojb_agent_is_confirmed(const OjbAgentReport *report)
{
    return report->method && report->has_index && report->good == OJB_RERUN_PASSED &&
           report->bad == OJB_RERUN_FAILED;
}

static int progress(const OjbAgentReport *report)
{
    return report->started + (report->method != NULL) + report->has_index +
           ojb_agent_is_confirmed(report);
}

static void end_report(Reader *reader)
{
    OjbAgentReport *worse = &reader->report;

    if (progress(worse) >= progress(reader->best)) {
        ojb_agent_report_clear(reader->best);
        *reader->best = *worse;
        worse->method = NULL;
    }
    ojb_agent_report_clear(worse);
    g_clear_pointer(&reader->suspect, g_free);
    reader->awaited = NULL;
}

/* What follows `marker`, or NULL. Harnesses and CI servers put their own words before it. */
static const char *after(const char *line, const char *marker)
{
    const char *found = strstr(line, marker);

    return found ? found + strlen(marker) : NULL;
}

static bool number_after(const char *line, const char *marker, unsigned *number)
{
    const char *text = after(line, marker);

    if (!text || !g_ascii_isdigit(*text))
        return false;
    *number = (unsigned)MIN(g_ascii_strtoull(text, NULL, 10), G_MAXINT);
    return true;
}

static void read_verdict(Reader *reader, const char *line)
{
    if (after(line, "Rerunning test expecting it to pass")) {
        reader->awaited = &reader->report.good;
    } else if (after(line, "Rerunning test expecting it to fail")) {
        reader->awaited = &reader->report.bad;
    } else if (reader->awaited && (after(line, "Test passed") || after(line, "Test failed"))) {
        *reader->awaited = after(line, "Test passed") ? OJB_RERUN_PASSED : OJB_RERUN_FAILED;
        reader->awaited = NULL;
    }
}

static void read_line(char *line, G_GNUC_UNUSED unsigned number, void *data)
{
    Reader *reader = data;
    OjbAgentReport *report = &reader->report;
    const char *last_word = strrchr(g_strchomp(line), ' ');

    if (after(line, "Caught ") && after(line, " inside JITHelpers")) {
        end_report(reader);
        report->started = true;
    } else if (after(line, "Invalidating PC = ")) {
        g_free(reader->suspect);
        reader->suspect = g_strdup(last_word + 1);
        report->reverted++;
        report->started = true;
    } else if (after(line, "Identified problematic method") && !report->method) {
        report->method = g_strdup(reader->suspect);
    } else if (after(line, "Recompiling PC = ") && report->first_index == 0) {
        /* An excerpt may lack the earlier lines, and these name the method too. */
        number_after(line, "lastOptIndex = ", &report->first_index);
        g_free(report->method);
        report->method = g_strdup(last_word + 1);
        report->started = true;
    } else if (after(line, "is the potential culprit")) {
        report->has_index = number_after(line, "LastOptIndex = ", &report->index);
    } else {
        read_verdict(reader, line);
    }
}

bool ojb_agent_read(const char *path, OjbAgentReport *report, GError **error)
{
    Reader reader = {report};

    *report = (OjbAgentReport){0};
    const bool read = ojb_lines_read(path, read_line, &reader, error);
    end_report(&reader);
    return read;
}
