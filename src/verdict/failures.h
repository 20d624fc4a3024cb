#pragma once

/* The separate failures in the output of one run. */

#include "ojbisect/exec/job.h"
#include "ojbisect/verdict/focus.h"
#include "ojbisect/verdict/harness.h"

typedef struct {
    OjbFailure *failure;
    GString *text;        /* its part of the output */
    OjbSymptomScan *scan; /* of that text */
    bool whole;           /* it is what the subtests leave of the output */
    bool timed_out;       /* we ended it */
    bool refused;         /* a VM did not start, as it does not with options that it cannot take */
    bool killed;          /* something else ended it */
} OjbFailureText;

/* An array of OjbFailureText: one for each subtest that failed, and last one for the rest. */
GArray *ojb_failures_read(const OjbHarnessResult *said, const OjbJobPart *part, OjbOutput output);

/* Whether a VM or a process crashed. */
bool ojb_symptom_is_fatal(const OjbSymptom *symptom);

/*
 * A pattern that starts with ^ was not written for timestamps or a harness's prefixes, so it also
 * gets the output without them. `clean` holds that text for `match`, which may be NULL.
 */
bool ojb_output_search(OjbOutput output, const GRegex *regex, GString *clean, GMatchInfo **match);
bool ojb_output_contains(OjbOutput output, const GRegex *regex);
