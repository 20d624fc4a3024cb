#include "simulate.h"

#include "internal.h"

/* The effort of an estimate, in plans. */
#define USUAL_PLANS 800
#define MAX_PLANS 3000
#define MIN_HUNTS 8
#define MAX_HUNTS 40

typedef struct {
    OjbPoint point;
    unsigned runners; /* 0 for a build */
    OjbTally tally;
    double end;
} Job;

typedef struct {
    OjbSearch *search;
    const OjbWorld *world;
    GArray *jobs;
    unsigned running;
    unsigned building;
    OjbEffort effort;
} Farm;

static double rate_at(const OjbWorld *world, const OjbPoint *point)
{
    if (world->rate)
        return world->rate(world, point);
    return point->at[world->culprit.chain] >= world->culprit.position ? world->bad_rate
                                                                      : world->good_rate;
}

static double passes_before_failure(GRand *random, double rate)
{
    if (rate <= 0 || rate >= 1)
        return rate <= 0 ? INFINITY : 0;
    return floor(log(1 - g_rand_double(random)) / log1p(-rate));
}

/* Runs in waves, as wide as there are runners, until a wave brings a failure. */
static void start_runs(Farm *farm, const OjbAction *action, unsigned vacant)
{
    const OjbWorld *world = farm->world;
    const bool hasty = world->haste > 1 && farm->search->layout->problem.fixed_runs == 0 &&
                       (action->runs > 1 || farm->search->belief.rate < 0.25);
    const unsigned runs = action->runs * (hasty ? world->haste : 1);
    const unsigned width = MIN(runs, vacant);
    const double rate = rate_at(world, &action->point);
    double failure = passes_before_failure(world->random, rate);
    /* With fixed runs the verdict may be settled sooner, so the search is asked after each wave. */
    const unsigned most =
        farm->search->layout->problem.fixed_runs > 0 ? 1 + runs / width / 8 : runs / width;
    const unsigned waves = (unsigned)MIN(floor(failure / width) + 1, most);
    Job job = {action->point,
               width,
               {waves * width},
               farm->effort.seconds + waves * farm->search->costs.run};

    while (failure < waves * width) {
        job.tally.passes--;
        job.tally.failures++;
        failure += 1 + passes_before_failure(world->random, rate);
    }
    ojb_search_add_pending(farm->search, &job.point, (int)width);
    farm->running += width;
    farm->effort.runs += waves * width;
    g_array_append_val(farm->jobs, job);
}

static void start_build(Farm *farm, const OjbAction *action)
{
    const Job job = {action->point, .end = farm->effort.seconds + farm->search->costs.build};

    ojb_search_set_build(farm->search, &job.point, OJB_BUILD_STARTED);
    farm->building++;
    farm->effort.builds++;
    g_array_append_val(farm->jobs, job);
}

static void start_jobs(Farm *farm)
{
    const OjbCosts *costs = &farm->search->costs;
    const bool shared = costs->builders == costs->runners;

    for (;;) {
        const unsigned vacant = costs->runners - farm->running - (shared ? farm->building : 0);
        const bool can_build = shared ? vacant > 0 : farm->building < costs->builders;

        if (vacant == 0 && !can_build)
            return;
        const OjbAction action = ojb_search_next(farm->search, vacant > 0, can_build);
        farm->effort.plans++;
        if (action.kind == OJB_ACTION_RUN && vacant > 0)
            start_runs(farm, &action, vacant);
        else if (action.kind == OJB_ACTION_BUILD)
            start_build(farm, &action);
        else
            return;
    }
}

static void finish(Farm *farm, const Job *job)
{
    const OjbWorld *world = farm->world;

    if (job->runners > 0) {
        ojb_search_add_pending(farm->search, &job->point, -(int)job->runners);
        ojb_search_add(farm->search, &job->point, NULL, job->tally);
        farm->running -= job->runners;
        return;
    }
    const bool built = !world->builds || world->builds(world, &job->point);
    ojb_search_set_build(farm->search, &job->point, built ? OJB_BUILD_READY : OJB_BUILD_BROKEN);
    farm->building--;
}

static void finish_earliest(Farm *farm)
{
    double now = INFINITY;

    for (unsigned i = 0; i < farm->jobs->len; i++)
        now = MIN(now, g_array_index(farm->jobs, Job, i).end);
    farm->effort.seconds = now;
    for (unsigned i = farm->jobs->len; i-- > 0;) {
        if (g_array_index(farm->jobs, Job, i).end <= now) {
            finish(farm, &g_array_index(farm->jobs, Job, i));
            g_array_remove_index_fast(farm->jobs, i);
        }
    }
}

OjbEffort ojb_simulate(OjbSearch *search, const OjbWorld *world, unsigned max_plans)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    Farm farm = {search, world, jobs};

    while (farm.effort.plans < max_plans) {
        start_jobs(&farm);
        /* At the end, runs that have started still count, and builds are dropped. */
        if (jobs->len == 0 ||
            (farm.running == 0 && ojb_search_status(search) != OJB_STATUS_RUNNING))
            break;
        finish_earliest(&farm);
    }
    return farm.effort;
}

/* The suspect at that quantile of the belief. */
static OjbSuspect suspect_at(OjbSearch *search, double share)
{
    const OjbBelief *belief = ojb_belief(search);
    unsigned s = 0;

    for (; s + 1 < belief->cells->len && share >= ojb_cell_at(belief, s)->mass; s++)
        share -= ojb_cell_at(belief, s)->mass;
    const OjbCell *cell = ojb_cell_at(belief, s);
    OjbPoint point = {0};
    point.at[cell->chain] = cell->first;
    while (point.at[cell->chain] < cell->last &&
           cell->mass * ojb_cell_share(search->layout, cell, &point) < share)
        point.at[cell->chain]++;
    return (OjbSuspect){cell->chain, point.at[cell->chain]};
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static OjbEffort rehearse(OjbSearch *search, const OjbWorld *world)
{
    g_autoptr(OjbSearch) copy = ojb_search_copy(search);

    g_ptr_array_set_size(copy->hosts, 0);
    copy->reproduce_runs = 0;
    return ojb_simulate(copy, world, MAX_PLANS / 2);
}

/* How many usual plans one plan of this search is worth in time. */
static unsigned plan_weight(const OjbSearch *search)
{
    const unsigned chains = search->layout->problem.n_chains;
    const bool off_timeline = ojb_search_has_dead(search) || !search->layout->all_build;

    return 1 + search->marks->len / 100 + (off_timeline && chains > 1 ? 2 * chains : chains / 4);
}

OjbEstimate ojb_search_estimate(OjbSearch *search, double rate)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    OjbWorld world = {.bad_rate = CLAMP(rate, 1e-5, 1), .haste = 3, .random = random};
    double seconds[MAX_HUNTS];
    OjbEstimate sum = {0};
    const unsigned weight = plan_weight(search);
    unsigned plans = 0;
    unsigned hunts = 0;

    world.good_rate = search->layout->problem.noisy ? world.bad_rate / 50 : 0;
    for (; hunts < MAX_HUNTS && plans < (hunts < MIN_HUNTS ? MAX_PLANS : USUAL_PLANS); hunts++) {
        /* Steps of the golden ratio cover the suspects evenly, wherever the effort runs out. */
        world.culprit = suspect_at(search, fmod(0.5 + hunts * 0.6180339887, 1));
        const OjbEffort effort = rehearse(search, &world);

        plans += effort.plans * weight;
        sum.builds += effort.builds;
        sum.runs += effort.runs;
        sum.seconds += seconds[hunts] = effort.seconds;
    }
    qsort(seconds, hunts, sizeof *seconds, by_size);
    const double mean = sum.seconds / hunts;
    return (OjbEstimate){sum.builds / hunts, sum.runs / hunts, mean,
                         MAX(seconds[hunts * 9 / 10], mean)};
}
