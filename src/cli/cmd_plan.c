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

    for (unsigned i = 0; i < plan->suspects->len; i++)
        json_array_append_new(
            list, ojb_render_suspect_json(timeline, &g_array_index(plan->suspects, OjbSuspect, i)));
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
    json_object_set_new(document, "ends", ojb_json_strings((const char *const *)timeline->ends));
    ojb_print_json(document);
}

static void add_forecast(OjbDoc *doc, const OjbForecast *forecast, double budget)
{
    const OjbEstimate *estimate = &forecast->estimate;

    ojb_doc_table_row(doc);
    ojb_doc_put(doc, OJB_SPAN_TEXT,
                forecast->rate < 0.1 ? ojb_doc_format(doc, "1 in %.0f", 1 / forecast->rate)
                                     : ojb_doc_format(doc, "%.0f%%", 100 * forecast->rate));
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%.1f", estimate->builds));
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%.0f", estimate->runs));
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%.1f", estimate->seconds / HOUR));
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_keep(doc, ojb_duration_format(estimate->seconds_high)));
    if (budget > 0 && estimate->seconds > budget)
        ojb_doc_text(doc, ", over the budget");
}

static void print_text(const OjbTimeline *timeline, const OjbPlan *plan, double budget)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(SUSPECTS_SHOWN);
    g_autofree char *build = ojb_duration_format(plan->costs.build);
    g_autofree char *run = ojb_duration_format(plan->costs.run);

    ojb_doc_heading(doc, ojb_doc_count(doc, plan->suspects->len, "suspect"));
    ojb_render_suspects(doc, timeline, plan->suspects, plan->suspects->len);
    ojb_doc_heading(doc, "Expected until the commit is found");
    ojb_doc_table(doc, "Failure rate|Builds|Runs|Hours|9 in 10 end within");
    for (unsigned i = 0; i < plan->forecasts->len; i++)
        add_forecast(doc, &g_array_index(plan->forecasts, OjbForecast, i), budget);
    ojb_doc_row(doc, OJB_BLOCK_LINES);
    ojb_doc_text(doc, "A build takes %s%s, and a run %s%s, %u at a time.", build,
                 plan->build_guessed ? " (a guess: set build.cost)" : "", run,
                 plan->run_guessed ? " (a guess: set test.cost)" : "", plan->costs.runners);
    ojb_doc_row(doc, OJB_BLOCK_LINES);
    ojb_doc_text(doc, "Cached builds in the range: %u", plan->at_hand);
    ojb_print_doc(doc);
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
    if (cli->json)
        print_json(timeline, &plan);
    else
        print_text(timeline, &plan, request.recipe->search.budget);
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
