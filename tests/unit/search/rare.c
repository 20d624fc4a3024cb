#include "suite.h"

#include "ojbisect/search/compare.h"
#include "ojbisect/search/setting_check.h"
#include "ojbisect/search/settings.h"

#include <math.h>

START_TEST(the_chance_of_so_few_failures_is_exact)
{
    ck_assert_double_eq_tol(ojb_chance_of_so_few((OjbTally){59, 1}, (OjbTally){500, 0}), 60.0 / 560,
                            1e-9);
    /* Three of four against one of four is Fisher's own example. */
    ck_assert_double_eq_tol(ojb_chance_of_so_few((OjbTally){1, 3}, (OjbTally){3, 1}), 17.0 / 70,
                            1e-9);
    ck_assert_double_eq_tol(ojb_chance_of_so_few((OjbTally){1000000, 0}, (OjbTally){0, 1000000}), 1,
                            1e-6);
}
END_TEST

static void run(OjbTally *tally, double rate, GRand *dice)
{
    ojb_tally_add(tally,
                  ojb_tally_of(g_rand_double(dice) < rate ? OJB_OUTCOME_FAIL : OJB_OUTCOME_PASS));
}

START_TEST(looking_after_every_run_seldom_finds_a_change_between_equal_builds)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    unsigned better = 0;
    unsigned worse = 0;

    for (unsigned i = 0; i < 500; i++) {
        OjbTally sides[2] = {0};

        for (unsigned n = 0; !ojb_change_is_settled(sides[0], sides[1], 0.95); n++)
            run(&sides[n % 2], 0.3, dice);
        const OjbChange change = ojb_change_of(sides[0], sides[1], 0.95);
        better += change == OJB_CHANGE_FIXED || change == OJB_CHANGE_RARER;
        worse += change == OJB_CHANGE_WORSE;
    }
    /* Each verdict may be wrong in 25 of 500, and chance adds up to two standard deviations. */
    ck_assert_uint_le(better, 35);
    ck_assert_uint_le(worse, 35);
}
END_TEST

START_TEST(an_arm_is_judged_by_its_failures_per_hour)
{
    OjbArm arms[] = {{{95, 5}, 30000}, {{10, 10}, 600000}, {{95, 5}, 150}};

    ck_assert_uint_eq(ojb_arms_choose(arms, 3, OJB_ARMS_PROVEN).best, 2);
    ck_assert_uint_eq(ojb_arms_choose(arms, 2, OJB_ARMS_PROVEN).best, 0);
    arms[2].dropped = true;
    ck_assert_uint_eq(ojb_arms_choose(arms, 3, OJB_ARMS_PROVEN).best, 0);
}
END_TEST

START_TEST(an_arm_that_never_failed_is_not_chosen_however_fast)
{
    const OjbArm arms[] = {{{95, 5}, 30000}, {{5000, 0}, 500}};

    ck_assert_uint_eq(ojb_arms_choose(arms, 2, OJB_ARMS_LIKELY).best, 0);
}
END_TEST

/* How many of 400 checks uphold the culprit, if the builds with and without it fail at these rates.
 */
static unsigned count_upheld(double with, double without, double allowance)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    unsigned upheld = 0;

    for (guint32 seed = 0; seed < 400; seed++) {
        const OjbCheckPlan plan = {{8, 2}, 0.99, 1000, seed};
        g_autoptr(OjbTrial) trial = ojb_check_trial(&plan);
        OjbTally bad_end = {0};
        OjbCheckStep step;

        while (!ojb_check_has_ended(step = ojb_check_step(&plan, trial, bad_end, allowance))) {
            const OjbSide side = step == OJB_CHECK_RUN_WITH ? OJB_SIDE_WITH : OJB_SIDE_WITHOUT;
            OjbTally made = {0};

            if (step == OJB_CHECK_RUN_BAD_END) {
                run(&bad_end, 0.2, dice);
                continue;
            }
            run(&made, side == OJB_SIDE_WITH ? with : without, dice);
            ojb_trial_add(trial, side, made);
        }
        upheld += ojb_check_upholds(step);
    }
    return upheld;
}

START_TEST(a_check_upholds_only_the_commit_that_brings_the_failure_as_reported)
{
    ck_assert_uint_ge(count_upheld(0.2, 0, INFINITY), 392);
    ck_assert_uint_le(count_upheld(0.2, 0.2, INFINITY), 4);
    ck_assert_uint_le(count_upheld(0.2, 0.2, 50), 4);
    ck_assert_uint_eq(count_upheld(0, 0, INFINITY), 0);
    ck_assert_uint_eq(count_upheld(0, 0.2, 0), 0);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, the_chance_of_so_few_failures_is_exact);
    tcase_add_test(tests, looking_after_every_run_seldom_finds_a_change_between_equal_builds);
    tcase_add_test(tests, an_arm_is_judged_by_its_failures_per_hour);
    tcase_add_test(tests, an_arm_that_never_failed_is_not_chosen_however_fast);
    tcase_add_test(tests, a_check_upholds_only_the_commit_that_brings_the_failure_as_reported);
}
