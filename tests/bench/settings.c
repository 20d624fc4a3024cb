/*
 * Usage: bench-settings [HUNTS]
 * Hunts a failure of 1 in 100 over 16 commits, with settings of which one may multiply its rate.
 * Prints a table, and fails if a figure is missed.
 */

#include "worlds.h"

#include "ojbisect/search/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HUNTS 1000
#define RATE 0.01
#define COMMITS 16
#define RUN_MINUTES 5
#define MOST_RUNS 1000 /* search.reproduce_runs */
#define MOST_SETTINGS 12

static const struct {
    unsigned settings;
    double factor;
    double least_gain;
} cases[] = {
    {5, 1, 1 / 1.2},  {5, 3, 0},   {5, 10, 2.5}, {5, 30, 5},
    {12, 1, 1 / 1.2}, {12, 10, 0}, {12, 30, 0},
};

/* The steps of provoke/provoke.c and provoke/check.c, on dice. */
typedef struct {
    GRand *dice;
    unsigned runs;
    double factors[MOST_SETTINGS];
    unsigned count;
    double rate;      /* under the settings chosen so far */
    OjbTally tally;   /* the same */
    OjbTally first;   /* as reported */
    OjbTally without; /* as reported, and under the settings that lost the first round */
    bool chosen;
} Provoking;

static bool run(Provoking *state, double rate, OjbTally *tally)
{
    const bool fails = g_rand_double(state->dice) < rate;

    ojb_tally_add(tally, (OjbTally){!fails, fails});
    state->runs++;
    return fails;
}

/* Returns whether another round follows. */
static bool play_round(Provoking *state)
{
    const OjbArmGoal goal = state->chosen ? OJB_ARMS_FURTHER : OJB_ARMS_LIKELY;
    const unsigned limit = state->runs + MOST_RUNS;
    OjbArm arms[MOST_SETTINGS + 1] = {{state->tally}};
    OjbArmChoice choice;

    for (;;) {
        for (unsigned i = 0; i <= state->count; i++)
            arms[i].seconds = 60.0 * RUN_MINUTES * ojb_tally_runs(arms[i].tally);
        choice = ojb_arms_choose(arms, state->count + 1, goal);
        if (choice.settled || state->runs >= limit)
            break;
        const double rate = state->rate * (choice.next ? state->factors[choice.next - 1] : 1);
        for (unsigned left = choice.runs; left > 0 && !run(state, rate, &arms[choice.next].tally);)
            left--;
    }
    for (unsigned i = 0; !state->chosen && i <= state->count; i++) {
        if (i != choice.best)
            ojb_tally_add(&state->without, arms[i].tally);
    }
    if (choice.best == 0)
        return false;
    state->chosen = true;
    state->tally = arms[choice.best].tally;
    state->rate *= state->factors[choice.best - 1];
    state->factors[choice.best - 1] = state->factors[--state->count];
    return choice.sure && state->tally.failures < state->tally.passes;
}

static bool check_as_reported(Provoking *state)
{
    OjbTally culprit = {0};
    OjbTally bad_end = {0};
    OjbCheckStep step;

    while ((step = ojb_check_step(culprit, bad_end, state->without, MOST_RUNS)) <=
           OJB_CHECK_RUN_BAD_END)
        run(state, RATE, step == OJB_CHECK_RUN_CULPRIT ? &culprit : &bad_end);
    return step == OJB_CHECK_UPHELD;
}

static Score hunt_provoked(unsigned settings, double factor, bool reported, unsigned seed)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Provoking state = {dice, .count = settings, .rate = RATE};
    OjbCauses found;

    for (unsigned i = 0; i < settings; i++)
        state.factors[i] = i == seed % settings ? factor : 1;
    while (ojb_steadiness_is_open(state.first) || (!reported && state.first.failures == 0))
        run(&state, RATE, &state.first);
    state.tally = state.first;
    for (bool more = !ojb_failure_is_steady(state.first); more;)
        more = play_round(&state);

    Score score = hunt_in(&(World){"", COMMITS, state.rate, .start = state.tally}, seed, &found);
    /* A setting that is dropped by mistake costs a second hunt. */
    if (state.chosen && !check_as_reported(&state)) {
        const Score again =
            hunt_in(&(World){"", COMMITS, RATE, .start = state.first}, seed, &found);

        score.minutes += again.minutes;
        score.right = again.right;
    }
    score.minutes += RUN_MINUTES * state.runs;
    return score;
}

int main(int argc, char **argv)
{
    guint64 hunts = HUNTS;
    bool all_met = true;

    if (argc > 2 ||
        (argc == 2 && !g_ascii_string_to_unsigned(argv[1], 10, 1, 1000000, &hunts, NULL))) {
        fprintf(stderr, "usage: %s [HUNTS]\n", argv[0]);
        return 2;
    }
    const double plain = hunts_in(&(World){"", COMMITS, RATE}, (unsigned)hunts).minutes;
    printf(
        "Without settings: %.0f minutes.\n\n| Settings | The best one's factor | Minutes | Times "
        "cheaper | Right | Times cheaper from a report |\n|--:|--:|--:|--:|--:|--:|\n",
        plain);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double minutes[2] = {0};
        double right = 0;

        for (unsigned n = 0; n < 2 * hunts; n++) {
            const Score score = hunt_provoked(cases[i].settings, cases[i].factor, n % 2, n / 2);

            minutes[n % 2] += score.minutes / (double)hunts;
            right += score.right / 2 / (double)hunts;
        }
        const bool met =
            right >= 0.99 && plain / MAX(minutes[0], minutes[1]) >= cases[i].least_gain;
        printf("| %u | %g | %.0f | %.2f | %.1f%% | %.2f |%s\n", cases[i].settings, cases[i].factor,
               minutes[0], plain / minutes[0], 100 * right, plain / minutes[1],
               met ? "" : " MISSED");
        fflush(stdout);
        all_met &= met;
    }
    return all_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
