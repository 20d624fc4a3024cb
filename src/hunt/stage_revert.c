/*
 * Does reverting the culprit on the bad end cure the failure? The question has two points: 0, the
 * reverted bad end, and 1, the culprit's candidate, which shows how often a bad build fails. If
 * the revert does not bear the culprit out, the same is asked with its parent at 0.
 */

#include "stages.h"

#define STILL_FAILS_PRIOR 0.2

static const OjbPoint culprit_point = {{1}};

typedef struct {
    const OjbChase *chase;
    char *reverted; /* the commit; NULL for the question about the parent */
} Revert;

static bool describe(void *data, const OjbPoint *point, OjbSubject *subject,
                     GError **error G_GNUC_UNUSED)
{
    const Revert *revert = data;
    const OjbChase *chase = revert->chase;

    subject->clean = chase->recipe->build.clean != NULL;
    if (ojb_point_equal(point, &culprit_point)) {
        subject->candidate = ojb_timeline_candidate(chase->timeline, &chase->failing);
    } else if (!revert->reverted) {
        subject->candidate = ojb_timeline_candidate(chase->timeline, &chase->passing);
    } else {
        subject->candidate = ojb_candidate_copy(chase->timeline->end);
        ojb_candidate_set(subject->candidate, chase->line->component, revert->reverted);
    }
    return true;
}

static bool disagree(OjbChase *chase, const OjbSample *sample, GError **error)
{
    g_autofree char *why = g_strdup_printf(
        "The search blamed %s %.10s, but a %s build of it passed all %u runs. That disagrees with "
        "the %s, so the cause may lie in how they were made.",
        chase->line->component, chase->step->commit, chase->recipe->build.clean ? "clean" : "new",
        sample->tally.passes, chase->saw_ours ? "incremental builds" : "builds that were tested");

    return ojb_stale_overrule(chase, why, error);
}

/* Sees the build that this stage uses for the culprit fail. *confirmed is false unless it did. */
static bool confirm(OjbChase *chase, const OjbQuestion *question, bool *confirmed, json_t **finding,
                    GError **error)
{
    OjbSample sample;

    if (!ojb_stale_await_failure(chase, question, &culprit_point, chase->known.known_bad, &sample,
                                 error))
        return false;
    *confirmed = sample.tally.failures > 0;
    if (*confirmed || sample.out_of_budget)
        return true;
    if (!sample.untestable)
        return disagree(chase, &sample, error);
    ojb_probe_warn(chase->probe, "the culprit could not be built afresh and tested, so it is not "
                                 "confirmed by a clean build");
    *finding = ojb_stage_finding("Left out, because the culprit could not be built afresh.");
    return true;
}

static json_t *with_result(const char *result, json_t *finding)
{
    json_object_set_new(finding, "result", json_string(result));
    return finding;
}

static json_t *finding_of(const OjbChase *chase, OjbStatus status)
{
    const char *how = chase->recipe->build.clean ? " in a clean build" : "";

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
static bool compare(OjbChase *chase, const OjbQuestion *question, OjbStatus *status, GError **error)
{
    const OjbChain chain = {.length = 1, .needs_build = true};
    OjbProblem problem = ojb_chase_problem(chase, STILL_FAILS_PRIOR);

    problem.chains = &chain;
    problem.n_chains = 1;
    problem.reproduced = true;
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);
    return ojb_chase_offer(chase, question, &culprit_point, search, error) &&
           ojb_probe_search(chase->probe, question, search, status, error);
}

/* Stale output may have hidden an older failure. Drops *finding if the hunt has to stop. */
static bool check_parent(OjbChase *chase, const char *revert_name, json_t **finding, GError **error)
{
    g_autofree char *name = g_strconcat(revert_name, " parent", NULL);
    const OjbQuestion question = {name, describe, .data = &(Revert){chase}};
    OjbStatus status = OJB_STATUS_RUNNING;

    if (!compare(chase, &question, &status, error))
        return false;
    if (status == OJB_STATUS_OUT_OF_BUDGET || status == OJB_STATUS_NOT_IN_RANGE)
        json_decref(g_steal_pointer(finding));
    if (status != OJB_STATUS_NOT_IN_RANGE)
        return true;

    g_autofree char *why = g_strdup_printf(
        "The search blamed %s %.10s, but a clean build fails without it too. That disagrees with "
        "the incremental builds, so the cause may lie in how they were made.",
        chase->line->component, chase->step->commit);
    return ojb_stale_overrule(chase, why, error);
}

static bool is_result(const json_t *finding, const char *result)
{
    return g_strcmp0(ojb_json_get_text(finding, "result"), result) == 0;
}

static bool revert_and_test(OjbChase *chase, const OjbQuestion *question, json_t **finding,
                            GError **error)
{
    Revert *revert = question->data;
    const OjbLine *line = chase->line;
    const bool newest = chase->position == line->length;
    const char *obstacle = chase->step->removes ? "the bad end does not hold the commit"
                                                : ojb_chase_obstacle(chase, !newest);

    if (obstacle) {
        *finding = ojb_stage_finding("Left out, because %s.", obstacle);
        return true;
    }
    /* The parent of the newest commit is its revert, and may well be built already. */
    if (newest)
        revert->reverted = g_strdup(ojb_line_head(line, line->length - 1));
    else if (!ojb_history_revert(ojb_probe_history(chase->probe), line->component,
                                 chase->step->commit, ojb_line_head(line, line->length),
                                 &revert->reverted, error))
        return false;
    if (!revert->reverted) {
        *finding = with_result(
            "conflicts", ojb_stage_finding("Reverting the culprit conflicts with later commits."));
        return true;
    }
    OjbStatus status = OJB_STATUS_RUNNING;
    if (!compare(chase, question, &status, error))
        return false;
    *finding = finding_of(chase, status);
    return true;
}

bool ojb_stage_revert(OjbChase *chase, json_t **finding, GError **error)
{
    g_autofree char *name = ojb_chase_name(chase, OJB_STAGE_REVERT);
    Revert revert = {chase};
    const OjbQuestion question = {name, describe, .data = &revert};
    bool confirmed = true;

    if (!ojb_chase_obstacle(chase, false) && (chase->recipe->build.clean || !chase->saw_ours) &&
        !confirm(chase, &question, &confirmed, finding, error))
        return false;
    const bool ended = !confirmed || revert_and_test(chase, &question, finding, error);
    g_free(revert.reverted);
    if (!ended ||
        (chase->recipe->build.clean && confirmed && *finding && !is_result(*finding, "fixes") &&
         !ojb_chase_obstacle(chase, false) && !check_parent(chase, name, finding, error)))
        return false;
    if (is_result(*finding, "still-fails"))
        ojb_probe_warn(chase->probe, "the bad end still fails with the culprit reverted: a later "
                                     "commit may bring the failure too");
    return true;
}
