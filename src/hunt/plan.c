#include "ojbisect/hunt/plan.h"

#include "checks.h"

#include "ojbisect/base/units.h"

#define SESSIONS_RECALLED 20
/* For the warning about the budget, while no rate is known. */
#define HOPEFUL_RATE 0.5

/* The times that the latest sessions with the same commands measured. */
static bool recall_times(OjbStore *store, const OjbRecipe *recipe, OjbTotals *times, GError **error)
{
    g_autoptr(GArray) ids = ojb_session_ids(store, error);

    *times = (OjbTotals){0};
    for (unsigned i = 0; ids && i < MIN(ids->len, SESSIONS_RECALLED); i++) {
        g_autoptr(OjbSession) session =
            ojb_session_open(store, g_array_index(ids, unsigned, ids->len - 1 - i), error);
        OjbTotals totals;

        if (!session || !ojb_records_totals(session, &totals, error))
            return false;
        const OjbRecipe *theirs = session->recipe;
        if (times->build_seconds == 0 && g_strv_equal((const char *const *)theirs->build.run,
                                                      (const char *const *)recipe->build.run))
            times->build_seconds = totals.build_seconds;
        if (times->run_seconds == 0 && g_strcmp0(theirs->test.run, recipe->test.run) == 0 &&
            g_strcmp0(theirs->test.target, recipe->test.target) == 0)
            times->run_seconds = totals.run_seconds;
    }
    return ids != NULL;
}

static bool find_costs(OjbStore *store, const OjbRecipe *recipe, OjbPlan *plan, GError **error)
{
    OjbTotals times;

    if (!recall_times(store, recipe, &times, error))
        return false;
    plan->costs = ojb_evidence_costs(recipe, &times);
    plan->build_guessed = recipe->build.cost == 0 && times.build_seconds == 0;
    plan->run_guessed = recipe->test.cost == 0 && times.run_seconds == 0;
    return true;
}

void ojb_plan_clear(OjbPlan *plan)
{
    g_clear_pointer(&plan->suspects, g_array_unref);
    g_clear_pointer(&plan->forecasts, g_array_unref);
}

bool ojb_plan_make(OjbStore *store, const OjbRecipe *recipe, const OjbTimeline *timeline,
                   OjbPlan *plan, GError **error)
{
    static const double usual_rates[] = {1, 0.3, 1.0 / 30, 1.0 / 150};
    const bool told = recipe->search.rate > 0;
    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(recipe, ojb_store_folder(store));

    if (!find_costs(store, recipe, plan, error))
        return false;
    for (unsigned i = 0; i < available->products->len; i++)
        plan->at_hand += ojb_available_builds_place(available, available->products->pdata[i],
                                                    timeline, &(OjbPoint){0});

    /* People plan before they have written a build command. */
    const OjbProblem problem =
        ojb_belief_first_problem(recipe, false, ojb_recipe_can_build(recipe) || plan->at_hand == 0);
    g_autoptr(OjbSearch) search = ojb_belief_prior(available, timeline, NULL, &problem);
    ojb_search_set_costs(search, &plan->costs);
    plan->suspects = ojb_search_suspects(search);
    plan->base_probability = ojb_search_base_probability(search);
    plan->forecasts = g_array_new(FALSE, FALSE, sizeof(OjbForecast));
    for (size_t i = 0; i < (told ? 1 : G_N_ELEMENTS(usual_rates)); i++) {
        const double rate = told ? recipe->search.rate : usual_rates[i];
        const OjbForecast forecast = {rate, ojb_search_estimate(search, rate)};

        g_array_append_val(plan->forecasts, forecast);
    }
    return true;
}

bool ojb_plan_check_budget(OjbHunter *hunter, const OjbQuestion *question, GError **error)
{
    const OjbSession *session = hunter->session;
    const OjbRecipe *recipe = hunter->recipe;
    OjbPlan plan = {0};
    OjbSample sample = {0};

    if (recipe->search.budget == 0)
        return true;
    if (!find_costs(session->store, recipe, &plan, error))
        return false;
    /* The hunt starts with this build and this run anyway, and they show what both cost. */
    if ((plan.build_guessed || plan.run_guessed) &&
        (!ojb_runner_sample(hunter->runner, question, &(OjbSampling){*question->required, 1},
                            &sample, error) ||
         !find_costs(session->store, recipe, &plan, error)))
        return false;
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(hunter->hunt, error);
    if (!belief)
        return false;

    const double rate = recipe->search.rate > 0 ? recipe->search.rate : HOPEFUL_RATE;
    const double left = recipe->search.budget - (session->spent - session->budget_from);
    if (plan.build_guessed)
        plan.costs.build = plan.costs.run;
    ojb_search_set_costs(belief, &plan.costs);
    const double needed = plan.run_guessed ? 0 : ojb_search_estimate(belief, rate).seconds;
    if (needed > left) {
        g_autofree char *budget = ojb_duration_format(recipe->search.budget);
        g_autofree char *expected = ojb_duration_format(needed);
        g_autofree char *share = ojb_percent_format(rate);

        ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_WARNING,
                          "the budget of %s is unlikely to be enough: if %s of runs fail, finding "
                          "the commit takes about %s",
                          budget, share, expected);
    }
    return true;
}
