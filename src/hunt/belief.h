#pragma once

/* The first stage's search. */

#include "available_builds.h"

#include "ojbisect/hunt/hunt.h"
#include "ojbisect/search/causes.h"

/* The problem of any question over commits. */
OjbProblem ojb_belief_problem(const OjbRecipe *recipe);
/* The problem of the first stage. `reported` says that the ends come from a failure report. */
OjbProblem ojb_belief_first_problem(const OjbRecipe *recipe, bool reported, bool can_build);
/* Tells a search of the line which products are at hand. Here and below, `origin` may be NULL. */
void ojb_belief_offer_products(const OjbAvailableBuilds *available, const OjbTimeline *timeline,
                               const OjbOriginRuling *origin, const OjbLine *line,
                               OjbSearch *search);
/* The search before any evidence. */
OjbSearch *ojb_belief_prior(const OjbAvailableBuilds *available, const OjbTimeline *timeline,
                            const OjbOriginRuling *origin, const OjbProblem *problem);
/* Whether products from elsewhere were ruled out at that point. */
bool ojb_belief_wants_own_build(const OjbOriginRuling *origin, const OjbPoint *point);

OjbSuspect ojb_leader_of(OjbSearch *search);
/*
 * Warnings about hosts that differ. With `last_word`, also about results that fit no single change.
 */
GStrv ojb_belief_doubts(OjbSearch *belief, bool last_word);
