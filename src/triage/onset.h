#pragma once

/* When a test began to fail, judged from its results night by night. It does no I/O. */

#include "ojbisect/base/outcome.h"

typedef enum {
    OJB_ONSET_NONE, /* The test does not fail any more, or never did. */
    OJB_ONSET_OLD,  /* The history is too short to show a time when it did not fail. */
    OJB_ONSET_NEW,
} OjbOnsetKind;

/* The nights are indices. NONE sets no other member, and OLD sets `first_failure` and `since`. */
typedef struct {
    OjbOnsetKind kind;
    unsigned first_failure;
    unsigned last_pass; /* before that */
    unsigned good;      /* the last pass, or for a flaky test an earlier one */
    OjbTally since;     /* the runs from the first failure on */
} OjbOnset;

/* The oldest night comes first. One on which the test did not run has no runs. */
OjbOnset ojb_onset_find(const OjbTally *nights, unsigned count);
/*
 * The night to try once `good` was seen to fail too: the pass that lies twice as far before the
 * first failure, or the oldest. It is `good` if there is no earlier one.
 */
unsigned ojb_onset_widen(const OjbTally *nights, unsigned first_failure, unsigned good);
