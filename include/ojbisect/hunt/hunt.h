#pragma once

/* A hunt over commits, from its ranges to the hand-off. */

#include "ojbisect/git/timeline.h"
#include "ojbisect/runner/runner.h"

/*
 * Besides "note", the findings of the stages hold:
 *   commit   component, commit: whom the later stages are about. They are dropped if it changes
 *   inside   commit (or null), subject
 *   partner  needs: a list of {component, commit, subject, pull_request, url}
 *   revert   result: "fixes", "still-fails", "conflicts" or null
 *   handoff  manifest: its path; unfinished: true until the engine has ended
 * A stage that could not be run has only its note. The other findings of a hunt are:
 *   verdict    note: why the session's status holds, whatever the belief says
 *   unsettled  true while the first stage may still set runs aside
 *   inputs     the hash of how its products are built
 *   metric     cut, high_is_bad
 *   origin     which products were replaced by our own builds
 *   stale      how a build made afresh contradicted the others
 *   symptom    the failure that was seen, with "pass" for a decoded vmState
 *   narrow     see narrow.h
 */
typedef enum {
    OJB_STAGE_COMMIT,
    OJB_STAGE_INSIDE,
    OJB_STAGE_PARTNER,
    OJB_STAGE_REVERT,
    OJB_STAGE_HANDOFF,
} OjbStage;

extern const char *const ojb_stage_names[];

/* The name of the first stage's question. Its points are those of the timeline. */
#define OJB_COMMIT_QUESTION "commit"

typedef struct {
    OjbSession *session; /* lent */
    OjbTimeline *timeline;
    OjbSymptom *symptom; /* the reported one, or NULL */
    OjbStage until;
} OjbHunt;

/* Fails, with a usage error that says what to do, unless the recipe can build and test. */
OJB_MUST_CHECK bool ojb_hunt_check_recipe(const OjbRecipe *recipe, const char *state,
                                          GError **error);
/* Stores a new, claimed session for a hunt. `symptom` may be NULL. */
OjbSession *ojb_hunt_create(OjbStore *store, const OjbRecipe *recipe, const OjbTimeline *timeline,
                            const OjbSymptom *symptom, OjbStage until, GError **error);
/* Changes the last stage, for the next save. */
void ojb_hunt_set_until(OjbSession *session, OjbStage until);
/*
 * Takes a claimed session as far as it goes, and stores its status and findings. Ending without
 * an answer is no error.
 */
OJB_MUST_CHECK bool ojb_hunt_run(OjbSession *session, const OjbObserver *observer, GError **error);

/* Needs no repository. */
OjbHunt *ojb_hunt_open(OjbSession *session, GError **error);
void ojb_hunt_free(OjbHunt *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbHunt, ojb_hunt_free)

bool ojb_hunt_has_finished(const json_t *findings, OjbStage stage);
/* The first stage's search, with all stored evidence, the costs and the products at hand. */
OjbSearch *ojb_hunt_belief(const OjbHunt *hunt, GError **error);
