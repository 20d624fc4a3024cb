#pragma once

/* A hunt over commits, from its ranges to the hand-off. */

#include "ojbisect/git/timeline.h"
#include "ojbisect/runner/runner.h"

/* The name of the first stage's question. Its points are those of the timeline. */
#define OJB_COMMIT_QUESTION "commit"
/* The question of a search with clean builds only, which starts if those contradict the first. */
#define OJB_CLEAN_QUESTION OJB_COMMIT_QUESTION ":clean"

/* A hunt's session, with the parts of its request that are used most. All are lent. */
typedef struct {
    OjbSession *session;
    const OjbTimeline *timeline;
    const OjbSymptom *symptom; /* the reported one, or NULL */
} OjbHunt;

/* Fails, with a usage error that says what to do, unless the recipe can build and test. */
OJB_MUST_CHECK bool ojb_hunt_check_recipe(const OjbRecipe *recipe, const char *state,
                                          GError **error);
/* Stores a new, claimed session for a hunt. `symptom` may be NULL. */
OjbSession *ojb_hunt_create(OjbStore *store, const OjbRecipe *recipe, const OjbTimeline *timeline,
                            const OjbSymptom *symptom, OjbStage until, GError **error);
/*
 * Takes a claimed session as far as it goes, and stores its result. Ending without
 * an answer is no error.
 */
OJB_MUST_CHECK bool ojb_hunt_run(OjbSession *session, const OjbObserver *observer, GError **error);

/* Needs no repository. */
OjbHunt *ojb_hunt_open(OjbSession *session, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbHunt, g_free)

/* Which of the two questions holds the evidence that counts. */
const char *ojb_hunt_question(const OjbSession *session);
/* The first stage's search, with all stored evidence, the costs and the products at hand. */
OjbSearch *ojb_hunt_belief(const OjbHunt *hunt, GError **error);

/* Brings a result up to date with a belief: its status, and which commit is the culprit. What
 * trials have decided stays. */
void ojb_hunt_follow_belief(const OjbHunt *hunt, OjbSearch *belief, OjbResult *result);
