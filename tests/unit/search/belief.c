/* What the search makes of given evidence. */

#include "shapes.h"

#include <math.h>

#define FACTS 14

static const OjbProblem usual = {.base_prior = 0.03};

typedef struct {
    OjbPoint point;
    OjbTally tally;
    const char *host;
} Fact;

/* Evidence that need not fit any culprit, from a few runs to a million. */
static void draw_facts(GRand *random, Fact *facts)
{
    static const char *const hosts[] = {NULL, "a", "b", "c"};
    const int most = 1 << g_rand_int_range(random, 1, 21);

    for (unsigned i = 0; i < FACTS; i++) {
        facts[i] = (Fact){
            {{g_rand_int_range(random, 0, 11), g_rand_int_range(random, 0, 11)}},
            {g_rand_int_range(random, 0, most),
             g_rand_boolean(random) ? g_rand_int_range(random, 0, most) : 0},
            hosts[g_rand_int_range(random, 0, 4)],
        };
    }
}

static double probability_of(OjbSearch *search, unsigned chain, unsigned position)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);

    for (unsigned i = 0; i < suspects->len; i++) {
        const OjbSuspect *suspect = &g_array_index(suspects, OjbSuspect, i);

        if (suspect->chain == chain && suspect->position == position)
            return suspect->probability;
    }
    return NAN;
}

START_TEST(any_evidence_gives_a_distribution_and_an_action)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (unsigned round = 0; round < 300; round++) {
        g_autoptr(OjbSearch) search = search_of(2, 10, usual);
        Fact facts[FACTS];

        draw_facts(random, facts);
        for (unsigned i = 0; i < round % FACTS; i++)
            ojb_search_add(search, &facts[i].point, facts[i].host, facts[i].tally);
        if (round % 3 == 0)
            ojb_search_set_build(search, &facts[FACTS - 1].point, OJB_BUILD_BROKEN);
        g_autoptr(GArray) suspects = ojb_search_suspects(search);
        const OjbSuspect *list = (const OjbSuspect *)suspects->data;
        double sum = ojb_search_base_probability(search);

        ck_assert_uint_eq(suspects->len, 20);
        for (unsigned i = 0; i < suspects->len; i++) {
            ck_assert(i == 0 || list[i].probability <= list[i - 1].probability * 1.001);
            sum += list[i].probability;
        }
        ck_assert_double_eq_tol(sum, 1, 1e-9);
        const OjbInterval rate = ojb_search_rates(search).bad;
        ck_assert(rate.low >= 0 && rate.low <= rate.mean && rate.mean <= rate.high &&
                  rate.high <= 1);
        const bool running = ojb_search_status(search) == OJB_STATUS_RUNNING;
        ck_assert_int_eq(ojb_search_next(search, true, true).kind,
                         running ? OJB_ACTION_BUILD : OJB_ACTION_DONE);
        ck_assert(isfinite(ojb_search_remaining(search)));
    }
}
END_TEST

START_TEST(neither_order_nor_batching_nor_costs_change_the_belief)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (unsigned round = 0; round < 100; round++) {
        g_autoptr(OjbSearch) forward = search_of(2, 10, usual);
        g_autoptr(OjbSearch) backward = search_of(2, 10, usual);
        const unsigned count = 1 + round % FACTS;
        Fact facts[FACTS];

        draw_facts(random, facts);
        ojb_search_set_costs(backward, &(OjbCosts){1, 1000, 8, 2});
        for (unsigned i = 0; i < count; i++) {
            const Fact *last = &facts[count - 1 - i];

            ojb_search_add(forward, &facts[i].point, facts[i].host, facts[i].tally);
            ojb_search_add(backward, &last->point, last->host, (OjbTally){last->tally.passes, 0});
            ojb_search_next(backward, true, true);
            ojb_search_add(backward, &last->point, last->host, (OjbTally){0, last->tally.failures});
        }
        if (ojb_search_misfit(forward) != OJB_MISFIT_STOPPED)
            ck_assert_int_eq(ojb_search_status(forward), ojb_search_status(backward));
        for (unsigned i = 0; i < 20; i++)
            ck_assert_double_eq_tol(probability_of(forward, i % 2, 1 + i / 2),
                                    probability_of(backward, i % 2, 1 + i / 2), 1e-6);
    }
}
END_TEST

START_TEST(a_failure_blames_what_came_before_and_a_pass_what_came_after)
{
    for (unsigned at = 1; at < 10; at++) {
        g_autoptr(OjbSearch) failed = search_of(1, 10, usual);
        g_autoptr(OjbSearch) passed = search_of(1, 10, usual);

        ojb_search_add(failed, AT(at), NULL, (OjbTally){0, 1});
        ojb_search_add(passed, AT(at), NULL, (OjbTally){1, 0});
        ck_assert(probability_of(failed, 0, at) > probability_of(failed, 0, at + 1));
        ck_assert(probability_of(passed, 0, at) < probability_of(passed, 0, at + 1));
    }
}
END_TEST

START_TEST(weights_are_the_prior)
{
    const OjbChain chains[] = {{.length = 2, .weights = (double[]){1, 4}}, {0}, {.length = 3}};
    g_autoptr(OjbSearch) search =
        ojb_search_new(&(OjbProblem){chains, 3, .base_prior = 0.2, .confidence = 0.99});

    ck_assert_double_eq_tol(ojb_search_base_probability(search), 0.2, 1e-9);
    ck_assert_double_eq_tol(probability_of(search, 0, 2), 0.4, 1e-9);
    ck_assert_double_eq_tol(probability_of(search, 2, 3), 0.1, 1e-9);
}
END_TEST

START_TEST(passes_count_by_the_rate_that_was_seen)
{
    g_autoptr(OjbSearch) steady = search_of(1, 2, usual);
    g_autoptr(OjbSearch) rare = search_of(1, 2, usual);

    ojb_search_add(steady, AT(2), NULL, (OjbTally){0, 10});
    ojb_search_add(rare, AT(2), NULL, (OjbTally){1490, 10});
    ojb_search_add(steady, AT(1), NULL, (OjbTally){25, 0});
    ojb_search_add(rare, AT(1), NULL, (OjbTally){25, 0});
    ck_assert(has_found(steady, 0, 2));
    ck_assert_double_lt(probability_of(rare, 0, 2), 0.6);
    const OjbInterval rate = ojb_search_rates(rare).bad;
    ck_assert(rate.low < 1.0 / 150 && 1.0 / 150 < rate.high && rate.high < 0.02);
}
END_TEST

START_TEST(the_bad_end_comes_first_and_may_never_fail)
{
    g_autoptr(OjbSearch) search = search_of(2, 5, (OjbProblem){.reproduce_runs = 50});
    const OjbAction first = ojb_search_next(search, true, true);

    ck_assert(first.kind == OJB_ACTION_BUILD && first.point.at[0] == 5 && first.point.at[1] == 5);
    ojb_search_set_build(search, &first.point, OJB_BUILD_READY);
    ojb_search_add(search, &first.point, NULL, (OjbTally){48, 0});
    ck_assert_uint_eq(ojb_search_next(search, true, true).runs, 2);
    ojb_search_add(search, &first.point, NULL, (OjbTally){2, 0});
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_NOT_REPRODUCED);
}
END_TEST

START_TEST(one_lucky_failure_does_not_name_a_commit)
{
    g_autoptr(OjbSearch) search = search_of(1, 10, usual);

    ojb_search_add(search, AT(10), NULL, (OjbTally){0, 50});
    ojb_search_add(search, AT(6), NULL, (OjbTally){0, 50});
    ojb_search_add(search, AT(5), NULL, (OjbTally){0, 1});
    ojb_search_add(search, AT(4), NULL, (OjbTally){2, 0});
    ojb_search_add(search, AT(2), NULL, (OjbTally){500, 0});
    ck_assert_double_gt(probability_of(search, 0, 5), 0.99);
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_RUNNING);
    ojb_search_add(search, AT(5), NULL, (OjbTally){0, 3});
    ojb_search_add(search, AT(4), NULL, (OjbTally){2, 0});
    ck_assert(has_found(search, 0, 5));
}
END_TEST

static const struct {
    unsigned failures[4]; /* in 40 runs each at 2, 3, 6 and 8 */
    OjbMisfit misfit;
} shapes[] = {
    {{0, 12, 15, 11}, OJB_MISFIT_NONE},
    {{0, 20, 0, 20}, OJB_MISFIT_COMES_AND_GOES},
    {{0, 14, 38, 39}, OJB_MISFIT_TWO_STEPS},
};

START_TEST(evidence_that_fits_no_single_change_is_no_answer)
{
    static const unsigned points[] = {2, 3, 6, 8};
    g_autoptr(OjbSearch) search = search_of(1, 8, usual);

    for (unsigned i = 0; i < 4; i++) {
        const unsigned failures = shapes[_i].failures[i];

        ojb_search_add(search, AT(points[i]), NULL, (OjbTally){40 - failures, failures});
    }
    ck_assert_int_eq(ojb_search_misfit(search), shapes[_i].misfit);
    ck_assert((ojb_search_status(search) == OJB_STATUS_FOUND) == (_i == 0));
}
END_TEST

START_TEST(passes_of_a_blind_host_clear_nothing)
{
    g_autoptr(OjbSearch) search = search_of(1, 4, usual);

    ojb_search_add(search, AT(4), "seeing", (OjbTally){10, 10});
    ojb_search_add(search, AT(3), "other", (OjbTally){40, 0});
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_RUNNING);
    /* The host is given its chance to fail. */
    ck_assert_uint_eq(ojb_search_next(search, true, true).point.at[0], 4);
    ojb_search_add(search, AT(4), "other", (OjbTally){40, 0});
    g_auto(GStrv) blind = ojb_search_blind_hosts(search);
    ck_assert(g_strv_equal((const char *const *)blind, (const char *const[]){"other", NULL}));
    ck_assert_double_lt(probability_of(search, 0, 4), 0.3);

    ojb_search_add(search, AT(0), "seeing", (OjbTally){20, 20});
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_NOT_IN_RANGE);
    ck_assert_int_eq(ojb_search_misfit(search), OJB_MISFIT_FOLLOWS_HOST);
}
END_TEST

START_TEST(a_hunt_on_a_blind_host_alone_ends)
{
    g_autoptr(OjbSearch) search = search_of(1, 4, usual);
    unsigned runs = 0;

    ojb_search_add(search, AT(4), "gone", (OjbTally){5, 5});
    for (; runs < 20000 && ojb_search_status(search) == OJB_STATUS_RUNNING; runs += 20) {
        const OjbAction action = ojb_search_next(search, true, true);

        ojb_search_add(search, &action.point, "here", (OjbTally){20, 0});
    }
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_INCONCLUSIVE);
    ck_assert_int_eq(ojb_search_misfit(search), OJB_MISFIT_FOLLOWS_HOST);
}
END_TEST

START_TEST(verdicts_alone_bisect)
{
    for (unsigned culprit = 1; culprit <= 100; culprit += 11) {
        g_autoptr(OjbSearch) search = search_of(1, 100, usual);

        for (unsigned step = 0; step < 10; step++) {
            const OjbAction action = ojb_search_advise(search);

            if (action.kind != OJB_ACTION_DONE)
                ojb_search_add_verdict(search, &action.point, action.point.at[0] >= culprit);
        }
        ck_assert_msg(has_found(search, 0, culprit), "missed %u", culprit);
    }
}
END_TEST

START_TEST(runs_overrule_a_verdict)
{
    g_autoptr(OjbSearch) search = search_of(1, 4, usual);

    ojb_search_add_verdict(search, AT(4), true);
    ojb_search_add_verdict(search, AT(3), false);
    ck_assert(has_found(search, 0, 4));
    ojb_search_add(search, AT(3), NULL, (OjbTally){13, 12});
    ck_assert_double_lt(probability_of(search, 0, 4), 0.2);
    ojb_search_add(search, AT(2), NULL, (OjbTally){30, 0});
    ck_assert_uint_eq(leader_of(search).position, 3);
}
END_TEST

/* Every commit fails, but only on one host of three. */
START_TEST(a_failure_that_follows_the_host_seldom_blames_a_commit)
{
    static const char *const hosts[] = {"a", "b", "c"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned blamed = 0;

    for (unsigned round = 0; round < 200; round++) {
        g_autoptr(OjbSearch) search = search_of(1, 4, usual);

        for (OjbAction action;
             (action = ojb_search_next(search, true, true)).kind != OJB_ACTION_DONE;) {
            const int host = g_rand_int_range(random, 0, 3);
            const bool fails = host == 0 && g_rand_double(random) < 0.3;

            ojb_search_set_build(search, &action.point, OJB_BUILD_READY);
            ojb_search_add(search, &action.point, hosts[host], (OjbTally){!fails, fails});
        }
        blamed += ojb_search_status(search) == OJB_STATUS_FOUND;
    }
    ck_assert_uint_le(blamed, 6);
}
END_TEST

START_TEST(a_sitting_is_as_long_as_the_rate_asks)
{
    g_autoptr(OjbSearch) search = search_of(1, 30, usual);

    ojb_search_add(search, AT(30), NULL, (OjbTally){980, 20});
    const OjbAction action = ojb_search_advise(search);
    ck_assert(action.point.at[0] > 5 && action.point.at[0] < 25);
    ck_assert(action.runs >= 100 && action.runs <= 250);
}
END_TEST

START_TEST(a_range_without_suspects_is_not_the_cause)
{
    g_autoptr(OjbSearch) search = search_of(1, 0, (OjbProblem){.reproduced = true});

    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_NOT_IN_RANGE);
    ck_assert_uint_eq(ojb_search_shortlist(search), 0);
}
END_TEST

START_TEST(a_broken_good_end_cannot_be_told_from_the_first_commit)
{
    g_autoptr(OjbSearch) search =
        search_of(1, 1, (OjbProblem){.base_prior = 0.2, .reproduced = true});

    ojb_search_set_build(search, AT(0), OJB_BUILD_BROKEN);
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_AMBIGUOUS);
    ck_assert_uint_eq(ojb_search_shortlist(search), 1);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, any_evidence_gives_a_distribution_and_an_action);
    tcase_add_test(tests, neither_order_nor_batching_nor_costs_change_the_belief);
    tcase_add_test(tests, a_failure_blames_what_came_before_and_a_pass_what_came_after);
    tcase_add_test(tests, weights_are_the_prior);
    tcase_add_test(tests, passes_count_by_the_rate_that_was_seen);
    tcase_add_test(tests, the_bad_end_comes_first_and_may_never_fail);
    tcase_add_test(tests, one_lucky_failure_does_not_name_a_commit);
    tcase_add_loop_test(tests, evidence_that_fits_no_single_change_is_no_answer, 0,
                        G_N_ELEMENTS(shapes));
    tcase_add_test(tests, passes_of_a_blind_host_clear_nothing);
    tcase_add_test(tests, a_hunt_on_a_blind_host_alone_ends);
    tcase_add_test(tests, a_failure_that_follows_the_host_seldom_blames_a_commit);
    tcase_add_test(tests, verdicts_alone_bisect);
    tcase_add_test(tests, runs_overrule_a_verdict);
    tcase_add_test(tests, a_sitting_is_as_long_as_the_rate_asks);
    tcase_add_test(tests, a_range_without_suspects_is_not_the_cause);
    tcase_add_test(tests, a_broken_good_end_cannot_be_told_from_the_first_commit);
}
