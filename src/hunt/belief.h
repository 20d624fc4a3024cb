#pragma once

/* The first stage's search. */

#include "available_builds.h"

#include "ojbisect/hunt/hunt.h"

/* The problem of any question over commits. */
OjbProblem ojb_belief_problem(const OjbRecipe *recipe);
/* The search before any evidence. `origin` may be NULL. */
OjbSearch *ojb_belief_prior(const OjbAvailableBuilds *available, const OjbTimeline *timeline,
                            const OjbOriginRuling *origin, bool can_build);
/* Whether products from elsewhere were ruled out at that point. `origin` may be NULL. */
bool ojb_belief_wants_own_build(const OjbOriginRuling *origin, const OjbPoint *point);

OjbSuspect ojb_leader_of(OjbSearch *search);
/* A sentence for each way in which the evidence fits no single change, or hosts differ. */
GStrv ojb_belief_doubts(OjbSearch *belief);
