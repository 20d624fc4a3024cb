#pragma once

/* What a test harness says of a run, from its output and its exit status. */

#include "ojbisect/recipe/recipe.h"
#include "ojbisect/verdict/log.h"

typedef enum {
    OJB_VERDICT_PASS,
    OJB_VERDICT_FAIL,
    OJB_VERDICT_ERROR, /* nothing was executed, or the harness itself failed */
    OJB_VERDICT_SKIP,  /* the candidate cannot be tested: status 125 */
} OjbHarnessVerdict;

/* A test of cmdLineTester or jtreg, or a variation of a TKG target that has no such tests. */
typedef struct {
    char *name;
    char *variation;           /* the one that it ran in, or NULL */
    OjbHarnessVerdict verdict; /* PASS, FAIL or ERROR */
    OjbOutput output;
} OjbSubtest;

typedef struct {
    OjbHarnessVerdict verdict;
    const char *reason;  /* for ERROR and SKIP; static */
    GArray *subtests;    /* of OjbSubtest: those with a result, in the order of the output */
    char *unfinished;    /* the subtest that had begun when the output ended, or NULL */
    bool unnamed_passes; /* tests passed that the output does not name */
} OjbHarnessResult;

void ojb_harness_result_clear(OjbHarnessResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbHarnessResult, ojb_harness_result_clear)

/* `status` is 128 plus the signal for a killed test. The result points into the output. */
OjbHarnessResult ojb_harness_read(OjbHarness harness, OjbOutput output, int status);
