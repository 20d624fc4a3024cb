#pragma once

/* A hunt as flags, a report and a recipe ask for it. */

#include "ojbisect/hunt/hunt.h"
#include "ojbisect/issue/issue.h"

typedef struct {
    OjbRecipe *recipe;
    GPtrArray *ranges;   /* of OjbRange, which it owns */
    unsigned reported;   /* so many of the last ranges come from a report */
    bool unordered;      /* the report does not say which of their ends is the good one */
    OjbSymptom *symptom; /* or NULL */
    OjbStage until;
    bool find_fix;
} OjbRequest;

/* Takes the recipe. It has no ranges yet, and goes through every stage. */
OjbRequest ojb_request_of(OjbRecipe *recipe);
void ojb_request_clear(OjbRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbRequest, ojb_request_clear)

/*
 * Adds the ranges of the components that have none yet, and the symptom. The report's target,
 * rate, JDK version and platform replace the recipe's. Ranges in conflict are a usage error.
 */
OJB_MUST_CHECK bool ojb_request_apply_report(OjbRequest *request, const OjbIssueFacts *report,
                                             const OjbObserver *observer, GError **error);
/* Resolves the ranges in the clones of a state folder, and says what is held still and where. */
OjbTimeline *ojb_request_timeline(const OjbRequest *request, const char *state,
                                  const OjbObserver *observer, GError **error);
