#pragma once

/*
 * Does a culprit that was found under a setting also bring the failure as reported? A trial of the
 * builds with and without it decides, since the setting may have woken another bug. Pure, like the
 * search.
 */

#include "ojbisect/search/trial.h"

typedef struct {
    OjbTally earlier; /* what the bad end did without that setting before this check */
    double confidence;
    unsigned limit; /* the passes of the build with the culprit after which the check gives up */
    guint32 seed;   /* of the coin */
} OjbCheckPlan;

typedef enum {
    OJB_CHECK_RUN_WITH,
    OJB_CHECK_RUN_WITHOUT,
    OJB_CHECK_RUN_BAD_END,
    OJB_CHECK_PROVEN,  /* The trial shows that the culprit brings the failure. */
    OJB_CHECK_SEEN,    /* Only the build with it failed, but the trial was not affordable. */
    OJB_CHECK_REFUTED, /* The failure shows as reported, but the culprit makes no difference. */
    OJB_CHECK_UNSEEN,  /* Nothing failed within the limit. */
} OjbCheckStep;

/* The trial of a check. The caller adds its runs. */
OjbTrial *ojb_check_trial(const OjbCheckPlan *plan);

/*
 * The runs that a trial gets before one failure has to do, if each run keeps the hunt waiting for
 * so many seconds, and the builds without the culprit have so many passes under the setting. This
 * is only for a build that no other suspect can make fail.
 */
double ojb_check_allowance(double seconds, unsigned passes);

/* `allowance` is INFINITY if only the whole trial will do, and 0 if there is no build without. */
OjbCheckStep ojb_check_step(const OjbCheckPlan *plan, OjbTrial *trial, OjbTally bad_end,
                            double allowance);

static inline bool ojb_check_has_ended(OjbCheckStep step)
{
    return step >= OJB_CHECK_PROVEN;
}

static inline bool ojb_check_upholds(OjbCheckStep step)
{
    return step == OJB_CHECK_PROVEN || step == OJB_CHECK_SEEN;
}
