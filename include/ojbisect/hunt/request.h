#pragma once

/* A hunt as flags, a report and a recipe ask for it. */

#include "ojbisect/hunt/ends.h"
#include "ojbisect/hunt/hunt.h"
#include "ojbisect/issue/issue.h"

typedef enum {
    OJB_LIMIT_GOOD, /* a further good commit */
    OJB_LIMIT_SKIP, /* a commit, or a range of them, that is not to be tested */
    OJB_LIMIT_PATH, /* a path that a suspect may touch */
} OjbLimitKind;

typedef struct {
    OjbRecipe *recipe;
    GPtrArray *ranges;   /* of OjbRange, which it owns */
    unsigned reported;   /* how many ranges, counted from the last, come from a report */
    bool unordered;      /* the report does not say which of their ends is the good one */
    OjbEnds ends;        /* for the components, and the ends of ranges, that have no commit yet */
    OjbSymptom *symptom; /* or NULL */
    GPtrArray *limits;   /* see ojb_request_limit() */
    OjbStage until;
    bool find_fix;
    bool by_hand; /* someone else builds the candidates */
} OjbRequest;

/* Takes the recipe. It has no ranges yet, and goes through every stage. */
OjbRequest ojb_request_of(OjbRecipe *recipe);
void ojb_request_clear(OjbRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbRequest, ojb_request_clear)

/* Sets the end of --good or --bad, which beats a report's. Set `find_fix` first. */
void ojb_request_set_end(OjbRequest *request, bool is_good, const char *text);
/* Limits the suspects, once all ranges are known. `component` may be NULL if only one moves. */
void ojb_request_limit(OjbRequest *request, OjbLimitKind kind, const char *component,
                       const char *text);
/* Whether there is a range or an end to start from. */
bool ojb_request_has_ends(const OjbRequest *request);
/*
 * Adds the ranges of the components that have none yet, and the symptom. The report's target,
 * rate, options and other facts replace the recipe's. Ranges in conflict are a usage error.
 */
OJB_MUST_CHECK bool ojb_request_apply_report(OjbRequest *request, const OjbIssueFacts *report,
                                             const OjbObserver *observer, GError **error);
/* Orders the report's ends, and gives each range the commits that it lacks. Call it once. */
OJB_MUST_CHECK bool ojb_request_complete(const OjbRequest *request, OjbHistory *history,
                                         const char *state, const OjbObserver *observer,
                                         GError **error);
/*
 * Completes and resolves the ranges in the clones of a state folder, and says what is held still.
 */
OjbTimeline *ojb_request_timeline(const OjbRequest *request, const char *state,
                                  const OjbObserver *observer, GError **error);
