/* Trials of two builds. The dice are seeded. */

#include "suite.h"

#include "ojbisect/search/trial.h"

typedef double (*Rate)(OjbSide side, unsigned run);

static OjbTrial *trial_of(guint32 seed)
{
    return ojb_trial_new(&(OjbTrialPlan){.known_bad = {8, 2},
                                         .stake = 20,
                                         .reversed_odds = 100,
                                         .alike_odds = 1000,
                                         .patience = 60,
                                         .seed = seed,
                                         .tells_apart = true});
}

static unsigned count_outcomes(Rate rate, OjbTrialOutcome wanted, unsigned trials)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned count = 0;

    for (unsigned seed = 0; seed < trials; seed++) {
        g_autoptr(OjbTrial) trial = trial_of(seed);

        for (unsigned run = 0; ojb_trial_outcome(trial) == OJB_TRIAL_RUNNING; run++) {
            const OjbSide side = ojb_trial_toss(trial);
            const bool fails = g_rand_double(random) < rate(side, run);

            ojb_trial_add(trial, side, (OjbTally){!fails, fails});
        }
        count += ojb_trial_outcome(trial) == wanted;
    }
    return count;
}

static double only_with(OjbSide side, unsigned run G_GNUC_UNUSED)
{
    return side == OJB_SIDE_WITH ? 0.3 : 0;
}

static double only_without(OjbSide side, unsigned run G_GNUC_UNUSED)
{
    return side == OJB_SIDE_WITH ? 0 : 0.3;
}

static double doubled(OjbSide side, unsigned run G_GNUC_UNUSED)
{
    return side == OJB_SIDE_WITH ? 0.6 : 0.3;
}

static double always(OjbSide side G_GNUC_UNUSED, unsigned run G_GNUC_UNUSED)
{
    return 1;
}

static double fading(OjbSide side G_GNUC_UNUSED, unsigned run)
{
    return run < 1 ? 1 : 0;
}

static double in_bursts(OjbSide side G_GNUC_UNUSED, unsigned run)
{
    return run % 30 < 6 ? 1 : 0;
}

static const struct {
    Rate rate;
    OjbTrialOutcome outcome;
} cases[] = {{only_with, OJB_TRIAL_DIFFER},
             {only_without, OJB_TRIAL_REVERSED},
             {doubled, OJB_TRIAL_DIFFER},
             {always, OJB_TRIAL_ALIKE},
             {fading, OJB_TRIAL_SILENT}};

START_TEST(each_outcome_is_told_from_the_others)
{
    ck_assert_uint_ge(count_outcomes(cases[_i].rate, cases[_i].outcome, 40), 33);
}
END_TEST

START_TEST(bursts_make_no_difference_between_equal_builds)
{
    ck_assert_uint_le(count_outcomes(in_bursts, OJB_TRIAL_DIFFER, 100), 5);
}
END_TEST

START_TEST(a_lost_run_is_made_again_on_its_side)
{
    g_autoptr(OjbTrial) trial = trial_of(3);
    unsigned with = 0;

    for (unsigned i = 0; i < 500; i++) {
        const OjbSide side = ojb_trial_toss(trial);

        ojb_trial_add_pending(trial, side, 1);
        ojb_trial_toss(trial);
        ojb_trial_add_pending(trial, side, -1);
        ck_assert_int_eq(ojb_trial_toss(trial), side);
        ojb_trial_add(trial, side, (OjbTally){1, 0});
        with += side == OJB_SIDE_WITH;
    }
    ck_assert(with > 160 && with < 240);
}
END_TEST

START_TEST(verdicts_settle_a_trial_once_both_sides_have_one)
{
    g_autoptr(OjbTrial) trial = trial_of(0);
    unsigned runs = 0;

    ck_assert_int_eq(ojb_trial_advise(trial, &runs), OJB_SIDE_WITH);
    ojb_trial_add_verdict(trial, OJB_SIDE_WITH, true);
    ck_assert_int_eq(ojb_trial_outcome(trial), OJB_TRIAL_RUNNING);
    ck_assert_int_eq(ojb_trial_advise(trial, &runs), OJB_SIDE_WITHOUT);
    ojb_trial_add_verdict(trial, OJB_SIDE_WITHOUT, _i);
    ck_assert_int_eq(ojb_trial_outcome(trial), _i ? OJB_TRIAL_ALIKE : OJB_TRIAL_DIFFER);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, each_outcome_is_told_from_the_others, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, bursts_make_no_difference_between_equal_builds);
    tcase_add_test(tests, a_lost_run_is_made_again_on_its_side);
    tcase_add_loop_test(tests, verdicts_settle_a_trial_once_both_sides_have_one, 0, 2);
}
