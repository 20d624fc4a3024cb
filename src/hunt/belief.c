/* The first stage's search, set up from a timeline, the products at hand and the records. */

#include "stages.h"

/* Low enough that the good end is built only when the evidence leads there. */
#define GOOD_END_PRIOR 0.03

OjbProblem ojb_belief_problem(const OjbRecipe *recipe)
{
    OjbProblem problem = ojb_evidence_problem(recipe);

    problem.fixed_runs = recipe->search.runs;
    problem.pass_threshold = recipe->search.pass_threshold;
    return problem;
}

OjbSearch *ojb_belief_prior(const OjbAvailableBuilds *available, const OjbTimeline *timeline,
                            const json_t *findings, bool can_build)
{
    OjbProblem problem = ojb_belief_problem(available->recipe);

    problem.base_prior = GOOD_END_PRIOR;
    problem.prebuilt_only = !can_build;
    OjbSearch *search = ojb_timeline_search(timeline, &problem);
    for (unsigned i = 0; i < available->products->len; i++) {
        const OjbProduct *product = available->products->pdata[i];
        OjbPoint point;

        if (ojb_available_builds_place(available, product, timeline, &point) &&
            (product->recipe || !ojb_origin_wants_ours(findings, &point)))
            ojb_search_set_build(search, &point, OJB_BUILD_READY);
    }
    return search;
}

OjbSearch *ojb_hunt_belief(const OjbHunt *hunt, GError **error)
{
    const OjbSession *session = hunt->session;
    const OjbPoint end = ojb_timeline_end(hunt->timeline);
    g_autoptr(OjbRecords) records = ojb_records_load(session, OJB_COMMIT_QUESTION, error);
    OjbTotals totals;

    if (!records || !ojb_records_totals(session, &totals, error))
        return NULL;
    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    const OjbCosts costs = ojb_evidence_costs(session->recipe, &totals);
    /* A person can build what the recipe cannot. */
    OjbSearch *search =
        ojb_belief_prior(available, hunt->timeline, session->findings,
                         ojb_recipe_can_build(session->recipe) ||
                             json_is_true(json_object_get(session->request, "manual")));

    ojb_search_set_costs(search, &costs);
    ojb_evidence_feed(records, &end, search);
    return search;
}
