#include "suite.h"

#include "ojbisect/runner/set.h"

#define ITEMS 24

static bool describe(void *data G_GNUC_UNUSED, const bool *members, OjbRunSpec *spec,
                     GError **error G_GNUC_UNUSED)
{
    spec->product = g_get_current_dir();
    spec->env = g_environ_setenv(NULL, "STATUS", members[5] && members[17] ? "1" : "0", TRUE);
    return true;
}

static bool count_run(void *runs, const bool *members G_GNUC_UNUSED,
                      const OjbRun *run G_GNUC_UNUSED, OjbRunVerdict *verdict G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    ++*(unsigned *)runs;
    return true;
}

static unsigned find_pair(OjbSession *session)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRunner) runner = ojb_runner_new(session, NULL, NULL, &error);
    unsigned runs = 0;
    const OjbSetQuestion question = {"pair", ITEMS, NULL, describe, count_run, &runs};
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

/* One letter for each run: pass, other, lost or skip. Gives the number of the run that skips. */
static unsigned skipped_at(OjbSkipRule start, const char *letters)
{
    g_auto(OjbSkipRule) rule = start;
    unsigned at = 0;

    for (unsigned i = 0; letters[i]; i++) {
        OjbRun run = {.point = "1", .outcome = OJB_OUTCOME_ERROR};

        if (letters[i] == 'p' || letters[i] == 'o')
            run.outcome = letters[i] == 'p' ? OJB_OUTCOME_PASS : OJB_OUTCOME_OTHER;
        else
            run.trouble = letters[i] == 'l' ? OJB_TROUBLE_LOST : OJB_TROUBLE_SKIP;
        at = ojb_skip_rule_add(&rule, &run) ? i + 1 : at;
    }
    return at;
}

START_TEST(a_point_is_skipped_once_after_unusable_runs_in_a_row)
{
    ck_assert_uint_eq(skipped_at((OjbSkipRule){0}, "oooooooooooo"), 10);
    ck_assert_uint_eq(skipped_at((OjbSkipRule){0}, "ooooopooooo"), 0);
    ck_assert_uint_eq(skipped_at((OjbSkipRule){0}, "ooooolooooo"), 11);
    ck_assert_uint_eq(skipped_at((OjbSkipRule){0}, "ps"), 2);
    ck_assert_uint_eq(skipped_at((OjbSkipRule){.counts_others = true}, "oooooooooooo"), 0);
    ck_assert_uint_eq(skipped_at((OjbSkipRule){.early = true}, "oooo"), 3);
    ck_assert_uint_eq(skipped_at((OjbSkipRule){.early = true}, "poooo"), 0);
}

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, a_question_asked_again_is_answered_from_the_stored_runs);
    tcase_add_test(tests, a_point_is_skipped_once_after_unusable_runs_in_a_row);
}
