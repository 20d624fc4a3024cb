#pragma once

/* What the stages of a hunt share. */

#include "available_builds.h"

#include "ojbisect/hunt/hunt.h"

/* A hunt at work. */
typedef struct {
    const OjbHunt *hunt;
    OjbSession *session;
    const OjbRecipe *recipe;
    const OjbTimeline *timeline;
    OjbRunner *runner;
    OjbAvailableBuilds *available;
    /* The rest is set once the first stage has a culprit. */
    unsigned chain_index;
    unsigned position;
    const OjbCommitChain *chain;
    const OjbStep *step;
    OjbPoint failing; /* just after the culprit's step */
    OjbPoint passing; /* just before it */
    bool saw_ours;    /* a build of our own has failed at `failing` */
    OjbProblem known; /* what a later question starts from */
} OjbHunter;

/* A later stage. It leaves *finding NULL if the hunt has to stop before the stage's end. */
typedef bool (*OjbStageFunc)(OjbHunter *hunter, json_t **finding, GError **error);

/* stage_*.c. The first stores its own status and findings. */
OJB_MUST_CHECK bool ojb_stage_commit(OjbHunter *hunter, GError **error);
OJB_MUST_CHECK bool ojb_stage_inside(OjbHunter *hunter, json_t **finding, GError **error);
OJB_MUST_CHECK bool ojb_stage_partner(OjbHunter *hunter, json_t **finding, GError **error);
OJB_MUST_CHECK bool ojb_stage_revert(OjbHunter *hunter, json_t **finding, GError **error);
OJB_MUST_CHECK bool ojb_stage_handoff(OjbHunter *hunter, json_t **finding, GError **error);
/* Whether the manifest was written while the state folder was elsewhere. */
bool ojb_handoff_has_moved(const OjbSession *session);

/* hunter.c */
G_GNUC_PRINTF(1, 2) json_t *ojb_stage_finding(const char *format, ...);
/* Ends the hunt with a status that the belief alone would not give. */
OJB_MUST_CHECK bool ojb_hunter_overrule(OjbHunter *hunter, OjbStatus status, const char *why,
                                        GError **error);
/* Why a stage cannot try new candidates, or NULL. `made_here`: with commits that we made. */
const char *ojb_hunter_obstacle(const OjbHunter *hunter, bool made_here);
/* A later question's name, which fixes the culprit and the candidate that it starts from. */
char *ojb_hunter_name(const OjbHunter *hunter, OjbStage stage);
/* A later question that has a likely answer, which runs must back at any confidence. */
OjbProblem ojb_hunter_problem(const OjbHunter *hunter, double base_prior);
/* The first stage's subject at a point. `data` is the hunter. */
bool ojb_hunter_describe(void *data, const OjbPoint *point, OjbSubject *subject, GError **error);
/* Tells the search of the point's product, if the cache has it. */
OJB_MUST_CHECK bool ojb_hunter_offer(const OjbHunter *hunter, const OjbQuestion *question,
                                     const OjbPoint *point, OjbSearch *search, GError **error);
OjbSuspect ojb_leader_of(OjbSearch *search);

/* belief.c */
/* The first stage's search before any evidence. `findings` may be NULL. */
OjbSearch *ojb_belief_prior(const OjbAvailableBuilds *available, const OjbTimeline *timeline,
                            const json_t *findings, bool can_build);
/* Of a hunt's question over commits. */
OjbProblem ojb_belief_problem(const OjbRecipe *recipe);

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

/* origin.c */
/* Whether products from elsewhere were ruled out at that point. */
bool ojb_origin_wants_ours(const json_t *findings, const OjbPoint *point);
/* Takes the runs of those products out of the evidence. */
OJB_MUST_CHECK bool ojb_origin_apply(OjbHunter *hunter, GError **error);

typedef enum {
    OJB_ORIGINS_AGREE,
    OJB_ORIGINS_RULED_OUT, /* so the search has to go on */
    OJB_ORIGINS_DIFFER,    /* and nothing can be built: the hunt was overruled */
} OjbOrigins;

/* Whether the products that decide the search's leader were made alike. */
OJB_MUST_CHECK bool ojb_origin_check(OjbHunter *hunter, OjbSearch *search, OjbOrigins *result,
                                     GError **error);

/* stale.c */
/* Ends the hunt as inconclusive, and clears the hunter's culprit, if it has one, for good. */
OJB_MUST_CHECK bool ojb_clean_build_overrule(OjbHunter *hunter, const char *why, GError **error);
/* Runs a point until it fails, or is shown not to fail as the `bad` runs did. */
OJB_MUST_CHECK bool ojb_clean_build_await_failure(OjbHunter *hunter, const OjbQuestion *question,
                                                  const OjbPoint *point, OjbTally bad,
                                                  OjbSample *sample, GError **error);
/* Overrules the first stage's status if a build made afresh contradicts it. */
OJB_MUST_CHECK bool ojb_clean_build_check(OjbHunter *hunter, OjbSearch *search, OjbStatus status,
                                          GError **error);

/* seen.c: stores the finding "symptom". */
OJB_MUST_CHECK bool ojb_observed_symptom_note(OjbHunter *hunter, GError **error);

/* plan.c */
OJB_MUST_CHECK bool ojb_plan_check_budget(OjbHunter *hunter, const OjbQuestion *question,
                                          GError **error);
