#include "suite.h"

#include "ojbisect/search/stats.h"

#include <math.h>

#define SCORES 60

START_TEST(intervals_are_the_exact_ones)
{
    const OjbInterval none = ojb_stats_rate((OjbTally){0});
    const OjbInterval never = ojb_stats_rate((OjbTally){1000000, 0});
    const OjbInterval always = ojb_stats_rate((OjbTally){0, 10});
    const OjbInterval half = ojb_stats_rate((OjbTally){5, 5});
    const OjbInterval many = ojb_stats_rate((OjbTally){70000, 30000});

    ck_assert(none.mean == 0 && none.low == 0 && none.high == 1);
    ck_assert(never.low == 0 && always.high == 1);
    ck_assert_double_eq_tol(never.high, 1 - pow(0.025, 1e-6), 1e-10);
    ck_assert_double_eq_tol(always.low, pow(0.025, 0.1), 1e-9);
    ck_assert_double_eq_tol(half.low, 0.18709, 1e-5);
    ck_assert_double_eq_tol(half.high, 0.81291, 1e-5);
    ck_assert_double_eq_tol(many.high, 0.3 + 1.96 * sqrt(0.21 / 100000), 2e-5);
}
END_TEST

START_TEST(an_uncertain_rate_takes_more_passes_to_clear)
{
    const unsigned known = ojb_stats_runs_to_clear((OjbTally){90000, 10000}, 0.99);

    ck_assert_uint_eq(known, (unsigned)ceil(log(0.01) / log(0.9)));
    ck_assert_uint_gt(ojb_stats_runs_to_clear((OjbTally){9, 1}, 0.99), 3 * known);
    ck_assert_uint_eq(ojb_stats_runs_to_clear((OjbTally){0, 100}, 0.99), 1);
}
END_TEST

/* Asks after every pair of scores, and returns how many pairs it took, or 0. */
static unsigned pairs_until_cut(GRand *random, double shift, OjbCut *cut)
{
    double good[SCORES];
    double bad[SCORES];

    for (unsigned i = 0; i < SCORES; i++) {
        good[i] = i == 2 ? -1e9 : g_rand_double_range(random, 100, 110);
        bad[i] = g_rand_double_range(random, 100, 110) + shift;
        if (ojb_stats_cut(good, i + 1, bad, i + 1, 0.99, cut))
            return i + 1;
    }
    return 0;
}

START_TEST(scores_that_differ_are_cut_between_in_spite_of_an_outlier)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    OjbCut cut;

    ck_assert_uint_gt(pairs_until_cut(random, 20, &cut), 0);
    ck_assert(cut.high_is_bad && cut.cut > 110 && cut.cut < 120);
    ck_assert_uint_gt(pairs_until_cut(random, -20, &cut), 0);
    ck_assert(!cut.high_is_bad && cut.cut > 90 && cut.cut < 100);
}
END_TEST

START_TEST(equal_scores_seldom_differ_however_often_asked)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const double same[] = {5, 5, 5, 5, 5, 5, 5, 5};
    unsigned alarms = 0;
    OjbCut cut;

    for (unsigned round = 0; round < 200; round++)
        alarms += pairs_until_cut(random, 0, &cut) > 0;
    ck_assert_uint_le(alarms, 4);
    ck_assert(!ojb_stats_cut(same, 8, same, 8, 0.99, &cut));
}
END_TEST

START_TEST(an_outlier_moves_neither_median_nor_quartiles)
{
    const OjbSpread spread = ojb_stats_spread((const double[]){4, 1, 9000, 3, 2}, 5);

    ck_assert(spread.median == 3 && spread.low == 2 && spread.high == 4);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, an_outlier_moves_neither_median_nor_quartiles);
    tcase_add_test(tests, intervals_are_the_exact_ones);
    tcase_add_test(tests, an_uncertain_rate_takes_more_passes_to_clear);
    tcase_add_test(tests, scores_that_differ_are_cut_between_in_spite_of_an_outlier);
    tcase_add_test(tests, equal_scores_seldom_differ_however_often_asked);
}
