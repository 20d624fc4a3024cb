/*
 * Does reverting the culprit on the bad end cure the failure? Usually the confirming trial has
 * answered that already.
 */

#include "confirm/pair.h"
#include "confirm/variants.h"
#include "stages.h"

static void conclude(OjbHunter *hunter, OjbRevert revert, const char *note)
{
    hunter->culprit->revert = revert;
    ojb_hunter_end_stage(hunter, OJB_STAGE_REVERT, "%s", note);
}

static void take_outcome(OjbHunter *hunter, OjbTrialOutcome outcome)
{
    switch (outcome) {
    case OJB_TRIAL_DIFFER:
        conclude(hunter, OJB_REVERT_FIXES, "With the culprit reverted, the bad end passes.");
        break;
    case OJB_TRIAL_ALIKE:
    case OJB_TRIAL_REVERSED:
        conclude(hunter, OJB_REVERT_STILL_FAILS,
                 "With the culprit reverted, the bad end still fails.");
        break;
    case OJB_TRIAL_UNTESTABLE:
        conclude(hunter, OJB_REVERT_CONFLICTS,
                 "With the culprit reverted, the bad end cannot be built and tested.");
        break;
    case OJB_TRIAL_SILENT:
        conclude(hunter, OJB_REVERT_UNKNOWN,
                 "The runs of the reverted bad end gave no clear answer.");
        break;
    case OJB_TRIAL_RUNNING:
        break;
    }
}

static const char *obstacle_to(const OjbHunter *hunter)
{
    if (hunter->step->removes)
        return "the bad end does not contain the commit";
    /* The parent of the newest commit is its revert. */
    return ojb_hunter_obstacle(hunter, hunter->position < hunter->chain->length);
}

static bool try_revert(OjbHunter *hunter, GError **error)
{
    const OjbCulpritProof *proof = hunter->culprit->proof;
    const OjbVariant variant =
        ojb_variant_without((OjbVariant){ojb_timeline_end(hunter->timeline)},
                            (OjbSuspect){hunter->chain_index, hunter->position});
    g_autoptr(OjbCandidate) failing = proof ? ojb_candidate_parse(proof->failing->candidate, error)
                                            : ojb_candidate_copy(hunter->timeline->end);
    g_autoptr(OjbCandidate) reverted = NULL;
    OjbTrialOutcome outcome = OJB_TRIAL_RUNNING;
    bool out_of_budget = false;

    if (!failing || !ojb_variant_candidate(hunter, &variant, &reverted, error))
        return false;
    if (!reverted) {
        conclude(hunter, OJB_REVERT_CONFLICTS,
                 "Reverting the culprit conflicts with later commits.");
        return true;
    }
    if (!ojb_pair_try(hunter, reverted, failing, &outcome, error))
        return false;
    if (outcome == OJB_TRIAL_UNTESTABLE &&
        !ojb_hunter_rule_out_outage(hunter, &out_of_budget, error))
        return false;
    if (!out_of_budget)
        take_outcome(hunter, outcome);
    return true;
}

bool ojb_stage_revert(OjbHunter *hunter, GError **error)
{
    const OjbCulpritProof *proof = hunter->culprit->proof;
    const char *obstacle = obstacle_to(hunter);

    /* The search for further causes has seen that. */
    if (hunter->culprit->revert == OJB_REVERT_STILL_FAILS && !hunter->step->removes)
        take_outcome(hunter, OJB_TRIAL_ALIKE);
    else if (proof && proof->removed && !hunter->step->removes)
        take_outcome(hunter, OJB_TRIAL_DIFFER);
    else if (obstacle)
        ojb_hunter_end_stage(hunter, OJB_STAGE_REVERT, "Left out, because %s.", obstacle);
    else
        return try_revert(hunter, error);
    return true;
}
