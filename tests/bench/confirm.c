/*
 * Usage: bench-confirm cost|worlds|twins [HUNTS [WORD]]
 * Prints a table, or its rows whose names hold the word, and fails if a figure is missed.
 */

#include "worlds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HUNTS 2000
#define MOST_WRONG 0.01
/* A confidence at which every answer has to hold in further builds. */
#define CAREFUL 0.995

static const Target long_targets[] = {
    {{"1", 16, 1}, 125, INFINITY},
    {{"1/5", 16, 0.2}, 476, INFINITY},
    {{"1/100", 16, 0.01}, 8536, INFINITY},
    {{"1", 64, 1}, 175, INFINITY},
    {{"1/60", 64, 1.0 / 60}, 6341, INFINITY},
};

static const World worlds[] = {
    {"Plain", 16, 0.1},
    {"Bursts of 25 minutes", 16, 0.1, .burst = 25},
    {"Bursts of 400 minutes", 16, 0.1, .burst = 400},
    {"The rate falls tenfold", 16, 0.1, .drift = 0.1},
    {"The rate rises tenfold, from 1/50", 16, 0.02, .drift = 10},
    {"All builds start failing", 16, 0.1, .spreads = true},
    {"One build in ten fails 20 times less", 16, 0.1, .weak = 0.1},
    {"Steady, but one build in ten never fails", 16, 1, .hidden = 0.1},
    {"Steady, but three in ten never fail", 16, 1, .hidden = 0.3},
    {"Steady, but seven in ten never fail", 16, 1, .hidden = 0.7},
    {"Log-normal rates per build, sigma 1", 16, 0.1, .sigma = 1},
    {"Sigma 0.5, and 20% of changes conflict", 16, 0.1, .sigma = 0.5, .conflicts = 0.2},
    {"No commit can be made, as on Jenkins", 16, 0.1, .conflicts = 1},
    {"Stale output hides the failure", 16, 0.1, .stale = true},
    {"The culprit needs an earlier commit", 16, 0.1, .needs_earlier = true},
    {"Broken, mended and broken again", 16, 0.1, .returns = true},
    {"The same, steady, and 20% of changes conflict", 16, 1, .returns = true, .conflicts = 0.2},
    {"The same, steady, and no commit can be made", 16, 1, .returns = true, .conflicts = 1},
    {"Two equal culprits", 16, 0.1, .second = 1},
    {"Two, steady, and 30% of changes conflict", 16, 1, .second = 1, .conflicts = 0.3},
    {"Two culprits, 1/10 and 4/10", 16, 0.1, .second = 4},
    {"No culprit", 16, 0.1, .no_culprit = true},
    {"No culprit, bursts of 100 minutes", 16, 0.1, .no_culprit = true, .burst = 100},
    {"Good commits fail 1/100", 16, 0.1, 0.01},
    {"Good commits fail 1/40", 16, 0.1, 0.025},
    {"Good commits fail 1/20", 16, 0.1, 0.05},
    {"From 30% to 60%", 16, 0.6, 0.3},
};

/* Worlds that can give the very runs of the plain one, so that only further builds tell. */
static const World twins[] = {
    {"Plain", 16, 0.1},
    {"Plain and steady", 16, 1},
    {"No culprit, log-normal rates, sigma 1", 16, 0.1, .no_culprit = true, .sigma = 1},
    {"No culprit, one build in ten never fails", 16, 0.1, .no_culprit = true, .hidden = 0.1},
    {"The same at 1/50", 16, 0.02, .no_culprit = true, .hidden = 0.1},
    {"The same, steady", 16, 1, .no_culprit = true, .hidden = 0.1},
    {"Steady, mended and broken again, one in ten never fails", 16, 1, .returns = true,
     .hidden = 0.1},
};

static bool print_costs(unsigned hunts, const char *word)
{
    bool all_met = true;

    printf("| Commits | Failure rate | Floor | Minutes | To the floor | Builds | Right | "
           "From a report |\n|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < SHORT_TARGETS + G_N_ELEMENTS(long_targets); i++) {
        const Target *target =
            i < SHORT_TARGETS ? &short_targets[i] : &long_targets[i - SHORT_TARGETS];
        World world = target->world;
        g_autofree char *name = g_strdup_printf("%u | %s", world.commits, world.name);

        if (!strstr(name, word))
            continue;
        const Score score = hunts_in(&world, hunts);
        world.reported = true;
        const Score reported = hunts_in(&world, hunts);
        const double right = MIN(score.right, reported.right);
        const bool met = right >= 1 - MOST_WRONG && score.minutes <= target->most_minutes;

        printf("| %s | %.0f | %.0f | %.2f | %.1f | %.1f%% | %.0f |%s\n", name, target->floor,
               score.minutes, score.minutes / target->floor, score.builds, 100 * right,
               reported.minutes, met ? "" : " MISSED");
        fflush(stdout);
        all_met &= met;
    }
    return all_met;
}

static bool print_worlds(unsigned hunts, const char *word)
{
    bool all_met = true;

    printf("| World | Wrong | Denied | Unanswered | Right | Minutes |\n"
           "|---|--:|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(worlds); i++) {
        if (!strstr(worlds[i].name, word))
            continue;
        /* These hunts are slow to simulate, but the plain one without a culprit errs the most. */
        const bool closest = worlds[i].no_culprit && worlds[i].burst == 0;
        const Score score = hunts_in(&worlds[i], closest ? 2 * hunts : (hunts + 1) / 2);
        const bool met = score.wrong <= MOST_WRONG + 1e-9;

        printf("| %s | %.2f%% | %.1f%% | %.1f%% | %.1f%% | %.0f |%s\n", worlds[i].name,
               100 * score.wrong, 100 * score.denied, 100 * score.unanswered, 100 * score.right,
               score.minutes, met ? "" : " MISSED");
        fflush(stdout);
        all_met &= met;
    }
    return all_met;
}

static bool print_twins(unsigned hunts, const char *word)
{
    bool all_met = true;

    printf("| World | Wrong | Minutes | At %g: wrong | Minutes |\n|---|--:|--:|--:|--:|\n",
           CAREFUL);
    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
        World world = twins[i];

        if (!strstr(world.name, word))
            continue;
        const Score usual = hunts_in(&world, (hunts + 3) / 4);
        world.confidence = CAREFUL;
        const Score careful = hunts_in(&world, (hunts + 3) / 4);
        const bool met = careful.wrong <= MOST_WRONG + 1e-9;

        printf("| %s | %.1f%% | %.0f | %.1f%% | %.0f |%s\n", world.name, 100 * usual.wrong,
               usual.minutes, 100 * careful.wrong, careful.minutes, met ? "" : " MISSED");
        fflush(stdout);
        all_met &= met;
    }
    return all_met;
}

int main(int argc, char **argv)
{
    guint64 hunts = HUNTS;
    const bool valid =
        argc == 2 || ((argc == 3 || argc == 4) &&
                      g_ascii_string_to_unsigned(argv[2], 10, 1, 1000000, &hunts, NULL));
    const char *word = argc == 4 ? argv[3] : "";

    if (valid && strcmp(argv[1], "cost") == 0)
        return print_costs((unsigned)hunts, word) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (valid && strcmp(argv[1], "worlds") == 0)
        return print_worlds((unsigned)hunts, word) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (valid && strcmp(argv[1], "twins") == 0)
        return print_twins((unsigned)hunts, word) ? EXIT_SUCCESS : EXIT_FAILURE;
    fprintf(stderr, "usage: %s cost|worlds|twins [HUNTS [WORD]]\n", argv[0]);
    return 2;
}
