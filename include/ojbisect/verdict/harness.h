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

typedef struct {
    OjbHarnessVerdict verdict;
    const char *reason; /* for ERROR and SKIP; static */
} OjbHarnessResult;

/* `status` is 128 plus the signal for a killed test. */
OjbHarnessResult ojb_harness_read(OjbHarness harness, OjbOutput output, int status);
