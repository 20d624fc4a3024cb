#include "fixture.h"

#include "ojbisect/git/graph.h"

static const OjbGraph *graph_of_vm(void)
{
    g_autoptr(GError) error = NULL;
    OjbGraph *graph = ojb_graph_open(history_of("vm: {repo: vm}"), "vm", &error);

    ck_assert_ok(graph);
    return keep(graph, (GDestroyNotify)ojb_graph_free);
}

static const char *replay(const char *commit, const char *onto, OjbOnConflict rule)
{
    g_autoptr(GError) error = NULL;
    char *made = NULL;

    ck_assert_ok(ojb_graph_merge(graph_of_vm(), onto, commit, rule, &made, &error));
    return keep(made, g_free);
}

/* "FILE:TEXT" for each of its files. */
static const char *files_of(const char *commit)
{
    return sh("echo $(git -C repositories/vm-*.git grep '' %s | cut -d: -f2-)", commit);
}

/* Git touches the file of an object that it would write again, so those times are left out. */
static const char *state_of_vm(void)
{
    return sh("find vm -path '*/objects/*' -printf '%%p %%s\\n' -o -printf '%%p %%T@\\n' | sort");
}

START_TEST(a_replay_is_the_same_each_time_and_leaves_the_users_clone_alone)
{
    sh("repo vm; change 0 base; git checkout -qb topic; change 1 a; change 2 b\n"
       "git checkout -q main; change 4 other");
    const char *before = state_of_vm();
    const char *made = replay("a", "other", OJB_CONFLICT_FAILS);

    ck_assert_str_eq(files_of(made), "a:a base:base other:other");
    ck_assert(!ojb_graph_is_original(graph_of_vm(), made));
    ck_assert_str_eq(replay("b", "base", OJB_CONFLICT_FAILS), sha("vm", "b"));
    ck_assert_str_eq(state_of_vm(), before);

    sh("rm -rf repositories");
    ck_assert_str_eq(replay("a", "other", OJB_CONFLICT_FAILS), made);
}
END_TEST

START_TEST(conflicts_fail_or_go_to_one_side)
{
    sh("repo vm; change 0 base f=0 g=0; git checkout -qb topic; git rm -q g; change 1 clash f=1 "
       "h=1\n"
       "git checkout -q main; change 2 other f=2 g=2");

    ck_assert_ptr_null(replay("clash", "other", OJB_CONFLICT_FAILS));
    ck_assert_str_eq(files_of(replay("clash", "other", OJB_CONFLICT_KEEPS)), "f:2 g:2 h:1");
    ck_assert_str_eq(files_of(replay("clash", "other", OJB_CONFLICT_TAKES)), "f:1 h:1");
}
END_TEST

START_TEST(a_line_ends_at_what_is_known_whatever_the_dates)
{
    g_autoptr(GError) error = NULL;

    sh("repo vm; change 90 base; change 80 fork; git checkout -qb topic; change 1 a; change 2 b\n"
       "git checkout -q main; for n in 1 2 3 4 5 6 7; do change 0 m$n; done");
    g_autoptr(GPtrArray) line =
        ojb_graph_line(graph_of_vm(), "b", (const char *[]){"m7", NULL}, &error);

    ck_assert_ok(line);
    ck_assert_uint_eq(line->len, 2);
    ck_assert_str_eq(((const OjbCommit *)line->pdata[0])->subject, "a");
}
END_TEST

void add_replay_tests(TCase *tests)
{
    tcase_add_test(tests, a_replay_is_the_same_each_time_and_leaves_the_users_clone_alone);
    tcase_add_test(tests, conflicts_fail_or_go_to_one_side);
    tcase_add_test(tests, a_line_ends_at_what_is_known_whatever_the_dates);
}
