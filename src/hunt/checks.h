#pragma once

/* What the first stage does before and after its search. */

#include "hunter.h"

/* culprit.c: fills in the hunter from a search that has found it, and says who it is. */
OJB_MUST_CHECK bool ojb_culprit_take(OjbHunter *hunter, OjbSearch *search, GError **error);

/* metric.c */
typedef enum {
    OJB_CALIBRATED,
    OJB_CALIBRATION_SAME, /* the two ends do not differ */
    OJB_CALIBRATION_OUT_OF_BUDGET,
} OjbCalibration;

/* Finds the cut between the scores of the two ends, and has every run judged by it. */
OJB_MUST_CHECK bool ojb_metric_calibrate(OjbHunter *hunter, OjbCalibration *result, GError **error);

/* build_origin.c */
/* Takes the runs of products that were ruled out away from the evidence. */
OJB_MUST_CHECK bool ojb_origin_apply(OjbHunter *hunter, GError **error);

typedef enum {
    OJB_ORIGINS_AGREE,
    OJB_ORIGINS_RULED_OUT, /* so the search has to go on */
    OJB_ORIGINS_DIFFER,    /* and nothing can be built: the hunt was overruled */
} OjbOrigins;

/* Whether the products that decide the search's leader were made alike. */
OJB_MUST_CHECK bool ojb_origin_check(OjbHunter *hunter, OjbSearch *search, OjbOrigins *result,
                                     GError **error);

/* clean_build_check.c */
/* Ends the hunt as inconclusive, and clears the hunter's culprit, if it has one, for good. */
OJB_MUST_CHECK bool ojb_clean_build_overrule(OjbHunter *hunter, const char *why, GError **error);
/* Runs a point until it fails, or is shown not to fail as the `bad` runs did. */
OJB_MUST_CHECK bool ojb_clean_build_await_failure(OjbHunter *hunter, const OjbQuestion *question,
                                                  const OjbPoint *point, OjbTally bad,
                                                  OjbSample *sample, GError **error);
/* Overrules the first stage's status if a build made afresh contradicts it. */
OJB_MUST_CHECK bool ojb_clean_build_check(OjbHunter *hunter, OjbSearch *search, OjbStatus status,
                                          GError **error);

/* observed_symptom.c: puts the failure that was seen into the result. */
OJB_MUST_CHECK bool ojb_observed_symptom_note(OjbHunter *hunter, GError **error);

/* plan.c: warns if the budget is unlikely to be enough. */
OJB_MUST_CHECK bool ojb_plan_check_budget(OjbHunter *hunter, const OjbQuestion *question,
                                          GError **error);
