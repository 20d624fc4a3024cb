#include "suite.h"

#include "ojbisect/verdict/console.h"
#include "ojbisect/verdict/harness.h"

#define START(name) "Running test " name " ...\n"
#define TOTALS(executed, passed, failed)                                                           \
    "TOTAL: 2   EXECUTED: " #executed "   PASSED: " #passed "   FAILED: " #failed "   SKIPPED: "   \
    "1\n"

#define STF_FAILS(stage)                                                                           \
    "STF 02:00:00.476 - **FAILED** " stage " script failed. Expected return value=0 Actual=1\n"    \
    "STF 02:00:00.477 - Overall result: **FAILED**\n"

static const struct {
    OjbHarness harness;
    int status;
    const char *output;
    OjbHarnessVerdict verdict;
    const char *reason;
} runs[] = {
    {OJB_HARNESS_EXIT, 0, "One_0_FAILED", OJB_VERDICT_PASS},
    {OJB_HARNESS_EXIT, 139, "", OJB_VERDICT_FAIL},
    {OJB_HARNESS_EXIT, 125, "", OJB_VERDICT_SKIP, "125"},
    {OJB_HARNESS_EXIT, 127, "", OJB_VERDICT_ERROR, "not found"},

    {OJB_HARNESS_TKG, 0, START("One_0") "One_0_PASSED\n" TOTALS(1, 1, 0), OJB_VERDICT_PASS},
    {OJB_HARNESS_TKG, 0, "[2024-05-08T08:12:04.123Z] One_0_FAILED\r", OJB_VERDICT_FAIL},
    {OJB_HARNESS_TKG, 2, TOTALS(2, 1, 1), OJB_VERDICT_FAIL},
    {OJB_HARNESS_TKG, 0, TOTALS(0, 0, 0) "ALL TESTS PASSED", OJB_VERDICT_ERROR, "skipped"},
    {OJB_HARNESS_TKG, 0, START("One_0") "Skipped due to jvm options (x) => One_0_SKIPPED",
     OJB_VERDICT_ERROR, "skipped"},
    {OJB_HARNESS_TKG, 0, "One_0_DISABLED", OJB_VERDICT_ERROR, "skipped"},
    {OJB_HARNESS_TKG, 2, "make: *** No rule to make target '_One'", OJB_VERDICT_ERROR, "skipped"},
    {OJB_HARNESS_TKG, 0, "One_0_PASSED\n" START("One_1"), OJB_VERDICT_ERROR, "middle"},
    {OJB_HARNESS_TKG, 2, "One_0_PASSED\n", OJB_VERDICT_ERROR, "although"},
    {OJB_HARNESS_TKG, 0, " [OUT] Two_0_FAILED\nOne_0_PASSED\n", OJB_VERDICT_PASS},
    {OJB_HARNESS_TKG, 2, "Test results: no tests selected\nOne_0_FAILED", OJB_VERDICT_ERROR,
     "skipped"},
    {OJB_HARNESS_TKG, 0, "Number of PASSED tests: 0 out of 0\nOne_0_PASSED", OJB_VERDICT_ERROR,
     "skipped"},

    {OJB_HARNESS_CMDLINETESTER, 0, "Testing: a\nTest result: PASSED\n", OJB_VERDICT_PASS},
    {OJB_HARNESS_CMDLINETESTER, 0, "Testing: a\nTest result: FAILED\n", OJB_VERDICT_FAIL},
    {OJB_HARNESS_CMDLINETESTER, 0,
     "Number of PASSED tests: 8 out of 9\nNumber of FAILED tests: 1 out of 9", OJB_VERDICT_FAIL},
    {OJB_HARNESS_CMDLINETESTER, 0, "Number of FAILED tests: 0 out of 0", OJB_VERDICT_ERROR,
     "skipped"},

    {OJB_HARNESS_STF, 0, "STF 02:00:00.476 - Overall result: PASSED", OJB_VERDICT_PASS},
    {OJB_HARNESS_STF, 1, "STF 02:00:00.476 - Overall result: **FAILED**", OJB_VERDICT_FAIL},
    {OJB_HARNESS_STF, 0, "STF 02:00:00.476 - Starting", OJB_VERDICT_ERROR, "skipped"},

    {OJB_HARNESS_JTREG, 0, "Test results: passed: 1,204", OJB_VERDICT_PASS},
    {OJB_HARNESS_JTREG, 2, "Test results: passed: 3; failed: 1", OJB_VERDICT_FAIL},
    {OJB_HARNESS_JTREG, 3, "TEST RESULT: Error. Program `java' timed out\nTest results: error: 1",
     OJB_VERDICT_FAIL},
    {OJB_HARNESS_JTREG, 3, "TEST RESULT: Error. Parse Exception\nTest results: error: 1",
     OJB_VERDICT_ERROR, "could not run"},
    {OJB_HARNESS_JTREG, 0, "Test results: passed: 1; skipped: 1", OJB_VERDICT_ERROR, "skipped"},
    {OJB_HARNESS_JTREG, 0, "Test results: passed: 2; skipped: 1", OJB_VERDICT_PASS},
    {OJB_HARNESS_JTREG, 0, "Test results: passed: 1,204; skipped: 3", OJB_VERDICT_PASS},
    {OJB_HARNESS_JTREG, 3,
     "runner finished test: A.java\nError. Program `java' timed out\n"
     "Test results: error: 1",
     OJB_VERDICT_FAIL},
    {OJB_HARNESS_JTREG, 3, "Error:  A.java\nTest results: error: 1", OJB_VERDICT_ERROR, "-verbose"},
    {OJB_HARNESS_TKG, 2,
     "TEST RESULT: Error. Parse Exception\nTest results: error: 1\nOne_0_FAILED", OJB_VERDICT_ERROR,
     "could not run"},
    {OJB_HARNESS_TKG, 2, "Error: Cannot find file: A.java\nOne_0_FAILED", OJB_VERDICT_ERROR,
     "find"},
    {OJB_HARNESS_TKG, 2, STF_FAILS("setup") "One_0_FAILED", OJB_VERDICT_ERROR, "STF"},
    {OJB_HARNESS_STF, 1, STF_FAILS("teardown"), OJB_VERDICT_ERROR, "STF"},
    {OJB_HARNESS_STF, 1, STF_FAILS("execute") STF_FAILS("teardown"), OJB_VERDICT_FAIL},
    {OJB_HARNESS_JTREG, 1, "Test results: no tests selected", OJB_VERDICT_ERROR, "skipped"},
    {OJB_HARNESS_JTREG, 0, "TEST RESULT: Passed. Skipped: no AVX\nTest results: passed: 1",
     OJB_VERDICT_ERROR, "skipped"},
};

START_TEST(only_a_test_that_ran_passes_or_fails)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        const OjbOutput output = {runs[i].output, strlen(runs[i].output)};
        g_auto(OjbHarnessResult) said = ojb_harness_read(runs[i].harness, output, runs[i].status);

        ck_assert_msg(said.verdict == runs[i].verdict, "wrong verdict for '%s'", runs[i].output);
        ck_assert_has(said.reason ? said.reason : "", runs[i].reason ? runs[i].reason : "");
    }
}
END_TEST

static void note_iteration(const OjbIteration *iteration, GString *text)
{
    g_autoptr(GString) output = ojb_iteration_text(iteration);
    g_auto(OjbHarnessResult) said =
        ojb_harness_read(OJB_HARNESS_TKG, (OjbOutput){output->str, output->len}, 0);

    g_string_append_c(text, "PFE"[said.verdict]);
    if (strstr(output->str, "boom"))
        g_string_append(text, ":boom");
    if (iteration->host)
        g_string_append_printf(text, "@%s", iteration->host);
    g_string_append_c(text, ' ');
}

static const struct {
    const char *target;
    const char *log;
    const char *iterations;
} consoles[] = {
    {NULL,
     "Running on one in /w\nITERATION: 1/3\n" START("A_0") "A_0_PASSED\nITERATION: 2/3\n" START(
         "A_0") "boom\nA_0_FAILED\nRunning on two in /w\nITERATION: 3/3\n",
     "P@one F:boom@one E@two "},
    {"A",
     START("A_0") "A_0_PASSED(ITER_1)\nA_0_PASSED(ITER_2)\nA_0_PASSED (success rate: 2/2)\n" START(
         "A_1") "A_1_PASSED(ITER_1)\nboom\nA_1_FAILED(ITER_2)\nA_1_FAILED\n",
     "P F:boom "},
    {"A_0", START("A_0") "A_0_PASSED\n" START("AB_0") "boom\nAB_0_FAILED\n", "P "},
    {NULL, "A_0_PASSED\nA_1_SKIPPED\nA_0_PASSED\n" START("A_1"), "P E "},
    {NULL, "A_0_PASSED\n" TOTALS(1, 1, 0) "B_0_FAILED\n" TOTALS(1, 0, 1), "F "},
};

START_TEST(a_console_log_is_split_into_its_iterations)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    g_autoptr(GArray) iterations = ojb_console_split(
        (OjbOutput){consoles[_i].log, strlen(consoles[_i].log)}, consoles[_i].target);

    for (unsigned i = 0; i < iterations->len; i++)
        note_iteration(&g_array_index(iterations, OjbIteration, i), seen);
    ck_assert_str_eq(seen->str, consoles[_i].iterations);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, only_a_test_that_ran_passes_or_fails);
    tcase_add_loop_test(tests, a_console_log_is_split_into_its_iterations, 0,
                        G_N_ELEMENTS(consoles));
}
