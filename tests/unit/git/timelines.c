#include "fixture.h"

#define BOTH "vm: {repo: vm}, gc: {repo: gc}"

static void make_both(void)
{
    sh("(repo vm; change 0 v0; change 2 v1; change 5 v2; change 6 v3)\n"
       "(repo gc; change 0 g0; change 1 g1; change 4 g2; change 9 g3)");
}

/* Two releases, each with a fix of its own. */
static void make_releases(void)
{
    sh("repo vm; change 0 m0; change 1 m1; change 3 m2; change 6 m3; change 9 m4\n"
       "git checkout -q m1; change 2 fix-a; change 4 old\n"
       "git checkout -q m3; change 7 fix-b; change 8 new");
}

START_TEST(ranges_are_read_as_people_write_them)
{
    static const char *const forms[][3] = {
        {"a1b2..c3d4", "a1b2", "c3d4"},
        {" a1b2 ... c3d4\r\n", "a1b2", "c3d4"},
        {"a1b2…c3d4", "a1b2", "c3d4"},
        {"v0.46.0..v0.48.0", "v0.46.0", "v0.48.0"},
        {"..c3d4", NULL, "c3d4"},
        {"a1b2..", "a1b2", "HEAD"},
        {"topic/x", "topic/x", "topic/x"},
        {"https://example.org/o/r/compare/a1b2...topic%2Fx?w=1#diff", "a1b2", "topic/x"},
        {"https://example.org/o/r/commit/c3d4", "c3d4", "c3d4"},
    };
    static const char *const mistakes[] = {"", "..", "a..b..c", "a....b",
                                           "https://example.org/o/r/pull/1"};

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(OjbRange) range = ojb_range_parse("vm", forms[i][0], &error);

        ck_assert_ok(range);
        ck_assert_pstr_eq(range->good, forms[i][1]);
        ck_assert_str_eq(range->bad, forms[i][2]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;

        ck_assert_ptr_null(ojb_range_parse("vm", mistakes[i], &error));
        ck_assert_has(error->message, "for --vm");
    }
}
END_TEST

START_TEST(chains_merge_by_time_and_turn_round_for_a_fix)
{
    make_both();
    OjbHistory *history = history_of(BOTH);
    const OjbTimeline *timeline = timeline_of(history, "gc=g0..g3 vm=v0..main", false);
    ck_assert_str_eq(story(timeline), "g1 v1 g2 v2 v3 g3");

    const OjbPoint point = ojb_timeline_point_of(timeline, 0, 2);
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(timeline, &point);
    ck_assert_str_eq(ojb_candidate_get(candidate, "vm"), sha("vm", "v2"));
    ck_assert_str_eq(ojb_candidate_get(candidate, "gc"), sha("gc", "g2"));

    timeline = timeline_of(history, "gc=g0..g3 vm=v0..v3", true);
    ck_assert_str_eq(story(timeline), "-g3 -v3 -v2 -g2 -v1 -g1");
    ck_assert_str_eq(timeline->chains[0].start, sha("vm", "v3"));
    ck_assert_str_eq(ojb_candidate_get(timeline->end, "vm"), sha("vm", "v0"));
}
END_TEST

START_TEST(merges_name_their_pull_requests)
{
    sh("repo vm; change 0 v0; git checkout -qb topic; change 1 inner; git checkout -q main\n"
       "merge 7 merged topic; git commit -q --allow-empty -m 'Squash it (#8)'\n"
       "git remote add origin git@github.example:fork/vm.git\n"
       "git remote add upstream https://user:secret@github.example/team/vm.git");
    const OjbTimeline *timeline = timeline_of(history_of("vm: {repo: vm}"), "vm=v0..main", false);
    g_autofree char *url = ojb_chain_pull_request_url(timeline->chains, timeline->chains->steps);

    ck_assert_str_eq(story(timeline), "#7 #8");
    ck_assert_str_eq(url, "https://github.example/team/vm/pull/7");
}
END_TEST

START_TEST(a_good_end_inside_a_pull_request_leaves_out_what_it_contains)
{
    sh("repo vm; change 0 v0; change 1 v1; git checkout -qb topic; change 2 inner\n"
       "git checkout -q main; change 3 v2; merge 4 merged topic; change 5 v3");
    const OjbTimeline *timeline = timeline_of(history_of("vm: {repo: vm}"), "vm=inner..v3", false);

    ck_assert_str_eq(story(timeline), "Merge pull request #4 from topic v3");
    ck_assert_str_eq(timeline->chains->start, sha("vm", "inner"));
}
END_TEST

START_TEST(a_good_end_is_reached_by_whatever_parent)
{
    sh("repo vm; change 0 m0; git checkout -qb topic; change 1 t1; git checkout -q main\n"
       "change 2 m1; change 3 m2; git checkout -q topic; git merge -qm foxtrot main\n"
       "git checkout -q --orphan new; git rm -qrf .; change 4 n0\n"
       "git merge -q --allow-unrelated-histories -m import topic; change 5 n1");

    ck_assert_str_eq(story(timeline_of(history_of("vm: {repo: vm}"), "vm=m1..n1", false)),
                     "m2 foxtrot import n1");
}
END_TEST

static const OjbTimeline *limited(const char *also_good, const char *skip, const char *path,
                                  GError **error)
{
    g_autoptr(GPtrArray) ranges = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_range_free);
    OjbRange *range = ojb_range_new("vm", "v0", "v4");

    g_ptr_array_add(ranges, range);
    if (also_good)
        g_ptr_array_add(range->also_good, g_strdup(also_good));
    if (skip)
        g_ptr_array_add(range->skips, g_strdup(skip));
    if (path)
        g_ptr_array_add(range->paths, g_strdup(path));
    return keep(ojb_timeline_make(history_of("vm: {repo: vm}"), ranges, false, error),
                (GDestroyNotify)ojb_timeline_free);
}

START_TEST(good_commits_skips_and_paths_limit_the_suspects)
{
    sh("repo vm; change 0 v0; change 1 v1 jit/a=1; change 2 v2; change 3 v3 jit/a=2; change 4 v4\n"
       "git checkout -q v2; change 5 release");
    g_autoptr(GError) error = NULL;

    ck_assert_str_eq(story(limited("release", NULL, NULL, NULL)), "v3 v4");

    const OjbCommitChain *chain = limited(NULL, "v1..v4", "./jit/", NULL)->chains;
    for (unsigned position = 1; position <= 4; position++) {
        ck_assert_int_eq(ojb_chain_is_skipped(chain, position), position == 2 || position == 3);
        ck_assert_int_eq(chain->steps[position - 1].outside, position % 2 == 0);
    }
    ck_assert_ptr_null(limited(NULL, NULL, "gc", &error));
    ck_assert_has(error->message, "no commit in the range of vm touches 'gc'");
    g_clear_error(&error);
    ck_assert_ptr_null(limited(NULL, "v3..v1", NULL, &error));
    ck_assert_has(error->message, "no commits to skip");
}
END_TEST

START_TEST(release_tags_are_joined_through_their_merge_base)
{
    make_releases();
    OjbHistory *history = history_of("vm: {repo: vm, web: 'https://example.org/vm'}");
    const OjbTimeline *timeline = timeline_of(history, "vm=old..new", false);
    g_autofree char *url = ojb_chain_compare_url(timeline->chains, 0, 1);

    ck_assert_str_eq(story(timeline), "-old -fix-a m2 m3 fix-b new");
    ck_assert_str_eq(ojb_chain_head(timeline->chains, 0), sha("vm", "old"));
    ck_assert_str_eq(ojb_chain_head(timeline->chains, 2), sha("vm", "m1"));
    ck_assert_str_eq(url, sh("echo https://example.org/vm/compare/%s...%s", sha("vm", "fix-a"),
                             sha("vm", "old")));
    ck_assert_str_eq(story(timeline_of(history, "vm=old..new", true)),
                     "-new -fix-b -m3 -m2 fix-a old");
}
END_TEST

START_TEST(a_release_branch_that_took_in_the_main_line_turns_there)
{
    sh("repo vm; change 0 m0; change 1 m1; change 2 m2; change 8 m3\n"
       "git checkout -q m0; change 3 early; merge 4 caught-up m2; change 5 old");
    const OjbTimeline *timeline = timeline_of(history_of("vm: {repo: vm}"), "vm=old..m3", false);

    ck_assert_str_eq(story(timeline), "-old -Merge pull request #4 from m2 m3");
    ck_assert_str_eq(ojb_chain_head(timeline->chains, 2), sha("vm", "m2"));
}
END_TEST

START_TEST(without_a_good_commit_priors_fall_with_age)
{
    make_both();
    const OjbTimeline *timeline = timeline_of(history_of(BOTH), "vm=..v3", false);
    const OjbStep *steps = timeline->chains->steps;

    ck_assert(timeline->open_ended);
    ck_assert_str_eq(story(timeline), "v1 v2 v3");
    ck_assert(steps[0].weight < steps[1].weight && steps[1].weight < steps[2].weight);
}
END_TEST

START_TEST(without_a_good_commit_a_long_history_is_cut_with_a_warning)
{
    sh("repo vm; for n in $(seq 2100); do printf 'commit refs/heads/main\\n"
       "committer T <t@example.org> %%d +0000\\ndata 1\\nx\\n' $n; done | git fast-import --quiet");

    ck_assert_uint_eq(timeline_of(history_of("vm: {repo: vm}"), "vm=..main", false)->length, 2000);
    ck_assert_has(notes(), "goes back 2000 commits of vm");
}
END_TEST

START_TEST(unnamed_components_are_held_at_the_bad_date)
{
    make_both();
    sh("cd gc; git checkout -qb side g1; change 3 s1; change 7 s2; git checkout -q main");
    const OjbTimeline *timeline = timeline_of(history_of(BOTH), "vm=v0..v2", false);
    ck_assert_uint_eq(timeline->n_chains, 1);
    ck_assert_str_eq(timeline->dated[0], "gc");
    ck_assert_str_eq(ojb_candidate_get(timeline->end, "gc"), sha("gc", "g2"));

    timeline =
        timeline_of(history_of("vm: {repo: vm}, gc: {repo: gc, ref: side}"), "vm=v0..v2", false);
    ck_assert_str_eq(ojb_candidate_get(timeline->end, "gc"), sha("gc", "s1"));

    /* A component that is held at a later commit does not move the date. */
    timeline = timeline_of(history_of(BOTH ", lib: {repo: gc}"), "vm=v0..v1 gc=g3..g3", false);
    ck_assert_uint_eq(timeline->n_chains, 1);
    ck_assert_str_eq(ojb_candidate_get(timeline->end, "gc"), sha("gc", "g3"));
    ck_assert_str_eq(ojb_candidate_get(timeline->end, "lib"), sha("gc", "g1"));
}
END_TEST

START_TEST(pins_are_completed_at_the_newest_date)
{
    make_both();
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbCandidate) pins = ojb_candidate_parse("gc=g2", &error);
    g_autoptr(OjbCandidate) whole = ojb_history_complete(history_of(BOTH), pins, &error);

    ck_assert_ok(whole);
    ck_assert_str_eq(ojb_candidate_get(whole, "vm"), sha("vm", "v1"));
    ck_assert_str_eq(ojb_candidate_get(whole, "gc"), sha("gc", "g2"));
}
END_TEST

START_TEST(commits_that_touch_only_unlikely_paths_weigh_less)
{
    sh("repo vm; change 0 v0 src/a.c=0 doc/old.txt=0; change 1 docs doc/deep/a.txt=1 README.md=1\n"
       "change 2 mixed doc/deep/a.txt=2 src/a.c=2; git rm -rq doc; change 3 removal src/b.md=3\n"
       "chmod +x src/a.c; change 4 mode README.md=4; change 5 lookalike docs/a.txt=5");
    const OjbTimeline *timeline = timeline_of(
        history_of("vm: {repo: vm, unlikely: ['doc/**', '**/*.md']}"), "vm=v0..main", false);
    const bool unlikely[] = {true, false, true, false, false};

    for (unsigned i = 0; i < G_N_ELEMENTS(unlikely); i++) {
        const OjbStep *step = &timeline->chains->steps[i];

        ck_assert_msg(unlikely[i] ? step->weight > 0 && step->weight < 1 : step->weight == 1,
                      "%s weighs %g", step->subject, step->weight);
    }
}
END_TEST

START_TEST(mistaken_ranges_name_their_cause)
{
    make_both();
    sh("cd vm; git checkout -q --orphan other; change 7 alone");
    OjbHistory *history = history_of(BOTH);

    ck_assert_has(refusal(history, "vm=v3..v1"), "'v1' is an ancestor of 'v3'");
    ck_assert_has(refusal(history, "vm=v1..v1 gc=g1"), "nothing to search");
    ck_assert_has(refusal(history, "vm=v0..v1 vm=v1..v2"), "two ranges for 'vm'");
    ck_assert_has(refusal(history, "vm=v0..alone"), "unrelated histories");
    ck_assert_has(refusal(history, "vm=v0..g1"), "unknown revision 'g1' of vm");
    ck_assert_has(refusal(history, "vm=v0..--all"), "unknown revision '--all'");
    ck_assert_has(refusal(history, "jit=v0..v1"), "unknown component 'jit'");
}
END_TEST

START_TEST(a_damaged_stored_timeline_is_refused)
{
    make_both();
    g_autoptr(json_t) json =
        ojb_timeline_to_json(timeline_of(history_of(BOTH), "vm=v0..v3 gc=g0..g3", false));
    g_autoptr(GError) error = NULL;

    json_array_set_new(json_object_get(json, "order"), 0, json_integer(0));
    ck_assert_ptr_null(ojb_timeline_from_json(json, &error));
    ck_assert_has(error->message, "damaged");
}
END_TEST

void add_timeline_tests(TCase *tests)
{
    tcase_add_test(tests, ranges_are_read_as_people_write_them);
    tcase_add_test(tests, chains_merge_by_time_and_turn_round_for_a_fix);
    tcase_add_test(tests, merges_name_their_pull_requests);
    tcase_add_test(tests, a_good_end_inside_a_pull_request_leaves_out_what_it_contains);
    tcase_add_test(tests, a_good_end_is_reached_by_whatever_parent);
    tcase_add_test(tests, good_commits_skips_and_paths_limit_the_suspects);
    tcase_add_test(tests, release_tags_are_joined_through_their_merge_base);
    tcase_add_test(tests, a_release_branch_that_took_in_the_main_line_turns_there);
    tcase_add_test(tests, without_a_good_commit_priors_fall_with_age);
    tcase_add_test(tests, without_a_good_commit_a_long_history_is_cut_with_a_warning);
    tcase_add_test(tests, unnamed_components_are_held_at_the_bad_date);
    tcase_add_test(tests, pins_are_completed_at_the_newest_date);
    tcase_add_test(tests, commits_that_touch_only_unlikely_paths_weigh_less);
    tcase_add_test(tests, mistaken_ranges_name_their_cause);
    tcase_add_test(tests, a_damaged_stored_timeline_is_refused);
}
