#include "suite.h"

#include "ojbisect/runner/set.h"

#define ITEMS 24

static bool describe(void *data G_GNUC_UNUSED, const bool *members G_GNUC_UNUSED,
                     OjbSubject *subject, GError **error G_GNUC_UNUSED)
{
    subject->product = g_get_current_dir();
    return true;
}

/* `data` counts the runs. */
static bool before_run(void *data, const bool *members, OjbRunContext *run,
                       GError **error G_GNUC_UNUSED)
{
    ++*(unsigned *)data;
    g_ptr_array_add(run->env, g_strdup_printf("STATUS=%d", members[5] && members[17]));
    return true;
}

static unsigned find_pair(OjbSession *session)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRunner) runner = ojb_runner_new(session, NULL, NULL, &error);
    unsigned runs = 0;
    const OjbSetQuestion question = {"pair", ITEMS, NULL, describe, before_run, NULL, &runs};
    OjbProblem problem = ojb_evidence_problem(session->recipe);
    g_auto(OjbSet) set = {0};

    ck_assert_ok(runner && ojb_runner_find_set(runner, &question, &problem, &set, &error));
    ck_assert_int_eq(set.status, OJB_STATUS_FOUND);
    ck_assert_uint_eq(set.items->len, 2);
    ck_assert_uint_eq(g_array_index(set.items, unsigned, 0), 5);
    ck_assert_uint_eq(g_array_index(set.items, unsigned, 1), 17);
    return runs;
}

START_TEST(a_question_asked_again_is_answered_from_the_stored_runs)
{
    const char *text = "test: {run: exit $STATUS, env: {STATUS: 127}}";
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRecipe) recipe = ojb_recipe_parse(text, strlen(text), "/ojbisect.yaml", &error);
    g_autoptr(OjbStore) store = ojb_store_open("state", OJB_STORE_CREATE, &error);

    ck_assert_ok(recipe && store);
    g_autoptr(OjbSession) session =
        ojb_session_create(store, OJB_SESSION_SWAP, "pair", recipe, NULL, &error);
    ck_assert_ok(session);
    ck_assert_uint_gt(find_pair(session), 0);
    ck_assert_uint_eq(find_pair(session), 0);
}

START_TEST(only_runs_that_say_something_of_a_point_change_its_streak)
{
    const OjbRun lost = {.outcome = OJB_OUTCOME_ERROR, .trouble = OJB_TROUBLE_LOST};
    const OjbRun skip = {.outcome = OJB_OUTCOME_ERROR, .trouble = OJB_TROUBLE_SKIP};

    ck_assert_uint_eq(ojb_streak_after(3, &(OjbRun){.outcome = OJB_OUTCOME_OTHER}), 4);
    ck_assert_uint_eq(ojb_streak_after(3, &(OjbRun){.outcome = OJB_OUTCOME_FAIL}), 0);
    ck_assert_uint_eq(ojb_streak_after(3, &lost), 3);
    ck_assert_uint_eq(ojb_streak_after(3, &skip), OJB_MAX_STREAK);
}

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, a_question_asked_again_is_answered_from_the_stored_runs);
    tcase_add_test(tests, only_runs_that_say_something_of_a_point_change_its_streak);
}
