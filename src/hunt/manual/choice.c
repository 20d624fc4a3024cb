/* Which candidates a person should test, and on how many machines. */

#include "choice.h"

#include "../belief.h"

#include <math.h>

#define GRINDER_SECONDS (2 * 3600.0) /* what one machine should take */
#define TRIES_PER_CANDIDATE 4

void ojb_task_clear(OjbManualStep *task)
{
    g_clear_pointer(&task->candidate, ojb_candidate_free);
    g_clear_pointer(&task->urls, g_free);
    g_clear_pointer(&task->workspace, g_free);
    g_clear_pointer(&task->product, g_free);
}

static bool is_offered(const GArray *steps, const OjbPoint *point)
{
    for (unsigned i = 0; i < steps->len; i++) {
        if (ojb_point_equal(&g_array_index(steps, OjbManualStep, i).point, point))
            return true;
    }
    return false;
}

/* What a farm would start beside the work that is under way: a build, or else runs. */
static OjbAction next_beside(OjbSearch *belief)
{
    const OjbAction build = ojb_search_next(belief, false, true);

    return build.kind == OJB_ACTION_BUILD ? build : ojb_search_next(belief, true, false);
}

static void add_advised(const OjbHunt *hunt, OjbSearch *belief, OjbCosts costs, unsigned count,
                        GArray *steps)
{
    OjbAction action = ojb_search_advise(belief);
    const unsigned runs = action.runs;

    costs.runners = costs.builders = count;
    ojb_search_set_costs(belief, &costs);
    for (unsigned tries = 0; tries < TRIES_PER_CANDIDATE * count; tries++) {
        if (action.kind != OJB_ACTION_RUN && action.kind != OJB_ACTION_BUILD)
            return;
        if (!is_offered(steps, &action.point)) {
            const OjbManualStep step = {ojb_timeline_candidate(hunt->timeline, &action.point),
                                        action.point, runs};

            g_array_append_val(steps, step);
        }
        if (steps->len == count)
            return;
        if (action.kind == OJB_ACTION_BUILD)
            ojb_search_set_build(belief, &action.point, OJB_BUILD_STARTED);
        else
            ojb_search_add_pending(belief, &action.point, (int)runs);
        action = next_beside(belief);
    }
}

static unsigned machines_for(unsigned runs, double run_seconds)
{
    const double wanted = ceil(runs * run_seconds / GRINDER_SECONDS);

    return (unsigned)CLAMP(wanted, 1, MIN(runs, OJB_GRINDER_MACHINES));
}

GArray *ojb_manual_choose(const OjbHunt *hunt, unsigned count, GError **error)
{
    const OjbSession *session = hunt->session;
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(hunt, error);
    OjbTotals totals;

    if (!belief || !ojb_records_totals(session, &totals, error))
        return NULL;
    const OjbCosts costs = ojb_evidence_costs(session->recipe, &totals);
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(OjbManualStep));
    g_array_set_clear_func(steps, (GDestroyNotify)ojb_task_clear);
    ojb_hunt_follow_belief(hunt, belief, session->result);
    if (!ojb_result_has_ended(session->result))
        add_advised(hunt, belief, costs, count, steps);

    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    for (unsigned i = 0; i < steps->len; i++) {
        OjbManualStep *step = &g_array_index(steps, OjbManualStep, i);
        const OjbProduct *product =
            ojb_available_builds_at(available, hunt->timeline, &step->point);

        step->machines = machines_for(step->runs, costs.run);
        step->urls = product && product->url ? ojb_product_urls(product) : NULL;
    }
    return steps;
}
