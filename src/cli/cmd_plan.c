#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
#include "ojbisect/cli/output.h"
#include "ojbisect/cli/sessions.h"
#include "ojbisect/hunt/plan.h"
#include "ojbisect/render/render.h"

#define SUSPECTS_SHOWN 30
#define HOUR 3600.0

static json_t *suspects_json(const OjbTimeline *timeline, const OjbPlan *plan)
{
    json_t *list = json_array();

    for (unsigned i = 0; i < plan->suspects->len; i++) {
        const OjbSuspect *suspect = &g_array_index(plan->suspects, OjbSuspect, i);
        const OjbCommitChain *chain = &timeline->chains[suspect->chain];
        json_t *object = ojb_render_step(chain, &chain->steps[suspect->position - 1]);

        json_object_set_new(object, "probability", json_real(suspect->probability));
        json_array_append_new(list, object);
    }
    return list;
}

static void print_json(const OjbTimeline *timeline, const OjbPlan *plan)
{
    json_t *estimates = json_array();

    for (unsigned i = 0; i < plan->forecasts->len; i++) {
        const OjbForecast *forecast = &g_array_index(plan->forecasts, OjbForecast, i);
        const OjbEstimate *estimate = &forecast->estimate;

        json_array_append_new(estimates,
                              json_pack("{sf sf sf sf sf}", "rate", forecast->rate, "builds",
                                        estimate->builds, "runs", estimate->runs, "hours",
                                        estimate->seconds / HOUR, "hours_high",
                                        estimate->seconds_high / HOUR));
    }
    g_autoptr(json_t) document =
        json_pack("{si so sf so so si s{sf sb sf sb si} so}", "format", 1, "suspects",
                  suspects_json(timeline, plan), "good_end_probability", plan->base_probability,
                  "bad_end", ojb_candidate_to_json(timeline->end), "held_by_date",
                  ojb_json_strings((const char *const *)timeline->dated), "cached",
                  (int)plan->at_hand, "costs", "build_seconds", plan->costs.build, "build_guessed",
                  plan->build_guessed, "run_seconds", plan->costs.run, "run_guessed",
                  plan->run_guessed, "jobs", (int)plan->costs.runners, "estimates", estimates);
    ojb_print_json(document);
}

static void print_suspects(const OjbTimeline *timeline, const OjbPlan *plan)
{
    const unsigned count = plan->suspects->len;
    int width = 0;

    for (unsigned i = 0; i < timeline->n_chains; i++)
        width = MAX(width, (int)strlen(timeline->chains[i].component));
    ojb_print("%u suspect%s, with the prior of each:\n", count, ojb_text_plural(count));
    for (unsigned i = 0; i < MIN(count, SUSPECTS_SHOWN); i++) {
        const OjbSuspect *suspect = &g_array_index(plan->suspects, OjbSuspect, i);
        const OjbCommitChain *chain = &timeline->chains[suspect->chain];
        const OjbStep *step = &chain->steps[suspect->position - 1];
        g_autofree char *prior = ojb_percent_format(suspect->probability);

        ojb_print("  %6s  %-*s  %.10s  %s\n", prior, width, chain->component, step->commit,
                  step->subject);
    }
    if (count > SUSPECTS_SHOWN)
        ojb_print("  and %u more, which --json lists\n", count - SUSPECTS_SHOWN);
}

static void print_forecasts(const OjbPlan *plan, double budget)
{
    g_autofree char *build = ojb_duration_format(plan->costs.build);
    g_autofree char *run = ojb_duration_format(plan->costs.run);

    ojb_print("\nCached builds in the range: %u\n", plan->at_hand);
    ojb_print("A build takes %s%s, and a run %s%s, %u at a time.\n", build,
              plan->build_guessed ? " (a guess: set build.cost)" : "", run,
              plan->run_guessed ? " (a guess: set test.cost)" : "", plan->costs.runners);
    ojb_print("\nExpected until the commit is found:\n  %-13s %7s %7s %7s  %s\n", "failure rate",
              "builds", "runs", "hours", "9 in 10 within");
    for (unsigned i = 0; i < plan->forecasts->len; i++) {
        const OjbForecast *forecast = &g_array_index(plan->forecasts, OjbForecast, i);
        const OjbEstimate *estimate = &forecast->estimate;
        g_autofree char *rate = forecast->rate < 0.1
                                    ? g_strdup_printf("1 in %.0f", 1 / forecast->rate)
                                    : g_strdup_printf("%.0f%%", 100 * forecast->rate);
        g_autofree char *high = ojb_duration_format(estimate->seconds_high);

        ojb_print("  %-13s %7.1f %7.0f %7.1f  %s%s\n", rate, estimate->builds, estimate->runs,
                  estimate->seconds / HOUR, high,
                  budget > 0 && estimate->seconds > budget ? ", over the budget" : "");
    }
}

static bool make_plan(OjbCli *cli, GError **error)
{
    g_auto(OjbRequest) request = {0};
    g_auto(OjbPlan) plan = {0};

    if (!ojb_cli_request(cli, &request, error))
        return false;
    g_autoptr(OjbStore) store = ojb_cli_store(cli, OJB_STORE_CREATE, error);
    g_autoptr(OjbTimeline) timeline = store ? ojb_cli_timeline(cli, &request, error) : NULL;
    if (!timeline || !ojb_plan_make(store, request.recipe, timeline, &plan, error))
        return false;
    if (cli->json) {
        print_json(timeline, &plan);
    } else {
        print_suspects(timeline, &plan);
        print_forecasts(&plan, request.recipe->search.budget);
    }
    return true;
}

const OjbCommand ojb_command_plan = {
    .name = "plan",
    .usage = "--COMPONENT GOOD..BAD ... | --report FILE|URL|-",
    .summary = "list the suspects and estimate a hunt's builds, runs and hours; builds nothing",
    .examples = "ojbisect plan --openj9 b05b2c1..bfaeffa --omr acd6f7e..1bcf969\n"
                "ojbisect plan --report issue.md --rate 1/150 --jobs 8\n",
    .options = {ojb_hunt_options, ojb_test_options},
    .takes_ranges = true,
    .run = make_plan,
};
