#pragma once

/* The output of the JIT debug agent, which searches within the process that failed. */

#include "ojbisect/base/error.h"

typedef enum {
    OJB_RERUN_MISSING,
    OJB_RERUN_PASSED,
    OJB_RERUN_FAILED,
} OjbRerun;

/* Of several reports in one output, the last that got furthest. */
typedef struct {
    bool started;
    unsigned reverted; /* methods that it sent back to the interpreter */
    char *method;      /* or NULL */
    bool has_index;
    unsigned index;
    unsigned first_index; /* at which it started to count down */
    OjbRerun good;        /* the closing run that should pass */
    OjbRerun bad;
} OjbAgentReport;

void ojb_agent_report_clear(OjbAgentReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbAgentReport, ojb_agent_report_clear)

/* From a file, or "-". */
OJB_MUST_CHECK bool ojb_agent_read(const char *path, OjbAgentReport *report, GError **error);
/* Whether it names a pass, and its closing runs confirm that. */
bool ojb_agent_is_confirmed(const OjbAgentReport *report);
