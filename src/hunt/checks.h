#pragma once

/* What the first stage does before and after its search. */

#include "hunter.h"

/* metric.c */
typedef enum {
    OJB_CALIBRATED,
    OJB_CALIBRATION_SAME, /* the two ends do not differ */
    OJB_CALIBRATION_OUT_OF_BUDGET,
} OjbCalibration;

/* Finds the cut between the scores of the two ends, and has every run judged by it. */
OJB_MUST_CHECK bool ojb_metric_calibrate(OjbHunter *hunter, OjbCalibration *result, GError **error);
/* Has the runs judged by the cut that the result holds. */
void ojb_metric_restore(const OjbHunter *hunter);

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

/* observed_symptom.c: puts the failure that was seen into the result. */
OJB_MUST_CHECK bool ojb_observed_symptom_note(OjbHunter *hunter, GError **error);

/* patches.c */
/* Warns of the recipe's patches that an end of the range is built without. */
OJB_MUST_CHECK bool ojb_patches_warn(OjbHunter *hunter, GError **error);
/*
 * If a patch applies on only one side of the hunter's culprit, both sides are tried without it.
 * Unless the culprit *stands, the result says why.
 */
OJB_MUST_CHECK bool ojb_patches_check_culprit(OjbHunter *hunter, bool *stands, GError **error);

/* plan.c: warns if the budget is unlikely to be enough. */
OJB_MUST_CHECK bool ojb_plan_check_budget(OjbHunter *hunter, const OjbQuestion *question,
                                          GError **error);
