#pragma once

/* Whether what went wrong in a run is the failure being hunted. */

#include "ojbisect/verdict/judge.h"

#include "failures.h"

struct OjbJudge {
    const OjbTestRecipe *test;
    const OjbSymptom *hunted;
    const OjbFocus *focus;
    GRegex *fail_on;
    GRegex *require;
    GRegex *metric;
    OjbHarness harness;
    bool was_cut;       /* We ended the run once the time for its failure had passed. */
    bool tries_options; /* The run has options of our choice, which the VM may refuse. */
    bool has_limit;     /* The time that the run had was our choice. */
    bool has_cut;
    OjbCut cut;
};

/* Gives a verdict its outcome and symptom from what ojb_failures_read() found. */
void ojb_judge_failures(const OjbJudge *judge, const GArray *all, OjbRunVerdict *verdict);
/* The same for a run that its harness did not fail. Returns false if nothing crashed. */
bool ojb_judge_crash_outside(const OjbJudge *judge, const OjbHarnessResult *said,
                             const OjbJobPart *part, OjbOutput output, OjbRunVerdict *verdict);

/* Whether the hunted failure is known to show in a subtest. */
bool ojb_judge_hunts_subtest(const OjbJudge *judge);
bool ojb_hunted_subtests_passed(const OjbJudge *judge, const OjbHarnessResult *said);
bool ojb_subtest_has_run(const OjbHarnessResult *said, const char *name);
