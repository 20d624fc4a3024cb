#include "fixture.h"

#include "ojbisect/git/edits.h"

static void applied_free(void *applied)
{
    ojb_applied_clear(applied);
    g_free(applied);
}

static const OjbApplied *apply(const char *onto, const OjbChange *changes, unsigned count)
{
    g_autoptr(GError) error = NULL;
    OjbApplied *applied = keep(g_new0(OjbApplied, 1), applied_free);

    ck_assert_ok(ojb_history_apply(history_of("vm: {repo: vm}"), "vm", onto, changes, count,
                                   applied, &error));
    return applied;
}

static const char *files_of(const OjbApplied *applied)
{
    ck_assert_ptr_nonnull(applied->commit);
    return sh("echo $(git -C repositories/vm-*.git ls-tree --name-only %s)", applied->commit);
}

static void make_history(void)
{
    sh("repo vm; change 0 base; git checkout -qb topic; change 1 a; change 2 b\n"
       "git checkout -q main; change 4 other; merge 5 merged topic; change 6 later\n"
       "change 7 last; change 8 rework b=changed");
}

START_TEST(a_merge_is_put_on_an_older_commit_and_taken_off_a_newer)
{
    const OjbChange on = {"other", "merged"};
    const OjbChange off[] = {{"later", "merged"}, {"merged", "other"}};

    make_history();
    const OjbApplied *first = apply("base", &(OjbChange){"merged", "later"}, 1);
    ck_assert_str_eq(files_of(first), "base later");
    ck_assert_str_eq(files_of(apply("base", &on, 1)), "a b base");
    ck_assert_str_eq(files_of(apply("last", off, 2)), "base last other");

    sh("rm -rf repositories");
    ck_assert_str_eq(apply("base", &(OjbChange){"merged", "later"}, 1)->commit, first->commit);
}
END_TEST

START_TEST(a_result_that_exists_already_is_not_made_again)
{
    make_history();
    const OjbApplied *same = apply("last", &(OjbChange){"other", "merged"}, 1);

    ck_assert(same->unchanged);
    ck_assert_str_eq(same->commit, sha("vm", "last"));
    ck_assert_str_eq(apply("last", &(OjbChange){"last", "later"}, 1)->commit, sha("vm", "later"));
}
END_TEST

START_TEST(a_conflict_names_its_change_and_files)
{
    const OjbChange off[] = {{"later", "merged"}, {"merged", "other"}};

    make_history();
    const OjbApplied *applied = apply("rework", off, 2);
    ck_assert_ptr_null(applied->commit);
    ck_assert_uint_eq(applied->failed, 1);
    ck_assert(
        g_strv_equal((const char *const *)applied->conflicts, (const char *const[]){"b", NULL}));
}
END_TEST

START_TEST(changed_files_are_listed)
{
    g_autoptr(GError) error = NULL;

    make_history();
    g_auto(GStrv) files = ojb_history_changed_files(history_of("vm: {repo: vm}"), "vm",
                                                    (OjbChange){"rework", "merged"}, &error);
    ck_assert_ok(files);
    ck_assert_str_eq(keep(g_strjoinv(" ", files), g_free), "b last later");
}
END_TEST

START_TEST(a_forced_change_undoes_the_edits_in_its_way)
{
    make_history();
    ck_assert_ptr_null(apply("rework", &(OjbChange){"merged", "other"}, 1)->commit);
    ck_assert_str_eq(files_of(apply("rework", &(OjbChange){"merged", "other", true}, 1)),
                     "base last later other");
}
END_TEST

static const OjbEdits *edits_of(const char *from, const char *to)
{
    g_autoptr(GError) error = NULL;
    OjbEdits *edits =
        ojb_edits_read(history_of("vm: {repo: vm}"), "vm", (OjbChange){from, to}, &error);

    ck_assert_ok(edits);
    return keep(edits, (GDestroyNotify)ojb_edits_free);
}

/* The earlier change turns the file f from "off" to "on". */
static const struct {
    const char *later;
    OjbOverlap overlap;
} overlaps[] = {
    {"g=off", OJB_OVERLAP_NONE},
    {"f='on\\nmore'", OJB_OVERLAP_SAME_FILE},
    {"f='  on'", OJB_OVERLAP_SAME_FILE},
    {"f=auto", OJB_OVERLAP_REWRITES},
    {"f='more\\noff'", OJB_OVERLAP_UNDOES},
};

START_TEST(a_later_change_undoes_an_earlier_one_only_by_restoring_its_lines)
{
    sh("repo vm; change 0 base f=off; change 1 earlier f=on; change 2 later %s",
       overlaps[_i].later);
    ck_assert_int_eq(ojb_edits_overlap(edits_of("base", "earlier"), edits_of("earlier", "later")),
                     overlaps[_i].overlap);
}
END_TEST

void add_change_tests(TCase *tests)
{
    tcase_add_test(tests, a_merge_is_put_on_an_older_commit_and_taken_off_a_newer);
    tcase_add_test(tests, a_result_that_exists_already_is_not_made_again);
    tcase_add_test(tests, a_conflict_names_its_change_and_files);
    tcase_add_test(tests, changed_files_are_listed);
    tcase_add_test(tests, a_forced_change_undoes_the_edits_in_its_way);
    tcase_add_loop_test(tests, a_later_change_undoes_an_earlier_one_only_by_restoring_its_lines, 0,
                        G_N_ELEMENTS(overlaps));
}
