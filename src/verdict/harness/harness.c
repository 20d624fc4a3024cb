#include "ojbisect/verdict/harness.h"

#include "ojbisect/verdict/log.h"

#include "ojbisect/verdict/tkg.h"

#define LINE_BYTES 512
#define STATUS_SKIP 125
#define STATUS_NOT_EXECUTABLE 126
#define STATUS_NOT_FOUND 127

/* What one harness printed. TKG runs the others, so all are counted. */
typedef struct {
    bool passed;
    bool failed;
    bool empty;  /* it said that a test, or all of them, did not run */
    bool broken; /* it said that it could not run a test */
    bool open;   /* a test has begun and has no result yet */
} Signs;

struct OjbHarnessScan {
    OjbHarness harness;
    Signs signs[OJB_HARNESS_JTREG + 1];
    unsigned jtreg_skips; /* older versions count these as passes */
    bool jtreg_died;
};

static const OjbKeyword keywords[] = {
    OJB_TKG_KEYWORDS(1 << OJB_HARNESS_TKG),
    {"Testing: ", 1 << OJB_HARNESS_CMDLINETESTER},
    {"Test result: ", 1 << OJB_HARNESS_CMDLINETESTER | 1 << OJB_HARNESS_JTREG},
    {"ED tests: ", 1 << OJB_HARNESS_CMDLINETESTER},
    {"Overall result:", 1 << OJB_HARNESS_STF},
    {"Test results: ", 1 << OJB_HARNESS_JTREG},
    {NULL, 0},
};

OjbHarnessScan *ojb_harness_scan_new(OjbHarness harness)
{
    OjbHarnessScan *scan = g_new0(OjbHarnessScan, 1);

    scan->harness = harness;
    return scan;
}

void ojb_harness_scan_free(OjbHarnessScan *scan)
{
    g_free(scan);
}

/* The number after `label`, or 0. */
static guint64 count_after(const char *line, const char *label)
{
    const char *at = strstr(line, label);

    return at ? g_ascii_strtoull(at + strlen(label), NULL, 10) : 0;
}

static void read_tkg(Signs *signs, const char *line)
{
    const OjbTkgLine said = ojb_tkg_line_read(line);

    if (said.event == OJB_TKG_NOTHING)
        return;
    signs->open = said.event == OJB_TKG_START;
    signs->passed |= said.event == OJB_TKG_PASSED;
    signs->failed |= said.event == OJB_TKG_FAILED;
    signs->empty |= said.event == OJB_TKG_SKIPPED;
    if (said.event == OJB_TKG_SUMMARY) {
        signs->passed |= count_after(line, "PASSED:") > 0;
        signs->failed |= count_after(line, "FAILED:") > 0;
        signs->empty |= count_after(line, "EXECUTED:") == 0;
    }
}

static void read_cmdlinetester(Signs *signs, const char *line)
{
    if (g_str_has_prefix(line, "Testing: ")) {
        signs->open = true;
    } else if (g_str_has_prefix(line, "Test result: ")) {
        signs->open = false;
        signs->passed |= g_str_has_prefix(line, "Test result: PASSED");
        signs->failed |= g_str_has_prefix(line, "Test result: FAILED");
    } else if (g_str_has_prefix(line, "Number of ") && strstr(line, " out of ")) {
        signs->open = false;
        signs->passed |= count_after(line, "PASSED tests:") > 0;
        signs->failed |= count_after(line, "FAILED tests:") > 0;
        signs->empty |= count_after(line, " out of ") == 0;
    }
}

static void read_stf(Signs *signs, const char *line)
{
    if (g_str_has_prefix(line, "Overall result:")) {
        signs->passed |= strstr(line, "PASSED") != NULL;
        signs->failed |= strstr(line, "FAILED") != NULL;
    }
}

static void read_jtreg(OjbHarnessScan *scan, const char *line)
{
    Signs *signs = &scan->signs[OJB_HARNESS_JTREG];

    if (g_str_has_prefix(line, "TEST RESULT: ")) {
        scan->jtreg_skips += g_str_has_prefix(line, "TEST RESULT: Passed. Skipped");
        signs->failed |= g_str_has_prefix(line, "TEST RESULT: Failed");
        /* To jtreg a hang or a dead VM is an error, like a test that it cannot start. */
        scan->jtreg_died |= g_str_has_prefix(line, "TEST RESULT: Error") &&
                            (strstr(line, "timed out") || strstr(line, "Agent"));
        signs->failed |= scan->jtreg_died;
    } else if (g_str_has_prefix(line, "Test results: ")) {
        const unsigned skips = strstr(line, "skipped:") ? 0 : scan->jtreg_skips;
        const bool passed = count_after(line, "passed:") > skips;

        signs->passed |= passed;
        signs->failed |= count_after(line, "failed:") > 0;
        signs->broken |= count_after(line, "error:") > 0;
        signs->empty |= !passed && !signs->broken;
        scan->jtreg_skips = 0;
    }
}

void ojb_harness_scan_line(OjbHarnessScan *scan, const char *line)
{
    static OjbSieve sieve = {keywords};
    const uint32_t flags = scan->harness == OJB_HARNESS_EXIT ? 0 : ojb_sieve_flags(&sieve, line);
    char copy[LINE_BYTES];

    if (!flags || ojb_line_is_quoted_child(line))
        return;
    g_strlcpy(copy, line, sizeof copy);
    line = ojb_log_clean(copy, NULL);
    if (flags & 1 << OJB_HARNESS_TKG)
        read_tkg(&scan->signs[OJB_HARNESS_TKG], line);
    read_cmdlinetester(&scan->signs[OJB_HARNESS_CMDLINETESTER], line);
    read_stf(&scan->signs[OJB_HARNESS_STF], line);
    read_jtreg(scan, line);
}

/* TKG judges by exit status, and so passes or fails a target whose own harness ran nothing. */
static bool inner_harness_was_empty(const OjbHarnessScan *scan)
{
    bool empty = false;

    for (unsigned i = OJB_HARNESS_CMDLINETESTER; i <= OJB_HARNESS_JTREG; i++) {
        if (scan->signs[i].passed || scan->signs[i].failed)
            return false;
        empty |= scan->signs[i].empty;
    }
    return empty && scan->harness == OJB_HARNESS_TKG;
}

static OjbHarnessVerdict because(OjbHarnessVerdict verdict, const char *text, const char **reason)
{
    if (reason)
        *reason = text;
    return verdict;
}

OjbHarnessVerdict ojb_harness_scan_verdict(const OjbHarnessScan *scan, int status,
                                           const char **reason)
{
    const Signs *signs = &scan->signs[scan->harness];

    if (status == STATUS_SKIP)
        return because(OJB_VERDICT_SKIP, "the test asked to skip this candidate (exit status 125)",
                       reason);
    if (inner_harness_was_empty(scan))
        return because(OJB_VERDICT_ERROR, "the test was skipped: its target selects no test case",
                       reason);
    if (signs->failed)
        return OJB_VERDICT_FAIL;
    if (status == STATUS_NOT_EXECUTABLE)
        return because(OJB_VERDICT_ERROR, "the test command cannot be executed (exit status 126)",
                       reason);
    if (status == STATUS_NOT_FOUND)
        return because(OJB_VERDICT_ERROR, "the test command was not found (exit status 127)",
                       reason);
    if (scan->harness == OJB_HARNESS_EXIT)
        return status == 0 ? OJB_VERDICT_PASS : OJB_VERDICT_FAIL;
    if (signs->broken)
        return because(OJB_VERDICT_ERROR, "the harness could not run the test", reason);
    if (signs->open)
        return because(OJB_VERDICT_ERROR, "the harness ended in the middle of a test", reason);
    if (!signs->passed)
        return because(OJB_VERDICT_ERROR,
                       signs->empty ? "the test was skipped: the harness executed nothing"
                                    : "the test was skipped or never started: the harness printed "
                                      "no result",
                       reason);
    if (status != 0)
        return because(OJB_VERDICT_ERROR, "the harness failed although no test did", reason);
    return OJB_VERDICT_PASS;
}
