/* Which commit of the pull request? Each is replayed onto the merge's first parent. */

#include "stages.h"

typedef struct {
    OjbHunter *hunter;
    const GPtrArray *commits; /* of OjbReplayed */
} Inside;

/* The commit that the step to a position adds, or takes away. */
static const OjbReplayed *commit_at(const Inside *inside, unsigned position)
{
    const unsigned count = inside->commits->len;

    return inside->commits->pdata[inside->hunter->step->removes ? count - position : position - 1];
}

/* NULL if the replay is in conflict there. */
static const char *head_at(const Inside *inside, unsigned position)
{
    const OjbHunter *hunter = inside->hunter;

    if (position == 0 || position == inside->commits->len)
        return ojb_chain_head(hunter->chain, hunter->position - (position == 0));
    return commit_at(inside, position + hunter->step->removes)->replayed;
}

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *subject,
                     GError **error G_GNUC_UNUSED)
{
    const Inside *inside = data;
    const OjbHunter *hunter = inside->hunter;

    subject->candidate = ojb_timeline_candidate(hunter->timeline, &hunter->failing);
    ojb_candidate_set(subject->candidate, hunter->chain->component, head_at(inside, point->at[0]));
    return true;
}

static void name_commit(OjbCulprit *culprit, const OjbReplayed *commit)
{
    ojb_member_set_text(&culprit->inner_commit, commit->original);
    ojb_member_set_text(&culprit->inner_subject, commit->subject);
}

static void name_group(const Inside *inside, OjbSearch *search)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    g_autoptr(GString) group = g_string_new(NULL);

    for (unsigned i = 0; i < ojb_search_shortlist(search); i++)
        g_string_append_printf(
            group, "%s%.10s", i ? ", " : "",
            commit_at(inside, g_array_index(suspects, OjbSuspect, i).position)->original);
    ojb_hunter_end_stage(inside->hunter, OJB_STAGE_INSIDE,
                         "It is one of the pull request's commits %s; no replay between them "
                         "could be built and tested.",
                         group->str);
}

static void conclude(const Inside *inside, OjbSearch *search, OjbStatus status)
{
    OjbHunter *hunter = inside->hunter;

    if (status == OJB_STATUS_FOUND) {
        name_commit(hunter->culprit, commit_at(inside, ojb_leader_of(search).position));
        ojb_hunter_end_stage(
            hunter, OJB_STAGE_INSIDE,
            "The pull request's %u commits were replayed onto the merge's first parent.",
            inside->commits->len);
    } else if (status == OJB_STATUS_AMBIGUOUS) {
        name_group(inside, search);
    } else if (status != OJB_STATUS_OUT_OF_BUDGET) {
        ojb_hunter_end_stage(hunter, OJB_STAGE_INSIDE,
                             "The runs single out none of the pull request's commits (%s).",
                             ojb_status_names[status]);
    }
}

static bool search_inside(OjbHunter *hunter, Inside *inside, GError **error)
{
    const unsigned count = inside->commits->len;
    const OjbChain chain = {.length = count, .needs_build = hunter->chain->needs_build};
    g_autofree char *name = ojb_hunter_name(hunter, OJB_STAGE_INSIDE);
    const OjbQuestion question = {name, describe, .data = inside};
    OjbProblem problem = hunter->known;
    OjbStatus status = OJB_STATUS_RUNNING;

    problem.chains = &chain;
    problem.n_chains = 1;
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);
    for (unsigned position = 0; position <= count; position++) {
        const OjbPoint point = {{position}};

        if (!head_at(inside, position))
            ojb_search_skip(search, &point);
        else if (!ojb_hunter_offer(hunter, &question, &point, search, error))
            return false;
    }
    if (!ojb_runner_search(hunter->runner, &question, search, &status, error))
        return false;
    conclude(inside, search, status);
    return true;
}

bool ojb_stage_inside(OjbHunter *hunter, GError **error)
{
    g_autoptr(GPtrArray) commits = ojb_history_replay(
        ojb_runner_history(hunter->runner), hunter->chain->component, hunter->step->commit, error);
    const char *obstacle = ojb_hunter_obstacle(hunter, true);

    if (!commits)
        return false;
    if (commits->len == 1)
        name_commit(hunter->culprit, commits->pdata[0]);
    if (commits->len <= 1)
        ojb_hunter_end_stage(hunter, OJB_STAGE_INSIDE, "%s",
                             commits->len ? "The pull request has one commit."
                                          : "The culprit is no merge.");
    else if (obstacle)
        ojb_hunter_end_stage(hunter, OJB_STAGE_INSIDE, "Left out, because %s.", obstacle);
    else
        return search_inside(hunter, &(Inside){hunter, commits}, error);
    return true;
}
