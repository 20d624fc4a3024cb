#pragma once

/* What a test harness says of a run, from its output and its exit status. */

#include "ojbisect/recipe/recipe.h"

typedef enum {
    OJB_VERDICT_PASS,
    OJB_VERDICT_FAIL,
    OJB_VERDICT_ERROR, /* nothing was executed, or the harness itself failed */
    OJB_VERDICT_SKIP,  /* the candidate cannot be tested: status 125 */
} OjbHarnessVerdict;

typedef struct OjbHarnessScan OjbHarnessScan;

OjbHarnessScan *ojb_harness_scan_new(OjbHarness harness);
void ojb_harness_scan_free(OjbHarnessScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbHarnessScan, ojb_harness_scan_free)

void ojb_harness_scan_line(OjbHarnessScan *scan, const char *line);
/* `status` is 128 plus the signal for a killed test. ERROR and SKIP lend a static *reason. */
OjbHarnessVerdict ojb_harness_scan_verdict(const OjbHarnessScan *scan, int status,
                                           const char **reason);
