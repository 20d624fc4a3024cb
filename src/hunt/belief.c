/* The first stage's search, set up from a timeline, the products at hand and the records. */

#include "belief.h"

/* Low enough that the good end is built only when the evidence leads there. */
#define GOOD_END_PRIOR 0.03

OjbProblem ojb_belief_problem(const OjbRecipe *recipe)
{
    OjbProblem problem = ojb_evidence_problem(recipe);

    problem.fixed_runs = recipe->search.runs;
    problem.pass_threshold = recipe->search.pass_threshold;
    return problem;
}

bool ojb_belief_wants_own_build(const OjbOriginRuling *origin, const OjbPoint *point)
{
    g_autofree char *name = ojb_point_text(point);

    return origin && (origin->all || g_strv_contains((const char *const *)origin->points, name));
}

OjbProblem ojb_belief_first_problem(const OjbRecipe *recipe, bool reported, bool can_build)
{
    OjbProblem problem = ojb_belief_problem(recipe);

    problem.base_prior = GOOD_END_PRIOR;
    problem.prebuilt_only = !can_build;
    problem.ladder = problem.one_good_run = reported;
    return problem;
}

/* False if the point lies before the line's origin on some chain. */
static bool place_on(const OjbLine *line, OjbPoint *point)
{
    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++) {
        if (point->at[i] < line->origin.at[i])
            return false;
        point->at[i] -= line->origin.at[i];
    }
    return true;
}

void ojb_belief_offer_products(const OjbAvailableBuilds *available, const OjbTimeline *timeline,
                               const OjbOriginRuling *origin, const OjbLine *line,
                               OjbSearch *search)
{
    for (unsigned i = 0; i < available->products->len; i++) {
        const OjbProduct *product = available->products->pdata[i];
        OjbPoint point;

        if (ojb_available_builds_place(available, product, timeline, &point) &&
            (product->recipe || !ojb_belief_wants_own_build(origin, &point)) &&
            place_on(line, &point))
            ojb_search_set_build(search, &point, OJB_BUILD_READY);
    }
}

OjbSearch *ojb_belief_prior(const OjbAvailableBuilds *available, const OjbTimeline *timeline,
                            const OjbOriginRuling *origin, const OjbProblem *problem)
{
    OjbSearch *search = ojb_timeline_search(timeline, problem);

    ojb_belief_offer_products(available, timeline, origin, &(OjbLine){0}, search);
    return search;
}

const char *ojb_hunt_question(const OjbSession *session)
{
    return session->result->distrusts ? OJB_CLEAN_QUESTION : OJB_COMMIT_QUESTION;
}

OjbSearch *ojb_hunt_belief(const OjbHunt *hunt, GError **error)
{
    const OjbSession *session = hunt->session;
    const OjbPoint end = ojb_timeline_end(hunt->timeline);
    g_autoptr(OjbRecords) records = ojb_records_load(session, ojb_hunt_question(session), error);
    OjbTotals totals;

    if (!records || !ojb_records_totals(session, &totals, error))
        return NULL;
    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    const OjbCosts costs = ojb_evidence_costs(session->recipe, &totals);
    /* A person can build what the recipe cannot. */
    OjbProblem problem =
        ojb_belief_first_problem(session->recipe, hunt->symptom != NULL,
                                 ojb_recipe_can_build(session->recipe) || session->request->manual);
    /* The trials before the clean search have seen the failure, and it takes no fixed runs. */
    problem.reproduced = session->result->distrusts;
    problem.fixed_runs = session->result->distrusts ? 0 : problem.fixed_runs;
    OjbSearch *search =
        ojb_belief_prior(available, hunt->timeline, session->result->origin, &problem);

    ojb_search_set_costs(search, &costs);
    ojb_evidence_feed(records, &end, search);
    return search;
}

OjbSuspect ojb_leader_of(OjbSearch *search)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);

    return g_array_index(suspects, OjbSuspect, 0);
}

void ojb_hunt_follow_belief(const OjbHunt *hunt, OjbSearch *belief, OjbResult *result)
{
    if (ojb_result_is_decided(result, hunt->session->recipe->search.confidence))
        return;
    result->search = result->confirming ? OJB_STATUS_RUNNING : ojb_search_status(belief);
    if (ojb_result_status(result) != OJB_STATUS_FOUND)
        return;
    const OjbSuspect leader = ojb_leader_of(belief);
    const OjbCommitChain *chain = &hunt->timeline->chains[leader.chain];

    /* The results that confirmed a culprit may have been taken back since. */
    if (result->culprits->len > 0 && ((const OjbCulprit *)result->culprits->pdata[0])->confirmed)
        ojb_result_forget_culprits(result, 0);
    ojb_result_take_culprit(result, 0, chain, &chain->steps[leader.position - 1],
                            hunt->session->recipe->search.confidence);
}

GStrv ojb_belief_doubts(OjbSearch *belief, bool last_word)
{
    static const char *const misfits[] = {
        [OJB_MISFIT_COMES_AND_GOES] =
            "no single change explains the results: the failure seems to come, go and come again. "
            "The stage 'confirm' finds each cause",
        [OJB_MISFIT_TWO_STEPS] = "no single change explains the results: the failure rate seems to "
                                 "rise in more than one step. The stage 'confirm' finds each cause",
        [OJB_MISFIT_FOLLOWS_HOST] = "the failure follows the host and not the commit",
        [OJB_MISFIT_STOPPED] = "the failure has stopped showing, also on builds that had it",
    };
    const OjbMisfit kind = ojb_search_misfit(belief);
    const char *misfit = last_word || kind == OJB_MISFIT_FOLLOWS_HOST ? misfits[kind] : NULL;
    g_auto(GStrv) blind = ojb_search_blind_hosts(belief);
    g_autoptr(GStrvBuilder) doubts = g_strv_builder_new();

    if (misfit)
        g_strv_builder_add(doubts, misfit);
    if (blind && *blind) {
        g_autofree char *hosts = g_strjoinv(", ", blind);
        g_autofree char *doubt =
            g_strdup_printf("the failure does not show on %s, so passes there do not count", hosts);

        g_strv_builder_add(doubts, doubt);
    }
    return g_strv_builder_end(doubts);
}
