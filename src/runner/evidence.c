#include "ojbisect/runner/evidence.h"

#include "ojbisect/exec/executor.h"

/* These guesses apply until something has been measured. Only their ratio steers the search. */
#define GUESSED_BUILD_SECONDS 1800
#define GUESSED_RUN_SECONDS 60

void ojb_evidence_each(const OjbRecords *records, OjbEvidenceFunc func, void *data)
{
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);
        const OjbPoint point = ojb_point_parse(run->point);

        if (run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL)
            func(&point, ojb_tally_of(run->outcome), data);
    }
    for (unsigned i = 0; i < records->entries->len; i++) {
        const OjbManualResult *entry = &g_array_index(records->entries, OjbManualResult, i);
        const OjbPoint point = ojb_point_parse(entry->point);

        if (entry->kind == OJB_ENTRY_RUNS)
            func(&point, entry->tally, data);
    }
}

typedef struct {
    const OjbPoint *point;
    OjbTally tally;
} Count;

static void count_at(const OjbPoint *point, OjbTally tally, void *data)
{
    Count *count = data;

    if (ojb_point_equal(point, count->point))
        ojb_tally_add(&count->tally, tally);
}

OjbTally ojb_evidence_at(const OjbRecords *records, const OjbPoint *point)
{
    Count count = {.point = point};

    ojb_evidence_each(records, count_at, &count);
    return count.tally;
}

bool ojb_recipe_can_build(const OjbRecipe *recipe)
{
    return recipe->build.run[0] || !ojb_executor_for(&recipe->build_executor)->takes_files;
}

unsigned ojb_recipe_jobs(const OjbRecipe *recipe)
{
    return recipe->test.jobs ? recipe->test.jobs : MAX(recipe->test_executor.jobs, 1);
}

static double first_known(double given, double measured, double guessed)
{
    if (given > 0)
        return given;
    return measured > 0 ? measured : guessed;
}

OjbCosts ojb_evidence_costs(const OjbRecipe *recipe, const OjbTotals *totals)
{
    const bool one_at_a_time =
        recipe->test.exclusive && ojb_executor_for(&recipe->test_executor)->is_here;

    return (OjbCosts){
        .build = first_known(recipe->build.cost, totals->build_seconds, GUESSED_BUILD_SECONDS),
        .run = first_known(recipe->test.cost, totals->run_seconds, GUESSED_RUN_SECONDS),
        .runners = one_at_a_time ? 1 : ojb_recipe_jobs(recipe),
        /* A build takes all the cores of its machine. */
        .builders = ojb_executor_for(&recipe->build_executor)->is_here
                        ? 1
                        : MAX(recipe->build_executor.jobs, 1),
    };
}

OjbProblem ojb_evidence_problem(const OjbRecipe *recipe)
{
    return (OjbProblem){.confidence = recipe->search.confidence,
                        .rate_hint = recipe->search.rate,
                        .reproduce_runs = recipe->search.reproduce_runs,
                        .noisy = recipe->test.metric != NULL};
}
