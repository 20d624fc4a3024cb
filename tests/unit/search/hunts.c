/* Whole hunts in made-up worlds. The dice are seeded. */

#include "shapes.h"

#include "../../../src/search/simulate.h"

#define MAX_PLANS 5000

static const OjbProblem usual = {.base_prior = 0.03};
static const OjbProblem sure = {.base_prior = 0.03, .confidence = 0.9999};

static OjbEffort hunt(OjbSearch *search, OjbWorld world, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);

    world.random = random;
    const OjbEffort effort = ojb_simulate(search, &world, MAX_PLANS);
    ck_assert_int_ne(ojb_search_status(search), OJB_STATUS_RUNNING);
    return effort;
}

START_TEST(a_steady_failure_takes_the_builds_of_a_bisection)
{
    for (unsigned i = 0; i < 16; i++) {
        g_autoptr(OjbSearch) search = search_of(2, 8, usual);
        const OjbEffort effort = hunt(search, (OjbWorld){{i % 2, 1 + i / 2}, 1}, 0);

        ck_assert(has_found(search, i % 2, 1 + i / 2));
        ck_assert_uint_le(effort.builds, 6);
    }
}
END_TEST

static const struct {
    double bad;
    double good;
    double hint;
} rates[] = {{0.5}, {0.3, 0.03}, {0.02}, {0.02, 0, 0.2}, {0.2, 0, 0.02}};

START_TEST(flaky_and_noisy_failures_are_found_whatever_the_hint)
{
    unsigned right = 0;

    for (unsigned seed = 0; seed < 60; seed++) {
        g_autoptr(OjbSearch) search =
            search_of(1, 20, (OjbProblem){.base_prior = 0.03, .rate_hint = rates[_i].hint});

        hunt(search, (OjbWorld){{0, 1 + seed % 20}, rates[_i].bad, rates[_i].good}, seed);
        right += has_found(search, 0, 1 + seed % 20);
    }
    ck_assert_uint_ge(right, 57);
}
END_TEST

START_TEST(a_failure_of_the_good_end_blames_nobody)
{
    g_autoptr(OjbSearch) search = search_of(1, 20, sure);

    hunt(search, (OjbWorld){.bad_rate = _i ? 0.2 : 1}, 1);
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_NOT_IN_RANGE);
}
END_TEST

START_TEST(without_builds_a_steady_failure_takes_few_runs)
{
    static const unsigned lengths[] = {120, 503, 50000};
    const OjbChain chain = {.length = lengths[_i]};

    for (unsigned culprit = 1; culprit <= chain.length; culprit += chain.length / 7) {
        g_autoptr(OjbSearch) search = ojb_search_new(&(OjbProblem){&chain, 1, .confidence = 0.99});
        const OjbEffort effort = hunt(search, (OjbWorld){{0, culprit}, 1}, 0);

        ck_assert(has_found(search, 0, culprit));
        ck_assert_uint_eq(effort.builds, 0);
        ck_assert_uint_le(effort.runs, g_bit_storage(chain.length) + 11);
    }
}
END_TEST

static bool outside_5_and_6(const OjbWorld *world G_GNUC_UNUSED, const OjbPoint *point)
{
    return point->at[0] < 5 || point->at[0] > 6;
}

START_TEST(broken_commits_are_worked_around_or_named_together)
{
    for (unsigned culprit = 1; culprit <= 12; culprit++) {
        g_autoptr(OjbSearch) search = search_of(1 + _i, 12, usual);
        const OjbEffort effort =
            hunt(search, (OjbWorld){{0, culprit}, 1, .builds = outside_5_and_6}, 0);
        g_autoptr(GArray) suspects = ojb_search_suspects(search);

        ck_assert_uint_le(effort.builds, _i ? 22 : 9);
        if (culprit < 5 || culprit > 7) {
            ck_assert(has_found(search, 0, culprit));
            continue;
        }
        ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_AMBIGUOUS);
        ck_assert_uint_eq(ojb_search_shortlist(search), 3);
        for (unsigned i = 0; i < 3; i++) {
            ck_assert_uint_eq(g_array_index(suspects, OjbSuspect, i).chain, 0);
            ck_assert_uint_eq(g_array_index(suspects, OjbSuspect, i).position, 5 + i);
        }
    }
}
END_TEST

START_TEST(a_stretch_that_cannot_be_tested_is_soon_left)
{
    const OjbChain chain = {.length = 120};
    g_autoptr(OjbSearch) search = ojb_search_new(&(OjbProblem){&chain, 1, .confidence = 0.99});
    unsigned skips = 0;

    for (OjbAction action;
         (action = ojb_search_next(search, true, true)).kind != OJB_ACTION_DONE;) {
        const unsigned at = action.point.at[0];

        if (at >= 30 && at < 80) {
            ojb_search_skip(search, &action.point);
            skips++;
        } else {
            ojb_search_add(search, &action.point, NULL, (OjbTally){at < 97, at >= 97});
        }
    }
    ck_assert(has_found(search, 0, 97));
    ck_assert_uint_le(skips, 4);
}
END_TEST

static bool both_or_neither(const OjbWorld *world G_GNUC_UNUSED, const OjbPoint *point)
{
    return (point->at[0] >= 10) == (point->at[1] >= 3);
}

START_TEST(commits_that_build_only_together_are_passed_off_the_timeline)
{
    for (unsigned i = 0; i < 24; i++) {
        g_autoptr(OjbSearch) search = search_of(2, 12, usual);
        const OjbSuspect culprit = {i % 2, 1 + i / 2};

        hunt(search, (OjbWorld){culprit, 1, .builds = both_or_neither}, 0);
        if (culprit.position == (culprit.chain ? 3 : 10))
            ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_AMBIGUOUS);
        else
            ck_assert_msg(has_found(search, culprit.chain, culprit.position), "missed %u", i);
    }
}
END_TEST

static double needs_3_and_8(const OjbWorld *world G_GNUC_UNUSED, const OjbPoint *point)
{
    return point->at[0] >= 3 && point->at[1] >= 8;
}

START_TEST(builds_off_the_timeline_do_not_mislead_when_two_commits_are_needed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (unsigned round = 0; round < 40; round++) {
        g_autoptr(OjbSearch) search = search_of(2, 12, usual);

        for (unsigned i = 0; i < round / 4; i++)
            ojb_search_set_build(
                search, AT(g_rand_int_range(random, 0, 13), g_rand_int_range(random, 0, 13)),
                OJB_BUILD_READY);
        hunt(search, (OjbWorld){.rate = needs_3_and_8}, round);
        ck_assert(has_found(search, 1, 8) || (round >= 4 && has_found(search, 0, 3)));
    }
}
END_TEST

START_TEST(builds_at_hand_narrow_the_range_when_nothing_can_be_built)
{
    g_autoptr(OjbSearch) search =
        search_of(2, 1000, (OjbProblem){.base_prior = 0.03, .prebuilt_only = true});

    for (unsigned at = 5; at <= 1000; at += 5)
        ojb_search_set_build(search, AT(at, at - 3), OJB_BUILD_READY);
    const OjbEffort effort = hunt(search, (OjbWorld){{1, 400}, 1}, 0);
    const OjbSuspect leader = leader_of(search);

    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_AMBIGUOUS);
    ck_assert_uint_eq(ojb_search_shortlist(search), 10);
    ck_assert(leader.position >= 398 && leader.position <= 405);
    ck_assert_uint_eq(effort.builds, 0);
    ck_assert_uint_le(effort.runs, 25);
}
END_TEST

START_TEST(a_stock_of_builds_saves_builds)
{
    g_autoptr(OjbSearch) search = search_of(2, 1000, sure);

    for (unsigned at = 2; at <= 1000; at += 2)
        ojb_search_set_build(search, AT(at, at), OJB_BUILD_READY);
    const OjbEffort effort = hunt(search, (OjbWorld){{1, 401}, 0.01}, _i);

    ck_assert(has_found(search, 1, 401));
    ck_assert_uint_le(effort.builds, 15);
}
END_TEST

START_TEST(a_chain_of_tests_shares_the_builds)
{
    const OjbChain chains[] = {{.length = 2, .needs_build = true}, {.length = 60}};
    g_autoptr(OjbSearch) search = ojb_search_new(&(OjbProblem){chains, 2, .confidence = 0.99});
    const OjbEffort effort = hunt(search, (OjbWorld){{1, 37}, 1}, 0);

    ck_assert(has_found(search, 1, 37));
    ck_assert_uint_eq(effort.builds, 1);
}
END_TEST

START_TEST(fixed_runs_stop_once_the_threshold_has_decided)
{
    g_autoptr(OjbSearch) search =
        search_of(1, 2, (OjbProblem){.fixed_runs = 10, .pass_threshold = 0.7});
    unsigned runs[3] = {0};

    for (OjbAction action;
         (action = ojb_search_next(search, true, true)).kind != OJB_ACTION_DONE;) {
        const bool bad = action.point.at[0] == 2;

        ojb_search_set_build(search, &action.point, OJB_BUILD_READY);
        ojb_search_add(search, &action.point, NULL, (OjbTally){!bad, bad});
        runs[action.point.at[0]]++;
    }
    ck_assert(runs[0] == 0 && runs[1] == 7 && runs[2] == 4);
    ck_assert(has_found(search, 0, 2));
}
END_TEST

START_TEST(a_threshold_is_derived_from_both_ends)
{
    g_autoptr(OjbSearch) search = search_of(1, 16, (OjbProblem){.fixed_runs = 40});
    const OjbEffort effort = hunt(search, (OjbWorld){{0, 11}, 0.7, 0.05}, 1);

    ck_assert(has_found(search, 0, 11));
    ck_assert_uint_eq(effort.builds, 6);
    ck_assert(effort.runs > 80 && effort.runs < 6 * 40);
}
END_TEST

START_TEST(too_few_fixed_runs_name_nobody)
{
    for (unsigned seed = 0; seed < 50; seed++) {
        g_autoptr(OjbSearch) search =
            search_of(1, 16, (OjbProblem){.fixed_runs = 25, .pass_threshold = 1});

        hunt(search, (OjbWorld){{0, 1 + seed % 16}, 1.0 / 60}, seed);
        ck_assert(ojb_search_status(search) == OJB_STATUS_INCONCLUSIVE ||
                  ojb_search_status(search) == OJB_STATUS_NOT_REPRODUCED);
    }
}
END_TEST

START_TEST(workers_shorten_a_hunt)
{
    double seconds[2] = {0};

    for (unsigned seed = 0; seed < 40; seed++) {
        g_autoptr(OjbSearch) search = search_of(1, 20, sure);
        const unsigned workers = seed % 2 ? 16 : 1;

        ojb_search_set_costs(search, &(OjbCosts){1200, 300, workers, _i ? workers : 1});
        seconds[seed % 2] += hunt(search, (OjbWorld){{0, 1 + seed / 2}, 0.02}, seed).seconds;
        ck_assert(has_found(search, 0, 1 + seed / 2));
    }
    ck_assert_double_gt(seconds[0], 9 * seconds[1]);
}
END_TEST

START_TEST(an_estimate_is_close_and_leaves_the_search_alone)
{
    g_autoptr(OjbSearch) search = search_of(1, 20, usual);
    const OjbEstimate estimate = ojb_search_estimate(search, 0.05);
    double seconds = 0;

    for (unsigned seed = 0; seed < 40; seed++) {
        g_autoptr(OjbSearch) other = search_of(1, 20, usual);

        seconds += hunt(other, (OjbWorld){{0, 1 + seed % 20}, 0.05}, seed).seconds / 40;
    }
    ck_assert_double_eq_tol(estimate.seconds / seconds, 1, 0.35);
    ck_assert_double_ge(estimate.seconds_high, estimate.seconds);
    ck_assert_double_eq(ojb_search_estimate(search, 0.05).seconds, estimate.seconds);
    ck_assert_double_eq_tol(ojb_search_base_probability(search), 0.03, 1e-9);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, a_steady_failure_takes_the_builds_of_a_bisection);
    tcase_add_loop_test(tests, flaky_and_noisy_failures_are_found_whatever_the_hint, 0,
                        G_N_ELEMENTS(rates));
    tcase_add_loop_test(tests, a_failure_of_the_good_end_blames_nobody, 0, 2);
    tcase_add_loop_test(tests, without_builds_a_steady_failure_takes_few_runs, 0, 3);
    tcase_add_loop_test(tests, broken_commits_are_worked_around_or_named_together, 0, 2);
    tcase_add_test(tests, a_stretch_that_cannot_be_tested_is_soon_left);
    tcase_add_test(tests, commits_that_build_only_together_are_passed_off_the_timeline);
    tcase_add_test(tests, builds_off_the_timeline_do_not_mislead_when_two_commits_are_needed);
    tcase_add_test(tests, builds_at_hand_narrow_the_range_when_nothing_can_be_built);
    tcase_add_loop_test(tests, a_stock_of_builds_saves_builds, 0, 3);
    tcase_add_test(tests, a_chain_of_tests_shares_the_builds);
    tcase_add_test(tests, fixed_runs_stop_once_the_threshold_has_decided);
    tcase_add_test(tests, a_threshold_is_derived_from_both_ends);
    tcase_add_test(tests, too_few_fixed_runs_name_nobody);
    tcase_add_loop_test(tests, workers_shorten_a_hunt, 0, 2);
    tcase_add_test(tests, an_estimate_is_close_and_leaves_the_search_alone);
}
