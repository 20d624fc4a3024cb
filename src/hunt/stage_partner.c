/*
 * Does the failure also need a commit of another component? With the culprit held, the other
 * lines are searched from their good ends; each partner that is found is then held too.
 */

#include "stages.h"

#include "ojbisect/runner/set.h"

#define NO_PARTNER_PRIOR 0.7

typedef struct {
    const OjbHunter *hunter;
    OjbPoint held; /* 0 on the chains that are still open */
} Round;

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *subject,
                     GError **error G_GNUC_UNUSED)
{
    const Round *round = data;
    OjbPoint whole = *point;

    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++)
        whole.at[i] = MAX(round->held.at[i], point->at[i]);
    subject->candidate = ojb_timeline_candidate(round->hunter->timeline, &whole);
    subject->clean = round->hunter->result->distrusts;
    return true;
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

/* Adds to `needs` and `name` if it finds a partner. */
static bool play(Round *round, GString *name, GPtrArray *needs, OjbSet *set, GError **error)
{
    const OjbHunter *hunter = round->hunter;
    const OjbQuestion question = {name->str, describe, .data = round};
    g_autoptr(OjbSearch) search = search_before(hunter, &set->open);
    OjbStatus status = OJB_STATUS_RUNNING;

    if (!ojb_hunter_offer(hunter, &question, &set->open, search, error) ||
        !ojb_runner_search(hunter->runner, &question, search, &status, error))
        return false;
    ojb_set_take(set, search, status);
    if (status == OJB_STATUS_FOUND) {
        const OjbSuspect partner = ojb_leader_of(search);
        const OjbCommitChain *chain = &hunter->timeline->chains[partner.chain];

        round->held.at[partner.chain] = partner.position;
        g_ptr_array_add(needs, ojb_named_commit_new(chain, &chain->steps[partner.position - 1]));
        g_string_append_printf(name, "+%.10s", chain->steps[partner.position - 1].commit);
    }
    return true;
}

static const char *note_for(OjbStatus status)
{
    if (status == OJB_STATUS_FOUND)
        return "The failure needs these commits together.";
    if (status == OJB_STATUS_NOT_IN_RANGE)
        return "The failure needs no other component's commit from the range.";
    if (status == OJB_STATUS_AMBIGUOUS)
        return "It may need another component's commit too: the builds that would show it could "
               "not be made and tested.";
    return "It may need another component's commit too: the runs gave no clear answer.";
}

bool ojb_stage_partner(OjbHunter *hunter, GError **error)
{
    g_autofree char *first_name = ojb_hunter_name(hunter, OJB_STAGE_PARTNER);
    g_autoptr(GString) name = g_string_new(first_name);
    g_autoptr(GPtrArray) needs = g_ptr_array_new_with_free_func(ojb_struct_free);
    const char *obstacle = ojb_hunter_obstacle(hunter, false);
    g_auto(OjbSet) set = ojb_set_begin(hunter->failing, true);
    Round round = {hunter};

    round.held.at[hunter->chain_index] = hunter->failing.at[hunter->chain_index];
    set.open.at[hunter->chain_index] = 0;
    /* The culprit has failed with every other component at its good end. */
    if (hunter->culprit->proof && hunter->culprit->proof->applied) {
        ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "%s", note_for(OJB_STATUS_NOT_IN_RANGE));
        hunter->culprit->needs = g_steal_pointer(&needs);
        return true;
    }
    if (obstacle && ojb_set_is_open(&set)) {
        ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "Left out, because %s.", obstacle);
        return true;
    }
    while (ojb_set_is_open(&set) && set.status != OJB_STATUS_AMBIGUOUS) {
        if (!play(&round, name, needs, &set, error))
            return false;
    }
    bool out_of_budget = set.status == OJB_STATUS_OUT_OF_BUDGET;
    if (set.status == OJB_STATUS_AMBIGUOUS &&
        !ojb_runner_rule_out_outage(hunter->runner, &out_of_budget, error))
        return false;
    if (out_of_budget)
        return true;
    ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "%s", note_for(set.status));
    if (set.status == OJB_STATUS_NOT_IN_RANGE || needs->len > 0)
        hunter->culprit->needs = g_steal_pointer(&needs);
    return true;
}
