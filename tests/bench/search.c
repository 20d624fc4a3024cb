/*
 * Usage: bench-search cases|sweep|workers|planning [HUNTS]
 * Prints a table, and fails if the search misses a figure that it is held to.
 */

#include "rivals.h"
#include "simulate.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define HUNTS 2000
/* 99%, less what 2,000 hunts leave to chance. */
#define LEAST_RIGHT 0.987
/* The cost-blind search tests many more points, which makes it slow to simulate. */
#define BLIND_SHARE 10

static const struct {
    Case verdict;
    double most_minutes;
} cases[] = {
    {{"steady", 16, 1, 0, 20, 0.1}, 109},     {{"slow build", 64, 0.3, 0, 40, 0.1}, 315},
    {{"flaky", 64, 0.3, 0, 20, 5}, 611},      {{"noisy", 64, 0.3, 0.03, 20, 5}, 1370},
    {{"rare", 64, 1.0 / 60, 0, 20, 5}, 8895}, {{"very rare", 64, 1.0 / 150, 0, 20, 0.5}, 2332},
};

static bool print_row(const Case *verdict, double most_minutes, unsigned hunts)
{
    const Repeats repeats = repeats_told(verdict);
    const Result ten = hunt_by_repeats(verdict, (Repeats){10, 1}, hunts);
    const Result told = hunt_by_repeats(verdict, repeats, hunts);
    const Result blind = hunt_by_search(verdict, 1, true, MAX(hunts / BLIND_SHARE, 1));
    const Result ours = hunt_by_search(verdict, 1, false, hunts);
    const bool met = ours.right >= LEAST_RIGHT && ours.minutes <= most_minutes;

    printf("| %s | %u | %.0f%% | %.0f (%u, %u) | %.0f (%.0f) | %.0f (%.1f) | %.1f%% | %.2f |%s\n",
           verdict->name, verdict->commits, 100 * ten.right, told.minutes, repeats.runs,
           repeats.failures, blind.minutes, blind.builds, ours.minutes, ours.builds,
           100 * ours.right, ours.minutes / told.minutes, met ? "" : " MISSED");
    fflush(stdout);
    return met;
}

static void print_head(const char *first)
{
    printf("| %s | Commits | Ten repeats: right | Told repeats (N, k) | Cost-blind (builds) | "
           "ojbisect (builds) | Right | To told |\n|---|--:|--:|--:|--:|--:|--:|--:|\n",
           first);
}

static bool compare_cases(unsigned hunts)
{
    bool met = true;

    print_head("Case");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        met &= print_row(&cases[i].verdict, cases[i].most_minutes, hunts);
    return met;
}

static bool sweep(unsigned hunts)
{
    static const Case rates[] = {
        {"1", .bad_rate = 1},         {"4/5", .bad_rate = 0.8},   {"1/2", .bad_rate = 0.5},
        {"1/5", .bad_rate = 0.2},     {"1/20", .bad_rate = 0.05}, {"1/100", .bad_rate = 0.01},
        {"1/500", .bad_rate = 0.002},
    };
    bool met = true;

    print_head("Failure rate");
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        for (unsigned commits = 8; commits <= 512; commits *= 8) {
            const Case verdict = {rates[i].name, commits, rates[i].bad_rate, 0, 20, 5};

            met &= print_row(&verdict, G_MAXDOUBLE, hunts);
        }
    }
    return met;
}

static bool compare_workers(unsigned hunts)
{
    static const struct {
        unsigned workers;
        double least_gain;
    } farms[] = {{1, 1}, {8, 6}, {64, 20}};
    double alone = 0;
    bool all_met = true;

    printf("| Workers | Minutes | Times sooner | Builds | Runs | Right "
           "|\n|--:|--:|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(farms); i++) {
        const Result result = hunt_by_search(&cases[4].verdict, farms[i].workers, false, hunts);

        alone = i == 0 ? result.minutes : alone;
        const double gain = alone / result.minutes;
        const bool met = result.right >= LEAST_RIGHT && gain >= farms[i].least_gain;
        printf("| %u | %.0f | %.1f | %.1f | %.0f | %.1f%% |%s\n", farms[i].workers, result.minutes,
               gain, result.builds, result.runs, 100 * result.right, met ? "" : " MISSED");
        all_met &= met;
    }
    return all_met;
}

static double milliseconds_since(clock_t start)
{
    return 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

/* Two chains of unequal priors that take turns, and a failure in one run of twenty. */
static void time_planning(unsigned commits, unsigned hunts)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(commits);
    g_autofree double *weights = g_new(double, commits);
    g_autofree unsigned *order = g_new(unsigned, commits);
    const OjbChain chains[] = {{weights, commits / 2, true},
                               {weights + commits / 2, commits / 2, true}};
    const OjbProblem problem = {chains, 2, order, .base_prior = 0.03, .confidence = 0.99};
    double setup = 0;
    double estimate = 0;
    double planning = 0;
    unsigned plans = 0;

    for (unsigned i = 0; i < commits; i++) {
        weights[i] = g_rand_int_range(random, 0, 4) ? 1 : 0.2;
        order[i] = i % 2;
    }
    for (unsigned hunt = 0; hunt < hunts; hunt++) {
        const OjbSuspect culprit = {hunt % 2, 1 + g_rand_int_range(random, 0, (int)commits / 2)};
        clock_t start = clock();
        g_autoptr(OjbSearch) search = ojb_search_new(&problem);

        setup += milliseconds_since(start);
        ojb_search_set_costs(search, &(OjbCosts){1200, 300, 1, 1});
        start = clock();
        ojb_search_estimate(search, 0.05);
        estimate += milliseconds_since(start);
        start = clock();
        plans += ojb_simulate(search, &(OjbWorld){culprit, 0.05, .random = random}, UINT_MAX).plans;
        planning += milliseconds_since(start);
    }
    printf("| %u | %.3f | %.3f | %.0f |\n", commits, setup / hunts, planning / plans,
           estimate / hunts);
}

static bool time_plans(unsigned hunts)
{
    static const unsigned sizes[] = {20, 1000, 10000, 50000};

    printf(
        "| Suspects | Setting up (ms) | One plan (ms) | One estimate (ms) |\n|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        time_planning(sizes[i], MAX(hunts / 200, 1));
    return true;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(unsigned hunts);
    } parts[] = {{"cases", compare_cases},
                 {"sweep", sweep},
                 {"workers", compare_workers},
                 {"planning", time_plans}};
    guint64 hunts = HUNTS;
    const bool valid =
        argc == 2 ||
        (argc == 3 && g_ascii_string_to_unsigned(argv[2], 10, 1, 1000000, &hunts, NULL));

    for (size_t i = 0; valid && i < G_N_ELEMENTS(parts); i++) {
        if (strcmp(argv[1], parts[i].name) == 0)
            return parts[i].run((unsigned)hunts) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    fprintf(stderr, "usage: %s cases|sweep|workers|planning [HUNTS]\n", argv[0]);
    return 2;
}
