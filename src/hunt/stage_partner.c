/*
 * Does the failure also need a commit of another component? With the culprit held, the other
 * lines are searched from their good ends; each partner that is found is then held too. Clean
 * builds then decide.
 */

#include "later/other_causes.h"
#include "later/partners.h"
#include "stages.h"

#include "ojbisect/runner/set.h"

#define NO_PARTNER_PRIOR 0.7

typedef struct {
    const OjbHunter *hunter;
    OjbChecker *checker;
    OjbPoint held; /* 0 on the chains that are still open */
} Round;

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *subject, GError **error)
{
    const Round *round = data;
    OjbPoint whole = *point;

    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++)
        whole.at[i] = MAX(round->held.at[i], point->at[i]);
    subject->candidate = ojb_other_causes_candidate(round->hunter, &whole, error);
    subject->clean = round->hunter->result->distrusts;
    return subject->candidate != NULL;
}

/* Over the timeline up to `end`. */
static OjbSearch *search_before(const Round *round, const OjbPoint *end)
{
    const OjbHunter *hunter = round->hunter;
    OjbTimeline part = *hunter->timeline;
    g_autofree OjbCommitChain *chains = g_memdup2(part.chains, part.n_chains * sizeof *chains);
    g_autofree unsigned *order = g_new(unsigned, part.length);
    const OjbProblem problem = ojb_hunter_problem(&round->checker->known, NO_PARTNER_PRIOR);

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

/* Adds to `name` if it finds a partner. */
static bool play(Round *round, GString *name, OjbSet *set, GError **error)
{
    const OjbHunter *hunter = round->hunter;
    const OjbQuestion question = {name->str, describe, .data = round};
    g_autoptr(OjbSearch) search = search_before(round, &set->open);
    OjbStatus status = OJB_STATUS_RUNNING;

    if (!ojb_hunter_offer(hunter, &question, &set->open, search, error) ||
        !ojb_runner_search(hunter->runner, &question, search, &status, error))
        return false;
    ojb_set_take(set, search, status);
    if (status == OJB_STATUS_FOUND) {
        const OjbSuspect partner = ojb_leader_of(search);
        const OjbCommitChain *chain = &hunter->timeline->chains[partner.chain];

        round->held.at[partner.chain] = partner.position;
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

/* Leaves the partners that the search suspects in round->held. */
static bool nominate(Round *round, OjbStatus *status, GError **error)
{
    const OjbHunter *hunter = round->hunter;
    g_autofree char *first_name = ojb_hunter_name(hunter, OJB_STAGE_PARTNER);
    g_autoptr(GString) name = g_string_new(first_name);
    g_auto(OjbSet) set = ojb_set_begin(hunter->failing, true);

    set.open.at[hunter->chain_index] = 0;
    while (ojb_set_is_open(&set) && set.status != OJB_STATUS_AMBIGUOUS) {
        if (!play(round, name, &set, error))
            return false;
    }
    *status = set.status;
    return true;
}

/* Adds the partners that clean builds bear out to `needs`. */
static OjbStatus confirm(const Round *round, OjbStatus searched, GPtrArray *needs)
{
    const OjbHunter *hunter = round->hunter;
    const bool ambiguous = searched == OJB_STATUS_AMBIGUOUS;
    OjbStatus status = ambiguous ? searched : OJB_STATUS_NOT_IN_RANGE;
    OjbPoint point = hunter->failing;

    if (ambiguous && ojb_point_depth(&round->held) == hunter->position)
        return status;
    if (!ojb_partners_see_fault(round->checker, &point))
        return OJB_STATUS_INCONCLUSIVE;
    for (unsigned c = 0; c < hunter->timeline->n_chains; c++) {
        const OjbCommitChain *chain = &hunter->timeline->chains[c];

        /* The search has found already that the builds on this chain cannot be tested. */
        if (c == hunter->chain_index || point.at[c] == 0 || (ambiguous && round->held.at[c] == 0))
            continue;
        const OjbStatus settled = ojb_partners_settle(round->checker, c, round->held.at[c], &point);
        if (settled == OJB_STATUS_FOUND)
            g_ptr_array_add(needs, ojb_named_commit_new(chain, &chain->steps[point.at[c] - 1]));
        if (status == OJB_STATUS_NOT_IN_RANGE ||
            (status == OJB_STATUS_FOUND && settled != OJB_STATUS_NOT_IN_RANGE))
            status = settled;
    }
    return status;
}

static bool find(OjbHunter *hunter, GError **error)
{
    g_autoptr(GPtrArray) needs = g_ptr_array_new_with_free_func(ojb_struct_free);
    g_auto(OjbChecker) checker = {hunter};
    Round round = {hunter, &checker};
    OjbStatus status = OJB_STATUS_INCONCLUSIVE;

    round.held.at[hunter->chain_index] = hunter->position;
    if (ojb_checker_begin(&checker) && !nominate(&round, &status, error))
        return false;
    bool out_of_budget = status == OJB_STATUS_OUT_OF_BUDGET;
    if (!out_of_budget)
        status = confirm(&round, status, needs);
    if (!ojb_checker_report(&checker, &out_of_budget, error))
        return false;

    const bool is_clear = status == OJB_STATUS_FOUND || status == OJB_STATUS_NOT_IN_RANGE;
    if (!out_of_budget && (!is_clear || checker.thin) &&
        !ojb_hunter_rule_out_outage(hunter, &out_of_budget, error))
        return false;
    if (out_of_budget)
        return true;
    ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "%s%s", note_for(status),
                         checker.thin && needs->len > 0
                             ? " This is not confirmed, because too few similar builds could be "
                               "tested to rule out that one hides the failure."
                             : "");
    if (is_clear || needs->len > 0)
        hunter->culprit->needs = g_steal_pointer(&needs);
    return true;
}

bool ojb_stage_partner(OjbHunter *hunter, GError **error)
{
    const OjbCulpritProof *proof = hunter->culprit->proof;
    const char *obstacle =
        ojb_hunter_obstacle(hunter, ojb_other_causes_reach(hunter, &hunter->failing));

    /* The culprit has failed with every other component at its good end. */
    if ((proof && proof->applied) || ojb_point_depth(&hunter->failing) == hunter->position) {
        ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "%s", note_for(OJB_STATUS_NOT_IN_RANGE));
        hunter->culprit->needs = g_ptr_array_new_with_free_func(ojb_struct_free);
        return true;
    }
    if (!obstacle)
        return find(hunter, error);
    ojb_hunter_end_stage(hunter, OJB_STAGE_PARTNER, "Left out, because %s.", obstacle);
    return true;
}
