/*
 * Does the failure also need a commit of another component? With the culprit held, the other
 * lines are searched from their good ends; each partner that is found is then held too.
 */

#include "stages.h"

#define NO_PARTNER_PRIOR 0.7

typedef struct {
    const OjbHunter *hunter;
    OjbPoint failing;          /* the end of this round */
    bool held[OJB_MAX_CHAINS]; /* a line that stays as it is there */
} Round;

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *subject,
                     GError **error G_GNUC_UNUSED)
{
    const Round *round = data;
    OjbPoint whole = *point;

    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++)
        whole.at[i] = round->held[i] ? round->failing.at[i] : point->at[i];
    subject->candidate = ojb_timeline_candidate(round->hunter->timeline, &whole);
    return true;
}

static OjbPoint end_of(const Round *round)
{
    OjbPoint end = round->failing;

    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++)
        end.at[i] = round->held[i] ? 0 : end.at[i];
    return end;
}

/* Over the timeline up to `end`. */
static OjbSearch *search_before(const OjbHunter *hunter, const OjbPoint *end)
{
    OjbTimeline part = *hunter->timeline;
    g_autofree OjbCommitChain *chains = g_memdup2(part.chains, part.n_chains * sizeof *chains);
    g_autofree unsigned *order = g_new(unsigned, part.length);
    const OjbProblem problem = ojb_hunter_problem(hunter, NO_PARTNER_PRIOR);

    for (unsigned i = 0; i < part.n_chains; i++)
        chains[i].length = 0;
    part.chains = chains;
    part.order = order;
    part.length = 0;
    for (unsigned i = 0; i < hunter->timeline->length; i++) {
        const unsigned index = hunter->timeline->order[i];

        if (chains[index].length < end->at[index]) {
            chains[index].length++;
            order[part.length++] = index;
        }
    }
    return ojb_timeline_search(&part, &problem);
}

/* Adds to `needs` and `name` if the status is FOUND. */
static bool play(Round *round, GString *name, GPtrArray *needs, OjbStatus *status, GError **error)
{
    const OjbHunter *hunter = round->hunter;
    const OjbPoint end = end_of(round);
    const OjbQuestion question = {name->str, describe, .data = round};

    *status = OJB_STATUS_NOT_IN_RANGE;
    if (ojb_point_equal(&end, &(OjbPoint){0}))
        return true;
    g_autoptr(OjbSearch) search = search_before(hunter, &end);
    if (!ojb_hunter_offer(hunter, &question, &end, search, error) ||
        !ojb_runner_search(hunter->runner, &question, search, status, error))
        return false;
    if (*status == OJB_STATUS_FOUND) {
        const OjbSuspect partner = ojb_leader_of(search);
        const OjbCommitChain *chain = &hunter->timeline->chains[partner.chain];

        round->held[partner.chain] = true;
        round->failing.at[partner.chain] = partner.position;
        g_ptr_array_add(needs, ojb_named_commit_new(chain, &chain->steps[partner.position - 1]));
        g_string_append_printf(name, "+%.10s", chain->steps[partner.position - 1].commit);
    }
    return true;
}

static const char *note_for(OjbStatus status, bool any)
{
    if (status == OJB_STATUS_NOT_IN_RANGE)
        return any ? "The failure needs these commits together."
                   : "The failure needs no other component's commit from the range.";
    if (status == OJB_STATUS_AMBIGUOUS)
        return "Whether it needs another component's commit is open: the candidates that would "
               "tell could not be built and tested.";
    return "Whether it needs another component's commit is open: the runs gave no clear answer.";
}

bool ojb_stage_partner(OjbHunter *hunter, GError **error)
{
    g_autofree char *first_name = ojb_hunter_name(hunter, OJB_STAGE_PARTNER);
    g_autoptr(GString) name = g_string_new(first_name);
    g_autoptr(GPtrArray) needs = g_ptr_array_new_with_free_func(ojb_struct_free);
    const char *obstacle = ojb_hunter_obstacle(hunter, false);
    Round round = {hunter, hunter->failing};
    OjbStatus status = OJB_STATUS_FOUND;

    round.held[hunter->chain_index] = true;
    const OjbPoint end = end_of(&round);
    if (obstacle && !ojb_point_equal(&end, &(OjbPoint){0})) {
        ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "Left out, because %s.", obstacle);
        return true;
    }
    while (status == OJB_STATUS_FOUND) {
        if (!play(&round, name, needs, &status, error))
            return false;
    }
    if (status == OJB_STATUS_OUT_OF_BUDGET)
        return true;
    ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "%s", note_for(status, needs->len > 0));
    if (status == OJB_STATUS_NOT_IN_RANGE || needs->len > 0)
        hunter->culprit->needs = g_steal_pointer(&needs);
    return true;
}
