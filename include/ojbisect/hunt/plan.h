#pragma once

/* What a hunt is likely to cost. */

#include "ojbisect/hunt/request.h"

typedef struct {
    double rate;
    OjbEstimate estimate;
} OjbForecast;

typedef struct {
    GArray *suspects; /* of OjbSuspect, with their priors */
    double base_probability;
    unsigned at_hand; /* products that need no build */
    OjbCosts costs;
    bool build_guessed; /* neither given by the recipe nor measured by an earlier session */
    bool run_guessed;
    GArray *forecasts; /* of OjbForecast: for the recipe's rate, or else for several */
} OjbPlan;

void ojb_plan_clear(OjbPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbPlan, ojb_plan_clear)

OJB_MUST_CHECK bool ojb_plan_make(OjbStore *store, const OjbRecipe *recipe,
                                  const OjbTimeline *timeline, OjbPlan *plan, GError **error);
