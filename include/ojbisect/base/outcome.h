#pragma once

/* How a run ended. Only the first two are evidence. */
typedef enum {
    OJB_OUTCOME_PASS,
    OJB_OUTCOME_FAIL,  /* the failure being hunted */
    OJB_OUTCOME_OTHER, /* a different failure */
    OJB_OUTCOME_ERROR, /* the test did not really execute */
} OjbOutcome;

typedef struct {
    unsigned passes;
    unsigned failures;
} OjbTally;

static inline OjbTally ojb_tally_of(OjbOutcome outcome)
{
    return (OjbTally){outcome == OJB_OUTCOME_PASS, outcome == OJB_OUTCOME_FAIL};
}

static inline void ojb_tally_add(OjbTally *sum, OjbTally more)
{
    sum->passes += more.passes;
    sum->failures += more.failures;
}

static inline unsigned ojb_tally_runs(OjbTally tally)
{
    return tally.passes + tally.failures;
}

/* Where a hunt, or one question in it, stands. */
typedef enum {
    OJB_STATUS_RUNNING,
    OJB_STATUS_FOUND,
    OJB_STATUS_AMBIGUOUS,      /* no testable candidate separates the suspects */
    OJB_STATUS_NOT_REPRODUCED, /* the bad end never failed */
    OJB_STATUS_NOT_IN_RANGE,   /* the good end fails as much */
    OJB_STATUS_INCONCLUSIVE,   /* the runs ended below the confidence */
    OJB_STATUS_OUT_OF_BUDGET,
    OJB_STATUS_NOT_JIT,
} OjbStatus;

/* The stored and printed names, indexed by the enums above and ended by NULL. */
extern const char *const ojb_outcome_names[];
extern const char *const ojb_status_names[];
