/*
 * Does reverting the culprit on the bad end cure the failure? The question has two points: 0, the
 * reverted bad end, and 1, the culprit's candidate, which shows how often a bad build fails. If
 * the revert does not bear the culprit out, the same is asked with its parent at 0.
 */

#include "stages.h"

#define STILL_FAILS_PRIOR 0.2

static const OjbPoint culprit_point = {{1}};

typedef struct {
    const OjbHunter *hunter;
    char *reverted; /* the commit; NULL for the question about the parent */
} Revert;

static bool describe(void *data, const OjbPoint *point, OjbSubject *subject,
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
static bool confirm(OjbHunter *hunter, const OjbQuestion *question, bool *confirmed,
                    json_t **finding, GError **error)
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
    *finding = ojb_stage_finding("Left out, because the culprit could not be built afresh.");
    return true;
}

static json_t *with_result(const char *result, json_t *finding)
{
    json_object_set_new(finding, "result", json_string(result));
    return finding;
}

static json_t *finding_of(const OjbHunter *hunter, OjbStatus status)
{
    const char *how = hunter->recipe->build.clean ? " in a clean build" : "";

    switch (status) {
    case OJB_STATUS_FOUND:
        return with_result(
            "fixes", ojb_stage_finding("With the culprit reverted, the bad end passes%s.", how));
    case OJB_STATUS_NOT_IN_RANGE:
        return with_result(
            "still-fails",
            ojb_stage_finding("With the culprit reverted, the bad end still fails%s.", how));
    case OJB_STATUS_AMBIGUOUS:
        return with_result("conflicts", ojb_stage_finding("With the culprit reverted, the bad end "
                                                          "cannot be built and tested."));
    case OJB_STATUS_OUT_OF_BUDGET:
        return NULL;
    default:
        return ojb_stage_finding("The runs of the reverted bad end gave no clear answer.");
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

/* Stale output may have hidden an older failure. Drops *finding if the hunt has to stop. */
static bool check_parent(OjbHunter *hunter, const char *revert_name, json_t **finding,
                         GError **error)
{
    g_autofree char *name = g_strconcat(revert_name, " parent", NULL);
    const OjbQuestion question = {name, describe, .data = &(Revert){hunter}};
    OjbStatus status = OJB_STATUS_RUNNING;

    if (!compare(hunter, &question, &status, error))
        return false;
    if (status == OJB_STATUS_OUT_OF_BUDGET || status == OJB_STATUS_NOT_IN_RANGE)
        json_decref(g_steal_pointer(finding));
    if (status != OJB_STATUS_NOT_IN_RANGE)
        return true;

    g_autofree char *why = g_strdup_printf(
        "The search blamed %s %.10s, but a clean build fails without it too. That disagrees with "
        "the incremental builds, so the cause may lie in how they were made.",
        hunter->chain->component, hunter->step->commit);
    return ojb_clean_build_overrule(hunter, why, error);
}

static bool is_result(const json_t *finding, const char *result)
{
    return g_strcmp0(ojb_json_get_text(finding, "result"), result) == 0;
}

static bool revert_and_test(OjbHunter *hunter, const OjbQuestion *question, json_t **finding,
                            GError **error)
{
    Revert *revert = question->data;
    const OjbCommitChain *chain = hunter->chain;
    const bool newest = hunter->position == chain->length;
    const char *obstacle = hunter->step->removes ? "the bad end does not hold the commit"
                                                 : ojb_hunter_obstacle(hunter, !newest);

    if (obstacle) {
        *finding = ojb_stage_finding("Left out, because %s.", obstacle);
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
        *finding = with_result(
            "conflicts", ojb_stage_finding("Reverting the culprit conflicts with later commits."));
        return true;
    }
    OjbStatus status = OJB_STATUS_RUNNING;
    if (!compare(hunter, question, &status, error))
        return false;
    *finding = finding_of(hunter, status);
    return true;
}

bool ojb_stage_revert(OjbHunter *hunter, json_t **finding, GError **error)
{
    g_autofree char *name = ojb_hunter_name(hunter, OJB_STAGE_REVERT);
    Revert revert = {hunter};
    const OjbQuestion question = {name, describe, .data = &revert};
    bool confirmed = true;

    if (!ojb_hunter_obstacle(hunter, false) && (hunter->recipe->build.clean || !hunter->saw_ours) &&
        !confirm(hunter, &question, &confirmed, finding, error))
        return false;
    const bool ended = !confirmed || revert_and_test(hunter, &question, finding, error);
    g_free(revert.reverted);
    if (!ended ||
        (hunter->recipe->build.clean && confirmed && *finding && !is_result(*finding, "fixes") &&
         !ojb_hunter_obstacle(hunter, false) && !check_parent(hunter, name, finding, error)))
        return false;
    if (is_result(*finding, "still-fails"))
        ojb_runner_warn(hunter->runner,
                        "the bad end still fails with the culprit reverted: a later "
                        "commit may bring the failure too");
    return true;
}
