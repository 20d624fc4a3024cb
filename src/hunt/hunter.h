#pragma once

/* The state of a running hunt, and the helpers that its stages share. */

#include "belief.h"

typedef struct {
    const OjbHunt *hunt;
    OjbSession *session;
    OjbResult *result; /* the session's */
    const OjbRecipe *recipe;
    const OjbTimeline *timeline;
    OjbRunner *runner;
    OjbAvailableBuilds *available;
    bool names_only; /* A person builds, and cannot get the commits that we make. */
    bool by_hand;    /* Nothing is run, and a person is asked instead. */
    /* The rest is set once the first stage has a culprit. */
    OjbCulprit *culprit; /* lent by the result */
    unsigned chain_index;
    unsigned position;
    const OjbCommitChain *chain;
    const OjbStep *step;
    OjbPoint failing; /* just after the culprit's step */
    OjbPoint passing; /* just before it */
    OjbProblem known; /* what a later question starts from */
} OjbHunter;

/* Marks a later stage as ended for the culprit, with the sentences that the result shows. */
G_GNUC_PRINTF(3, 4)
void ojb_hunter_end_stage(OjbHunter *hunter, OjbStage stage, const char *format, ...);
/* Ends the hunt with a status that the belief alone would not give, and saves. */
OJB_MUST_CHECK bool ojb_hunter_overrule(OjbHunter *hunter, OjbStatus status, const char *why,
                                        GError **error);
bool ojb_hunter_can_test(const OjbHunter *hunter);
/* Why a stage cannot try new candidates, or NULL. `made_here`: with commits that we made. */
const char *ojb_hunter_obstacle(const OjbHunter *hunter, bool made_here);
/* Whether the commits that we make can be tested, by a machine or by a person. */
bool ojb_hunter_can_make(const OjbHunter *hunter);
/* A later question's name, which fixes the culprit and the candidate that it starts from. */
char *ojb_hunter_name(const OjbHunter *hunter, OjbStage stage);
/*
 * The problem of a later question. It has a likely answer, but runs must support that at any
 * confidence.
 */
OjbProblem ojb_hunter_problem(const OjbProblem *known, double base_prior);
/*
 * As ojb_runner_rule_out_outage(). Where only a person's results have led here, no run has worked
 * that could be repeated, so the bad end has to work.
 */
OJB_MUST_CHECK bool ojb_hunter_rule_out_outage(OjbHunter *hunter, bool *out_of_budget,
                                               GError **error);
/* The first stage's subject at a point. `data` is the hunter. */
bool ojb_hunter_describe(void *data, const OjbPoint *point, OjbRunSpec *subject, GError **error);
/* Tells the search of the point's product, if the cache has it. */
OJB_MUST_CHECK bool ojb_hunter_offer(const OjbHunter *hunter, const OjbQuestion *question,
                                     const OjbPoint *point, OjbSearch *search, GError **error);
