#include "suite.h"

#include "ojbisect/verdict/judge.h"

typedef struct {
    const char *test; /* the recipe's section */
    const char *output;
    OjbJobPart part;
    OjbOutcome outcome;
} Case;

/* With aqa-tests' verbosity, jtreg names only the tests that fail. */
#define JTREG_FAILS(name)                                                                          \
    "TEST: " name "\nTEST RESULT: Failed. Execution failed\nTest results: passed: 8; failed: 1\n"

static const Case cases[] = {
    {"run: t", "", {0}, OJB_OUTCOME_PASS},
    {"run: t", "", {.status = 1}, OJB_OUTCOME_FAIL},
    {"run: t", "", {OJB_END_SIGNALLED, 139}, OJB_OUTCOME_FAIL},
    {"run: t", "", {.status = 125}, OJB_OUTCOME_ERROR},
    {"run: t", "", {.status = 127}, OJB_OUTCOME_ERROR},
    {"run: t", "", {OJB_END_LOST, 1}, OJB_OUTCOME_ERROR},
    {"fail_on: ^K0340$", "\xfd\xfe\nK0340\n", {.status = 1}, OJB_OUTCOME_FAIL},
    {"fail_on: ^K0340$", "K0340\r\n", {.status = 1}, OJB_OUTCOME_FAIL},
    {"fail_on: K0340", "K0341\n", {.status = 1}, OJB_OUTCOME_OTHER},
    {"fail_on: K0340", "K0340\n", {0}, OJB_OUTCOME_PASS},
    {"fail_on: K0340", "K0340\n", {OJB_END_TIMED_OUT}, OJB_OUTCOME_OTHER},
    {"fail_on: K0340, on_timeout: fail", "", {OJB_END_TIMED_OUT}, OJB_OUTCOME_FAIL},
    {"require: remote", "local\n", {0}, OJB_OUTCOME_ERROR},
    {"require: remote", "local\n", {.status = 1}, OJB_OUTCOME_FAIL},
    {"run: t", "", {.service_died = true, .note = (char *)"died"}, OJB_OUTCOME_ERROR},
    {"fail_on: abort", "abort\n", {.service_died = true, .note = (char *)"died"}, OJB_OUTCOME_FAIL},
    /* A test that something else killed has no result, unless it had shown the failure. */
    {"run: t", "", {OJB_END_SIGNALLED, 137}, OJB_OUTCOME_ERROR},
    {"run: t", "java.io.IOException: as expected\n", {.status = 143}, OJB_OUTCOME_ERROR},
    {"harness: tkg",
     "/bin/sh: line 5:  7301 Killed    java T\nA_0_FAILED\n",
     {0},
     OJB_OUTCOME_ERROR},
    {"fail_on: K0340", "K0340\n", {.status = 137}, OJB_OUTCOME_FAIL},
    /* TKG's own programs run on the JDK under test. */
    {"harness: tkg", "Unhandled exception\n", {.status = 2}, OJB_OUTCOME_FAIL},
    {"harness: tkg, fail_on: K0340", "Unhandled exception\n", {.status = 2}, OJB_OUTCOME_OTHER},
    {"run: t", "Unhandled exception\n", {0}, OJB_OUTCOME_PASS},
    /* What a subtest that passed has printed is no symptom of another one. */
    {"harness: tkg, fail_on: K0340", "K0340\nA_0_PASSED\nK1\nA_1_FAILED\n", {0}, OJB_OUTCOME_OTHER},
    {"harness: tkg, subtest: A_0", "A_0_PASSED\nA_1_FAILED\n", {0}, OJB_OUTCOME_PASS},
    {"harness: jtreg, subtest: a/B.java", JTREG_FAILS("a/B.java"), {.status = 2}, OJB_OUTCOME_FAIL},
    {"harness: jtreg, subtest: a/B.java", JTREG_FAILS("a/C.java"), {.status = 2}, OJB_OUTCOME_PASS},
    {"harness: cmdlinetester, subtest: b",
     "Testing: a\nTest result: FAILED\nTesting: b\n",
     {OJB_END_TIMED_OUT},
     OJB_OUTCOME_FAIL},
    {"harness: cmdlinetester, subtest: b", "Testing: a\n", {OJB_END_TIMED_OUT}, OJB_OUTCOME_OTHER},
    /* Below, scores above 10 fail. */
    {"metric: 't=(\\S+)'", "t=99\nt=9.5\n", {0}, OJB_OUTCOME_PASS},
    {"metric: 't=(\\S+)'", "t=1.1e1\n", {0}, OJB_OUTCOME_FAIL},
    {"metric: 't=(\\S+)'", "t=1,200\n", {0}, OJB_OUTCOME_ERROR},
    {"metric: 't=(\\S+)'", "t=99\n", {.status = 1}, OJB_OUTCOME_OTHER},
};

static OjbOutcome judge(const Case *item, const OjbSymptom *hunted)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strdup_printf("test: {%s}", item->test);
    g_autoptr(OjbRecipe) recipe = ojb_recipe_parse(text, strlen(text), "/ojbisect.yaml", &error);
    OjbJobPart part = item->part;

    ck_assert_ok(recipe);
    g_autoptr(OjbJudge) judge = ojb_judge_new(&recipe->test, hunted, &error);
    ck_assert_ok(judge);
    ojb_judge_set_cut(judge, (OjbCut){10, true});
    part.log = (char *)"log";
    ojb_test_write(part.log, item->output);
    g_autoptr(GArray) verdicts = ojb_judge_part(judge, NULL, &part, NULL, &error);
    ck_assert_ok(verdicts);
    ck_assert_uint_eq(verdicts->len, 1);
    return g_array_index(verdicts, OjbRunVerdict, 0).outcome;
}

START_TEST(a_run_gets_its_outcome)
{
    ck_assert_int_eq(judge(&cases[_i], NULL), cases[_i].outcome);
}

START_TEST(only_the_reported_symptom_is_the_failure_unless_the_recipe_names_one)
{
    g_autoptr(OjbSymptom) hunted = ojb_symptom_new(OJB_SYMPTOM_EXCEPTION);
    Case item = {"run: t", "java.lang.ClassCastException: K0340\n", {.status = 1}};

    hunted->exception = g_strdup("java.lang.ClassCastException");
    ck_assert_int_eq(judge(&item, hunted), OJB_OUTCOME_FAIL);
    item.output = "java.net.BindException: Address already in use\n";
    ck_assert_int_eq(judge(&item, hunted), OJB_OUTCOME_OTHER);
    item.test = "fail_on: Bind";
    ck_assert_int_eq(judge(&item, hunted), OJB_OUTCOME_FAIL);
}

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_run_gets_its_outcome, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, only_the_reported_symptom_is_the_failure_unless_the_recipe_names_one);
}
