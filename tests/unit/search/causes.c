/* Whole hunts to a confirmed culprit, in the benchmark's worlds. The dice are seeded. */

#include "shapes.h"

#include "../../bench/worlds.h"

static const World worlds[] = {
    {"steady", 8, 1},
    {"flaky", 8, 0.3},
    {"from a report", 8, 0.5, .reported = true},
    {"stale output", 8, 1, .stale = true},
    {"weak builds", 8, 1, .weak = 0.1},
    {"an earlier commit is needed", 8, 1, .needs_earlier = true},
    {"nothing applies", 8, 1, .conflicts = 1},
    {"mended and back", 8, 1, .returns = true},
    {"mended and back, with conflicts", 16, 1, .returns = true, .conflicts = 0.2},
    {"two culprits", 8, 1, .second = 1},
    {"two culprits, with conflicts", 16, 1, .second = 1, .conflicts = 0.3},
    {"a third of the builds hide it", 16, 1, .hidden = 0.3},
    {"an earlier commit is needed, in a short range", 3, 1, .needs_earlier = true},
    {"no culprit", 8, 1, .no_culprit = true},
    {"bursts", 8, 0.2, .burst = 25},
    {"the rate doubles", 4, 0.8, 0.4},
};

START_TEST(nobody_is_wrongly_blamed_and_nearly_all_hunts_answer)
{
    const Score score = hunts_in(&worlds[_i], 16);

    ck_assert_msg(score.wrong == 0 && score.right > 0.85, "%s: %g wrong and %g right",
                  worlds[_i].name, score.wrong, score.right);
}
END_TEST

/* So few hunts leave the mean to chance, by a few percent. The benchmark holds it exactly. */
START_TEST(a_short_range_costs_no_more_than_its_limit)
{
    static const unsigned hunts[SHORT_TARGETS] = {96, 160, 120, 64, 32};
    const Target *target = &short_targets[_i];
    const Score score = hunts_in(&target->world, hunts[_i]);

    ck_assert(score.wrong == 0 && score.right > 0.96);
    ck_assert_double_le(score.minutes, target->most_minutes + 2 * score.error);
    ck_assert_double_ge(score.minutes, target->floor);
}
END_TEST

START_TEST(good_builds_that_fail_at_times_do_not_drag_a_hunt_out)
{
    const Score score = hunts_in(&(World){"", 16, 0.4, 0.1}, 40);

    ck_assert(score.wrong == 0 && score.right > 0.9);
    ck_assert_double_le(score.minutes, 3000);
}
END_TEST

START_TEST(where_no_commit_can_be_made_a_mending_is_not_missed)
{
    const Score score = hunts_in(&(World){"", 11, 1, .returns = true, .conflicts = 1}, 90);

    ck_assert(score.wrong == 0 && score.right > 0.6);
}
END_TEST

START_TEST(a_mending_that_may_be_a_hiding_build_leaves_both_commits_suspected)
{
    unsigned undecided = 0;

    for (unsigned seed = 0; seed < 28; seed++) {
        OjbCauses found;
        bool listed = false;

        hunt_in(&(World){"", 16, 1, .returns = true, .conflicts = 1}, seed, &found);
        for (unsigned i = 0; i < found.n_likeliest; i++)
            listed |= found.likeliest[i].position == 3 + seed % 14;
        undecided += found.status != OJB_STATUS_FOUND;
        ck_assert(found.status == OJB_STATUS_FOUND || listed);
    }
    ck_assert_uint_gt(undecided, 0);
}
END_TEST

START_TEST(builds_whose_rates_differ_seldom_make_a_culprit_of_an_older_fault)
{
    const Score score = hunts_in(&(World){"", 8, 0.4, .no_culprit = true, .sigma = 0.7}, 40);

    ck_assert(score.wrong < 0.1 && score.right > 0.5);
}
END_TEST

START_TEST(the_good_end_has_to_pass_for_the_culprit_of_a_rare_failure)
{
    const Score score = hunts_in(&(World){"", 8, 0.03, .no_culprit = true, .hidden = 0.1}, 50);

    ck_assert_double_lt(score.wrong, 0.07);
}
END_TEST

START_TEST(later_commits_add_little_to_a_rare_hunt_of_published_commits)
{
    const double made = hunts_in(&(World){"", 8, 0.03}, 32).minutes;

    ck_assert_double_lt(hunts_in(&(World){"", 8, 0.03, .conflicts = 1}, 32).minutes, 1.7 * made);
}
END_TEST

START_TEST(a_higher_confidence_guards_against_builds_that_hide_an_older_fault)
{
    World world = {"", 16, 1, .no_culprit = true, .hidden = 0.3};

    ck_assert_double_gt(hunts_in(&world, 24).wrong, 0);
    world.confidence = 0.995;
    ck_assert_double_eq(hunts_in(&world, 24).wrong, 0);
}
END_TEST

START_TEST(a_build_that_hides_the_failure_does_not_pass_for_a_mending)
{
    const Score score = hunts_in(&(World){"", 16, 1, .weak = 0.1}, 300);

    ck_assert_double_le(score.wrong, 0.01);
}
END_TEST

START_TEST(the_proof_of_a_steady_failure_takes_two_builds)
{
    OjbCauses found;
    const Score score = hunt_in(&worlds[0], 4, &found);

    ck_assert_uint_eq(found.causes[0].suspect.position, 5);
    ck_assert_int_eq(found.causes[0].basis, OJB_BASIS_BOTH);
    ck_assert_double_ge(found.causes[0].suspect.probability, 0.99);
    ck_assert_double_eq(score.builds, 1 + 3 + 2);
}
END_TEST

START_TEST(without_an_intervention_the_answer_rests_on_its_neighbours)
{
    OjbCauses found;

    hunt_in(&(World){"", 8, 1, .conflicts = 1}, 4, &found);
    ck_assert_int_eq(found.causes[0].basis, OJB_BASIS_NEIGHBOURS);
}
END_TEST

START_TEST(a_failure_that_goes_away_ends_the_hunt)
{
    for (unsigned seed = 0; seed < 8; seed++) {
        OjbCauses found;
        const Score score = hunt_in(&(World){"", 8, 1, .drift = 1e-9}, seed, &found);

        ck_assert(found.ending == OJB_ENDING_GONE || found.status == OJB_STATUS_FOUND ||
                  found.status == OJB_STATUS_NOT_REPRODUCED);
        ck_assert(score.wrong == 0 && score.runs < 1500);
    }
}
END_TEST

START_TEST(a_search_ends_when_its_failing_points_fall_silent)
{
    g_autoptr(OjbSearch) search = search_of(1, 16, (OjbProblem){.base_prior = 0.03});

    ojb_search_add(search, AT(16), NULL, (OjbTally){0, 3});
    ojb_search_add(search, AT(4), NULL, (OjbTally){500, 0});
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_RUNNING);
    ojb_search_add(search, AT(16), NULL, (OjbTally){100, 0});
    ck_assert_int_eq(ojb_search_status(search), OJB_STATUS_INCONCLUSIVE);
    ck_assert_int_eq(ojb_search_misfit(search), OJB_MISFIT_STOPPED);
}
END_TEST

START_TEST(one_pass_of_the_good_end_counts_for_less_if_the_failure_is_rare)
{
    double base[2];

    for (unsigned rare = 0; rare < 2; rare++) {
        g_autoptr(OjbSearch) search =
            search_of(1, 8, (OjbProblem){.base_prior = 0.03, .one_good_run = true});

        ojb_search_add(search, AT(8), NULL, (OjbTally){rare ? 400 : 0, 20});
        base[rare] = ojb_search_base_probability(search);
    }
    ck_assert(base[false] < 0.035 && base[true] > 0.12);
}
END_TEST

START_TEST(variants_with_the_same_suspects_are_the_same)
{
    const OjbVariant end = {{{8, 3}}};
    const OjbVariant one = ojb_variant_without(end, (OjbSuspect){0, 7});
    const OjbVariant both = ojb_variant_without(one, (OjbSuspect){0, 8});
    const OjbVariant first = ojb_variant_with((OjbVariant){0}, (OjbSuspect){1, 1});
    g_autofree char *text = ojb_variant_text(&one);

    ck_assert_str_eq(text, "8,3-0.7");
    ck_assert(!ojb_variant_holds(&one, (OjbSuspect){0, 7}));
    ck_assert(ojb_variant_equal(&both, &(OjbVariant){{{6, 3}}}));
    ck_assert(ojb_variant_equal(&first, &(OjbVariant){{{0, 1}}}));
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, nobody_is_wrongly_blamed_and_nearly_all_hunts_answer, 0,
                        G_N_ELEMENTS(worlds));
    tcase_add_loop_test(tests, a_short_range_costs_no_more_than_its_limit, 0, SHORT_TARGETS);
    tcase_add_test(tests, good_builds_that_fail_at_times_do_not_drag_a_hunt_out);
    tcase_add_test(tests, where_no_commit_can_be_made_a_mending_is_not_missed);
    tcase_add_test(tests, a_mending_that_may_be_a_hiding_build_leaves_both_commits_suspected);
    tcase_add_test(tests, builds_whose_rates_differ_seldom_make_a_culprit_of_an_older_fault);
    tcase_add_test(tests, the_good_end_has_to_pass_for_the_culprit_of_a_rare_failure);
    tcase_add_test(tests, later_commits_add_little_to_a_rare_hunt_of_published_commits);
    tcase_add_test(tests, a_higher_confidence_guards_against_builds_that_hide_an_older_fault);
    tcase_add_test(tests, a_build_that_hides_the_failure_does_not_pass_for_a_mending);
    tcase_add_test(tests, the_proof_of_a_steady_failure_takes_two_builds);
    tcase_add_test(tests, without_an_intervention_the_answer_rests_on_its_neighbours);
    tcase_add_test(tests, a_failure_that_goes_away_ends_the_hunt);
    tcase_add_test(tests, a_search_ends_when_its_failing_points_fall_silent);
    tcase_add_test(tests, one_pass_of_the_good_end_counts_for_less_if_the_failure_is_rare);
    tcase_add_test(tests, variants_with_the_same_suspects_are_the_same);
}
