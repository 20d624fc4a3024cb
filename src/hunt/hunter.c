#include "hunter.h"

#include "ojbisect/exec/executor.h"

#define LEAST_CONFIDENCE 0.95

void ojb_hunter_end_stage(OjbHunter *hunter, OjbStage stage, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *note = g_strdup_vprintf(format, args);
    va_end(args);
    ojb_member_set_text(&hunter->culprit->notes[stage], note);
}

bool ojb_hunter_overrule(OjbHunter *hunter, OjbStatus status, const char *why, GError **error)
{
    ojb_result_overrule(hunter->result, status, why);
    return ojb_session_save(hunter->session, error);
}

bool ojb_hunter_can_test(const OjbHunter *hunter)
{
    const OjbRecipe *recipe = hunter->recipe;

    return recipe->test.run || !ojb_executor_for(&recipe->test_executor)->takes_files;
}

const char *ojb_hunter_obstacle(const OjbHunter *hunter, bool made_here)
{
    const OjbRecipe *recipe = hunter->recipe;
    const OjbExecutorRecipe *needs_commit =
        hunter->chain->needs_build ? &recipe->build_executor : &recipe->test_executor;

    if (!ojb_hunter_can_test(hunter))
        return "there is no test command";
    if (!ojb_recipe_can_build(recipe))
        return "there is no build command";
    if (made_here && !ojb_executor_for(needs_commit)->takes_files)
        return "it needs commits that exist only here, where Jenkins cannot fetch them";
    return NULL;
}

bool ojb_hunter_can_make(const OjbHunter *hunter)
{
    return hunter->by_hand ? !hunter->names_only : !ojb_hunter_obstacle(hunter, true);
}

char *ojb_hunter_name(const OjbHunter *hunter, OjbStage stage)
{
    g_autofree char *point = ojb_point_text(&hunter->failing);

    return g_strdup_printf("%s:%.10s@%s", ojb_stage_names[stage], hunter->step->commit, point);
}

OjbProblem ojb_hunter_problem(const OjbProblem *known, double base_prior)
{
    OjbProblem problem = *known;

    problem.base_prior = base_prior;
    problem.confidence = MAX(problem.confidence, LEAST_CONFIDENCE);
    return problem;
}

bool ojb_hunter_describe(void *data, const OjbPoint *point, OjbRunSpec *subject,
                         GError **error G_GNUC_UNUSED)
{
    const OjbHunter *hunter = data;

    subject->candidate = ojb_timeline_candidate(hunter->timeline, point);
    if (!ojb_belief_wants_own_build(hunter->result->origin, point))
        ojb_available_builds_assign(
            ojb_available_builds_at(hunter->available, hunter->timeline, point), subject);
    return true;
}

bool ojb_hunter_offer(const OjbHunter *hunter, const OjbQuestion *question, const OjbPoint *point,
                      OjbSearch *search, GError **error)
{
    g_auto(OjbRunSpec) subject = {0};
    g_autoptr(OjbProduct) product = NULL;

    if (!question->describe(question->data, point, &subject, error) ||
        !ojb_runner_product(hunter->runner, &subject, &product, error))
        return false;
    if (product)
        ojb_search_set_build(search, point, OJB_BUILD_READY);
    return true;
}

static bool a_run_has_worked(const OjbRecords *records)
{
    for (unsigned i = 0; i < records->runs->len; i++) {
        if (ojb_tally_runs(ojb_tally_of(g_array_index(records->runs, OjbRun, i).outcome)) > 0)
            return true;
    }
    return false;
}

bool ojb_hunter_rule_out_outage(OjbHunter *hunter, bool *out_of_budget, GError **error)
{
    const OjbPoint end = ojb_timeline_end(hunter->timeline);
    const OjbQuestion question = {"machine:bad end", ojb_hunter_describe, .data = hunter,
                                  .required = &end};
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, NULL, error);
    g_autoptr(GError) cause = NULL;
    OjbSample sample;

    if (!records)
        return false;
    if (a_run_has_worked(records))
        return ojb_runner_rule_out_outage(hunter->runner, out_of_budget, error);
    if (ojb_runner_sample(hunter->runner, &question, &(OjbSampling){end, 1}, &sample, &cause)) {
        *out_of_budget = sample.out_of_budget;
        return true;
    }
    if (ojb_records_forget_outage(hunter->session, error))
        g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}
