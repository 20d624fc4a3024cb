#include "rivals.h"

#include "simulate.h"

#include <math.h>

#define SEED 20240416
#define CONFIDENCE 0.99
/* As in a real hunt. */
#define GOOD_END_PRIOR 0.03

static Result mean_of(Result sum, unsigned hunts)
{
    return (Result){sum.right / hunts, sum.builds / hunts, sum.runs / hunts, sum.minutes / hunts};
}

/* Each hunt has dice of its own, so that a change of policy leaves the culprits where they are. */
static GRand *dice_for(const Case *verdict, unsigned hunt, unsigned *culprit)
{
    const guint32 seed[] = {SEED, hunt, verdict->commits, (guint32)(verdict->bad_rate * 1e6)};
    GRand *random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));

    *culprit = g_rand_int_range(random, 1, (int)verdict->commits + 1);
    return random;
}

static double chance_of_fewer(unsigned failures, unsigned runs, double rate)
{
    double term = pow(1 - rate, runs);
    double sum = 0;

    for (unsigned k = 0; k < failures && rate < 1; k++) {
        sum += term;
        term *= (runs - k) * rate / ((k + 1) * (1 - rate));
    }
    return sum;
}

Repeats repeats_told(const Case *verdict)
{
    for (unsigned runs = 1;; runs++) {
        for (unsigned failures = 1; failures <= MIN(runs, 50); failures++) {
            const double on_bad = 1 - chance_of_fewer(failures, runs, verdict->bad_rate);
            const double on_good = chance_of_fewer(failures, runs, verdict->good_rate);

            if (pow((on_bad + on_good) / 2, log2(verdict->commits)) >= CONFIDENCE)
                return (Repeats){runs, failures};
        }
    }
}

static bool seems_bad(GRand *random, double rate, Repeats repeats, Result *sum)
{
    unsigned failures = 0;

    sum->builds++;
    for (unsigned left = repeats.runs;
         failures < repeats.failures && failures + left >= repeats.failures; left--) {
        failures += g_rand_double(random) < rate;
        sum->runs++;
    }
    return failures >= repeats.failures;
}

Result hunt_by_repeats(const Case *verdict, Repeats repeats, unsigned hunts)
{
    Result sum = {0};

    for (unsigned hunt = 0; hunt < hunts; hunt++) {
        unsigned culprit = 0;
        g_autoptr(GRand) random = dice_for(verdict, hunt, &culprit);
        unsigned good = 0;
        unsigned bad = verdict->commits;

        /* The bad end is tried as by the search, but taken for bad whatever comes of it. */
        seems_bad(random, verdict->bad_rate, (Repeats){repeats.runs, 1}, &sum);
        while (bad - good > 1) {
            const unsigned middle = (good + bad) / 2;
            const double rate = middle >= culprit ? verdict->bad_rate : verdict->good_rate;

            *(seems_bad(random, rate, repeats, &sum) ? &bad : &good) = middle;
        }
        sum.right += bad == culprit;
    }
    sum.minutes = sum.builds * verdict->build + sum.runs * verdict->run;
    return mean_of(sum, hunts);
}

Result hunt_by_search(const Case *verdict, unsigned workers, bool cost_blind, unsigned hunts)
{
    const OjbChain chain = {.length = verdict->commits, .needs_build = true};
    const OjbProblem problem = {&chain, 1, .base_prior = GOOD_END_PRIOR, .confidence = CONFIDENCE};
    const OjbCosts costs = {cost_blind ? 0 : verdict->build, verdict->run, workers, workers};
    Result sum = {0};

    for (unsigned hunt = 0; hunt < hunts; hunt++) {
        OjbWorld world = {.bad_rate = verdict->bad_rate, .good_rate = verdict->good_rate};
        g_autoptr(GRand) random = dice_for(verdict, hunt, &world.culprit.position);
        g_autoptr(OjbSearch) search = ojb_search_new(&problem);

        world.random = random;
        ojb_search_set_costs(search, &costs);
        const OjbEffort effort = ojb_simulate(search, &world, UINT_MAX);
        g_autoptr(GArray) suspects = ojb_search_suspects(search);

        sum.right += ojb_search_status(search) == OJB_STATUS_FOUND &&
                     g_array_index(suspects, OjbSuspect, 0).position == world.culprit.position;
        sum.builds += effort.builds;
        sum.runs += effort.runs;
        sum.minutes += effort.seconds + (cost_blind ? effort.builds * verdict->build : 0);
    }
    return mean_of(sum, hunts);
}
