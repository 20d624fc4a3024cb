#include "fixture.h"

static const GPtrArray *replay(OjbHistory *history, const char *merge)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *commits = ojb_history_replay(history, "vm", merge, &error);

    ck_assert_ok(commits);
    return keep(commits, (GDestroyNotify)g_ptr_array_unref);
}

static const OjbReplayed *nth(const GPtrArray *commits, unsigned index)
{
    ck_assert_uint_lt(index, commits->len);
    return commits->pdata[index];
}

static const char *files_of(const char *commit)
{
    return sh("echo $(git -C repositories/vm-*.git ls-tree --name-only %s)", commit);
}

static const char *revert(OjbHistory *history, const char *commit, const char *onto)
{
    g_autoptr(GError) error = NULL;
    char *reverted = NULL;

    ck_assert_ok(ojb_history_revert(history, "vm", commit, onto, &reverted, &error));
    return keep(reverted, g_free);
}

/* Git marks an object that it would write again by touching its file, so those times are left out.
 */
static const char *state_of_vm(void)
{
    return sh("find vm -path '*/objects/*' -printf '%%p %%s\\n' -o -printf '%%p %%T@\\n' | sort");
}

static void make_pull_request(void)
{
    sh("repo vm; change 0 base; git checkout -qb topic; change 1 a; change 2 b; change 3 c\n"
       "git checkout -q main; change 4 other; merge 5 merged topic; change 6 later");
}

START_TEST(a_pull_request_is_replayed_onto_the_first_parent)
{
    make_pull_request();
    const char *before = state_of_vm();
    OjbHistory *history = history_of("vm: {repo: vm}");
    const GPtrArray *commits = replay(history, "merged");

    ck_assert_uint_eq(commits->len, 3);
    ck_assert_str_eq(nth(commits, 0)->original, sha("vm", "a"));
    ck_assert_str_eq(files_of(nth(commits, 0)->replayed), "a base other");
    ck_assert_str_eq(files_of(nth(commits, 1)->replayed), "a b base other");
    ck_assert_str_eq(nth(commits, 2)->replayed, sha("vm", "merged"));
    ck_assert_uint_eq(replay(history, "later")->len, 0);
    ck_assert_ptr_nonnull(revert(history, "merged", "later"));
    ck_assert_str_eq(state_of_vm(), before);

    sh("rm -rf repositories");
    ck_assert_str_eq(nth(replay(history_of("vm: {repo: vm}"), "merged"), 1)->replayed,
                     nth(commits, 1)->replayed);
}
END_TEST

START_TEST(a_replay_goes_on_where_the_author_resolved_a_conflict)
{
    sh("repo vm; change 0 base f=0; git checkout -qb topic; change 1 a; change 2 clash f=1\n"
       "change 3 b; git checkout -q main; change 4 other f=2; git checkout -q topic\n"
       "git merge -q main || true; change 5 resolved f=3; change 6 c\n"
       "git checkout -q main; merge 7 merged topic");
    const GPtrArray *commits = replay(history_of("vm: {repo: vm}"), "merged");

    ck_assert_uint_eq(commits->len, 5);
    ck_assert_ptr_nonnull(nth(commits, 0)->replayed);
    ck_assert_ptr_null(nth(commits, 1)->replayed);
    ck_assert_ptr_null(nth(commits, 2)->replayed);
    ck_assert_str_eq(nth(commits, 3)->subject, "resolved");
    ck_assert_str_eq(files_of(nth(commits, 3)->replayed), "a b f");
}
END_TEST

START_TEST(an_authors_clean_merge_of_the_main_line_is_no_suspect)
{
    sh("repo vm; change 0 base; git checkout -qb topic; change 1 a; git checkout -q main\n"
       "change 2 other; git checkout -q topic; merge 3 update main; change 4 b\n"
       "git checkout -q main; merge 5 merged topic");
    const GPtrArray *commits = replay(history_of("vm: {repo: vm}"), "merged");

    ck_assert_uint_eq(commits->len, 2);
    ck_assert_str_eq(nth(commits, 1)->subject, "b");
}
END_TEST

START_TEST(a_revert_takes_out_a_commit_or_a_whole_merge)
{
    make_pull_request();
    sh("cd vm; change 7 rework b=changed");
    OjbHistory *history = history_of("vm: {repo: vm}");

    ck_assert_str_eq(files_of(revert(history, "merged", "later")), "base later other");
    ck_assert_str_eq(files_of(revert(history, "b", "later")), "a base c later other");
    ck_assert_ptr_null(revert(history, "merged", "rework"));
}
END_TEST

void add_replay_tests(TCase *tests)
{
    tcase_add_test(tests, a_pull_request_is_replayed_onto_the_first_parent);
    tcase_add_test(tests, a_replay_goes_on_where_the_author_resolved_a_conflict);
    tcase_add_test(tests, an_authors_clean_merge_of_the_main_line_is_no_suspect);
    tcase_add_test(tests, a_revert_takes_out_a_commit_or_a_whole_merge);
}
