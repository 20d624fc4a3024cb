/*
 * Does reverting the culprit on the bad end cure the failure? The question has two points: 0, the
 * reverted bad end, and 1, the culprit's candidate, which shows how often a bad build fails. If
 * the revert does not bear the culprit out, the same is asked with its parent at 0.
 */

#include "checks.h"
#include "stages.h"

#define STILL_FAILS_PRIOR 0.2

static const OjbPoint culprit_point = {{1}};

typedef struct {
    const OjbHunter *hunter;
    char *reverted; /* the commit; NULL for the question about the parent */
} Revert;

/* What the revert showed. It has no note if the budget ran out first. */
typedef struct {
    OjbRevert revert;
    const char *note;
    const char *obstacle; /* why it was not tried, in place of a note */
} Outcome;

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *subject,
                     GError **error G_GNUC_UNUSED)
{
    const Revert *revert = data;
    const OjbHunter *hunter = revert->hunter;

    subject->clean = hunter->recipe->build.clean != NULL;
    if (ojb_point_equal(point, &culprit_point)) {
        subject->candidate = ojb_timeline_candidate(hunter->timeline, &hunter->failing);
    } else if (!revert->reverted) {
        subject->candidate = ojb_timeline_candidate(hunter->timeline, &hunter->passing);
    } else {
        subject->candidate = ojb_candidate_copy(hunter->timeline->end);
        ojb_candidate_set(subject->candidate, hunter->chain->component, revert->reverted);
    }
    return true;
}

static bool disagree(OjbHunter *hunter, const OjbSample *sample, GError **error)
{
    g_autofree char *why = g_strdup_printf(
        "The search blamed %s %.10s, but a %s build of it passed all %u runs. That disagrees with "
        "the %s, so the cause may lie in how they were made.",
        hunter->chain->component, hunter->step->commit,
        hunter->recipe->build.clean ? "clean" : "new", sample->tally.passes,
        hunter->saw_ours ? "incremental builds" : "builds that were tested");

    return ojb_clean_build_overrule(hunter, why, error);
}

/* Sees the build that this stage uses for the culprit fail. *confirmed is false unless it did. */
static bool confirm(OjbHunter *hunter, const OjbQuestion *question, bool *confirmed, GError **error)
{
    OjbSample sample;

    if (!ojb_clean_build_await_failure(hunter, question, &culprit_point, hunter->known.known_bad,
                                       &sample, error))
        return false;
    *confirmed = sample.tally.failures > 0;
    if (*confirmed || sample.out_of_budget)
        return true;
    if (!sample.untestable)
        return disagree(hunter, &sample, error);
    ojb_runner_warn(hunter->runner,
                    "the culprit could not be built afresh and tested, so it is not "
                    "confirmed by a clean build");
    ojb_hunter_end_stage(hunter, OJB_STAGE_REVERT,
                         "Left out, because the culprit could not be built afresh.");
    return true;
}

static Outcome outcome_of(const OjbHunter *hunter, OjbStatus status)
{
    const bool clean = hunter->recipe->build.clean != NULL;

    switch (status) {
    case OJB_STATUS_FOUND:
        return (Outcome){OJB_REVERT_FIXES,
                         clean ? "With the culprit reverted, the bad end passes in a clean build."
                               : "With the culprit reverted, the bad end passes."};
    case OJB_STATUS_NOT_IN_RANGE:
        return (Outcome){
            OJB_REVERT_STILL_FAILS,
            clean ? "With the culprit reverted, the bad end still fails in a clean build."
                  : "With the culprit reverted, the bad end still fails."};
    case OJB_STATUS_AMBIGUOUS:
        return (Outcome){OJB_REVERT_CONFLICTS,
                         "With the culprit reverted, the bad end cannot be built and tested."};
    case OJB_STATUS_OUT_OF_BUDGET:
        return (Outcome){0};
    default:
        return (Outcome){.note = "The runs of the reverted bad end gave no clear answer."};
    }
}

/* *status is FOUND if point 0 passes, and NOT_IN_RANGE if it fails as the culprit does. */
static bool compare(OjbHunter *hunter, const OjbQuestion *question, OjbStatus *status,
                    GError **error)
{
    const OjbChain chain = {.length = 1, .needs_build = true};
    OjbProblem problem = ojb_hunter_problem(hunter, STILL_FAILS_PRIOR);

    problem.chains = &chain;
    problem.n_chains = 1;
    problem.reproduced = true;
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);
    return ojb_hunter_offer(hunter, question, &culprit_point, search, error) &&
           ojb_runner_search(hunter->runner, question, search, status, error);
}

/* Stale output may have hidden an older failure. Clears *outcome if the hunt has to stop. */
static bool check_parent(OjbHunter *hunter, const char *revert_name, Outcome *outcome,
                         GError **error)
{
    g_autofree char *name = g_strconcat(revert_name, " parent", NULL);
    const OjbQuestion question = {name, describe, .data = &(Revert){hunter}};
    OjbStatus status = OJB_STATUS_RUNNING;

    if (!compare(hunter, &question, &status, error))
        return false;
    if (status == OJB_STATUS_OUT_OF_BUDGET || status == OJB_STATUS_NOT_IN_RANGE)
        *outcome = (Outcome){0};
    if (status != OJB_STATUS_NOT_IN_RANGE)
        return true;

    g_autofree char *why = g_strdup_printf(
        "The search blamed %s %.10s, but a clean build fails without it too. That disagrees with "
        "the incremental builds, so the cause may lie in how they were made.",
        hunter->chain->component, hunter->step->commit);
    return ojb_clean_build_overrule(hunter, why, error);
}

static bool revert_and_test(OjbHunter *hunter, const OjbQuestion *question, Outcome *outcome,
                            GError **error)
{
    Revert *revert = question->data;
    const OjbCommitChain *chain = hunter->chain;
    const bool newest = hunter->position == chain->length;
    const char *obstacle = hunter->step->removes ? "the bad end does not hold the commit"
                                                 : ojb_hunter_obstacle(hunter, !newest);

    if (obstacle) {
        outcome->obstacle = obstacle;
        return true;
    }
    /* The parent of the newest commit is its revert, and may well be built already. */
    if (newest)
        revert->reverted = g_strdup(ojb_chain_head(chain, chain->length - 1));
    else if (!ojb_history_revert(ojb_runner_history(hunter->runner), chain->component,
                                 hunter->step->commit, ojb_chain_head(chain, chain->length),
                                 &revert->reverted, error))
        return false;
    if (!revert->reverted) {
        *outcome =
            (Outcome){OJB_REVERT_CONFLICTS, "Reverting the culprit conflicts with later commits."};
        return true;
    }
    OjbStatus status = OJB_STATUS_RUNNING;
    if (!compare(hunter, question, &status, error))
        return false;
    *outcome = outcome_of(hunter, status);
    return true;
}

bool ojb_stage_revert(OjbHunter *hunter, GError **error)
{
    const bool can_build = !ojb_hunter_obstacle(hunter, false);
    const bool clean = hunter->recipe->build.clean != NULL;
    g_autofree char *name = ojb_hunter_name(hunter, OJB_STAGE_REVERT);
    Revert revert = {hunter};
    const OjbQuestion question = {name, describe, .data = &revert};
    Outcome outcome = {0};
    bool confirmed = true;

    if (can_build && (clean || !hunter->saw_ours) && !confirm(hunter, &question, &confirmed, error))
        return false;
    if (!confirmed)
        return true;
    const bool tested = revert_and_test(hunter, &question, &outcome, error);
    g_free(revert.reverted);
    if (!tested)
        return false;
    const bool doubtful = (outcome.note || outcome.obstacle) && outcome.revert != OJB_REVERT_FIXES;
    if (doubtful && clean && can_build && !check_parent(hunter, name, &outcome, error))
        return false;

    hunter->culprit->revert = outcome.revert;
    if (outcome.obstacle)
        ojb_hunter_end_stage(hunter, OJB_STAGE_REVERT, "Left out, because %s.", outcome.obstacle);
    else if (outcome.note)
        ojb_hunter_end_stage(hunter, OJB_STAGE_REVERT, "%s", outcome.note);
    if (outcome.revert == OJB_REVERT_STILL_FAILS)
        ojb_runner_warn(hunter->runner,
                        "the bad end still fails with the culprit reverted: a later "
                        "commit may bring the failure too");
    return true;
}
