#include "ojbisect/verdict/harness.h"

#include "reader.h"

#define STATUS_SKIP 125
#define STATUS_NOT_EXECUTABLE 126
#define STATUS_NOT_FOUND 127

/* TKG runs the others, so all of them read every log. */
static OjbHarnessReader *const readers[] = {
    [OJB_HARNESS_TKG] = ojb_tkg_read,
    [OJB_HARNESS_CMDLINETESTER] = ojb_cmdlinetester_read,
    [OJB_HARNESS_STF] = ojb_stf_read,
    [OJB_HARNESS_JTREG] = ojb_jtreg_read,
};

#define HARNESSES G_N_ELEMENTS(readers)

/* TKG judges by exit status, and so passes or fails a target whose own harness ran nothing. */
static bool inner_harness_was_empty(const OjbSigns *all)
{
    bool empty = false;

    for (size_t i = OJB_HARNESS_TKG + 1; i < HARNESSES; i++) {
        if (all[i].passed || all[i].failed)
            return false;
        empty |= all[i].empty;
    }
    return empty;
}

static OjbHarnessResult no_verdict(const char *reason)
{
    return (OjbHarnessResult){OJB_VERDICT_ERROR, reason};
}

OjbHarnessResult ojb_harness_read(OjbHarness harness, OjbOutput output, int status)
{
    OjbSigns all[HARNESSES] = {0};
    const OjbSigns *signs = &all[harness];
    OjbHarnessLine line = {.rest = output};

    while (readers[harness] && ojb_harness_line_next(&line)) {
        for (size_t i = OJB_HARNESS_TKG; i < HARNESSES; i++)
            readers[i](&all[i], line.text);
    }
    if (status == STATUS_SKIP)
        return (OjbHarnessResult){OJB_VERDICT_SKIP,
                                  "the test asked to skip this candidate (exit status 125)"};
    if (harness == OJB_HARNESS_TKG && inner_harness_was_empty(all))
        return no_verdict("the test was skipped: its target selects no test case");
    if (signs->failed)
        return (OjbHarnessResult){OJB_VERDICT_FAIL};
    if (status == STATUS_NOT_EXECUTABLE)
        return no_verdict("the test command cannot be executed (exit status 126)");
    if (status == STATUS_NOT_FOUND)
        return no_verdict("the test command was not found (exit status 127)");
    if (harness == OJB_HARNESS_EXIT)
        return (OjbHarnessResult){status == 0 ? OJB_VERDICT_PASS : OJB_VERDICT_FAIL};
    if (signs->broken)
        return no_verdict("the harness could not run the test");
    if (signs->open)
        return no_verdict("the harness ended in the middle of a test");
    if (!signs->passed && signs->empty)
        return no_verdict("the test was skipped: the harness executed nothing");
    if (!signs->passed)
        return no_verdict("the test was skipped or never started: the harness printed no result");
    if (status != 0)
        return no_verdict("the harness failed although no test did");
    return (OjbHarnessResult){OJB_VERDICT_PASS};
}
