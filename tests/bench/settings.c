/*
 * Usage: bench-settings [HUNTS]
 * Hunts a failure of 1 in 100 over 16 commits, with settings of which one may multiply its rate.
 * Prints a table, and fails if a figure is missed.
 */

#include "worlds.h"

#include "ojbisect/search/setting_check.h"
#include "ojbisect/search/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HUNTS 1000
#define CONFIDENCE 0.99
#define RATE 0.01
#define COMMITS 16
#define RUN_MINUTES 5
#define MOST_RUNS 1000 /* search.reproduce_runs */
#define MOST_SETTINGS 12

typedef struct {
    unsigned settings;
    unsigned factor;
    double least_gain;
    bool published_only; /* No commit can be applied to the good end, as on Jenkins. */
} Case;

static const Case cases[] = {
    {5, 1, 1 / 1.2}, {5, 3, 0},   {5, 10, 2.5},          {5, 30, 5},       {12, 1, 1 / 1.2},
    {12, 10, 0},     {12, 30, 0}, {5, 1, 1 / 1.2, true}, {5, 10, 1, true}, {5, 30, 1, true},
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
    bool dear_check;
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
    const OjbArmGoal first = state->dear_check ? OJB_ARMS_DEAR : OJB_ARMS_LIKELY;
    const OjbArmGoal goal = state->chosen ? OJB_ARMS_FURTHER : first;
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

/* Without the culprit, a build fails at the rate `older`. */
static bool check_as_reported(Provoking *state, double rate, double older, double allowance)
{
    const OjbCheckPlan plan = {state->without, CONFIDENCE, MOST_RUNS, g_rand_int(state->dice)};
    g_autoptr(OjbTrial) trial = ojb_check_trial(&plan);
    OjbTally bad_end = {0};

    for (;;) {
        const OjbCheckStep step = ojb_check_step(&plan, trial, bad_end, allowance);
        const OjbSide side = step == OJB_CHECK_RUN_WITHOUT ? OJB_SIDE_WITHOUT : OJB_SIDE_WITH;
        OjbTally made = {0};

        if (ojb_check_has_ended(step))
            return ojb_check_upholds(step);
        run(state, side == OJB_SIDE_WITH ? rate : older, &made);
        if (step == OJB_CHECK_RUN_BAD_END)
            ojb_tally_add(&bad_end, made);
        else
            ojb_trial_add(trial, side, made);
    }
}

/* The share of the checks that uphold a woken bug, whose two builds fail alike as reported. */
static double share_misled(double rate, double allowance, unsigned checks)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    unsigned upheld = 0;

    for (unsigned i = 0; i < checks; i++) {
        Provoking state = {dice};

        while (state.without.failures == 0)
            run(&state, rate, &state.without);
        upheld += check_as_reported(&state, rate, rate, allowance);
    }
    return (double)upheld / checks;
}

static bool print_woken(unsigned checks)
{
    static const double rates[] = {0.2, 0.1, 0.05, 0.01};
    const double allowance = ojb_check_allowance(60 * RUN_MINUTES, 0);
    bool all_met = true;

    printf("\n| Rate as reported | Woken bug upheld by a whole trial | By a shortened one |\n"
           "|--:|--:|--:|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        const double whole = share_misled(rates[i], INFINITY, checks);
        const bool met = whole <= 1 - CONFIDENCE;

        printf("| %g | %.1f%% | %.1f%% |%s\n", rates[i], 100 * whole,
               100 * share_misled(rates[i], allowance, checks), met ? "" : " MISSED");
        all_met &= met;
    }
    return all_met;
}

static World world_of(const Case *row, double rate, OjbTally start)
{
    return (World){"", COMMITS, rate, .conflicts = row->published_only, .start = start};
}

static Score hunt_provoked(const Case *row, bool reported, unsigned seed)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Provoking state = {dice, .count = row->settings, .rate = RATE,
                       .dear_check = row->published_only};
    OjbCauses found;

    for (unsigned i = 0; i < row->settings; i++)
        state.factors[i] = i == seed % row->settings ? row->factor : 1;
    while (ojb_steadiness_is_open(state.first) || (!reported && state.first.failures == 0))
        run(&state, RATE, &state.first);
    state.tally = state.first;
    for (bool more = !ojb_failure_is_steady(state.first); more;)
        more = play_round(&state);

    const World provoked = world_of(row, state.rate, state.tally);
    Score score = hunt_in(&provoked, seed, &found);
    const OjbBasis basis = found.causes[0].basis;
    const bool alone = basis == OJB_BASIS_APPLIED || basis == OJB_BASIS_BOTH;
    const double allowance =
        alone ? ojb_check_allowance(60 * RUN_MINUTES, found.causes[0].good.passes) : INFINITY;
    /* A setting that is dropped by mistake costs a second hunt. */
    if (state.chosen && !check_as_reported(&state, RATE, 0, allowance)) {
        const World plain = world_of(row, RATE, state.first);
        const Score again = hunt_in(&plain, seed, &found);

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
    double plains[2];
    for (unsigned i = 0; i < 2; i++)
        plains[i] = hunts_in(&(World){"", COMMITS, RATE, .conflicts = i}, (unsigned)hunts).minutes;
    printf("Without settings: %.0f minutes, and %.0f with published commits only.\n\n| Settings | "
           "The best one's factor | Minutes | Times cheaper | Right | Times cheaper from a report "
           "|\n|--:|--:|--:|--:|--:|--:|\n",
           plains[false], plains[true]);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const double plain = plains[cases[i].published_only];
        double minutes[2] = {0};
        double right = 0;

        for (unsigned n = 0; n < 2 * hunts; n++) {
            const Score score = hunt_provoked(&cases[i], n % 2, n / 2);

            minutes[n % 2] += score.minutes / (double)hunts;
            right += score.right / 2 / (double)hunts;
        }
        const bool met =
            right >= 0.99 && plain / MAX(minutes[0], minutes[1]) >= cases[i].least_gain;
        printf("| %u%s | %u | %.0f | %.2f | %.1f%% | %.2f |%s\n", cases[i].settings,
               cases[i].published_only ? ", published commits only" : "", cases[i].factor,
               minutes[0], plain / minutes[0], 100 * right, plain / minutes[1],
               met ? "" : " MISSED");
        fflush(stdout);
        all_met &= met;
    }
    all_met &= print_woken(4 * (unsigned)hunts);
    return all_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
