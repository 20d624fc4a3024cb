#include "suite.h"

#include "../../../src/triage/night_log.h"

/* The failure is from a real run of TKG, shortened. */
static const char tap[] =
    "# AQACert.log content: \n"
    "# DETECTED_JAVA_VERSION=openjdk version \"17.0.11\" 2024-04-16\n"
    "# OpenJ9   - bfaeffa72\n"
    "# Hostname: vm\n"
    "\n"
    "#SHAs.txt content: \n"
    "#   Fetch URL: https://example.org/adoptium/TKG.git\n"
    "# sha:\n"
    "# ffef603ffef603ffef603ffef603ffef603ffef6\n"
    "1..3\n"
    "not ok 1 - cmdLineTester_c_cce_0\n"
    "  ---\n"
    "    output:\n"
    "      |\n"
    "        Testing: sum\n"
    "        Test result: FAILED\n"
    "         [ERR] Exception in thread \"main\" java.lang.IllegalStateException: price -7694\n"
    "         [ERR] \tat Sum.round(Sum.java:14)\n"
    "         [OUT] OpenJ9   - 0123456789a\n"
    "        ok 9 - printed_by_the_test_0\n"
    "        cmdLineTester_c_cce_0_FAILED\n"
    "    duration_ms: 7439\n"
    "  ...\n"
    "ok 2 - disabled_0 # skip (disabled)\r\n"
    "  ---\r\n"
    "ok 3 - sound_1\r\n"
    "  ---\r\n"
    "    duration_ms: 500\r\n"
    "  ...";

START_TEST(tap_file_gives_the_runs_and_the_commits)
{
    g_autoptr(OjbNight) night = ojb_struct_new(&ojb_night_type);
    g_autoptr(OjbNightLog) log = ojb_night_log_new(night);
    g_autoptr(OjbLines) lines = ojb_lines_new(ojb_night_log_tap_line, log);

    ojb_lines_feed(lines, tap, strlen(tap));
    ojb_lines_flush(lines);
    ojb_night_log_end(log);

    ck_assert_str_eq(ojb_candidate_get(night->commits, "openj9"), "bfaeffa72");
    ck_assert_has(ojb_candidate_get(night->commits, "TKG"), "ffef603");
    ck_assert_uint_eq(night->runs->len, 2);
    const OjbNightRun *failed = night->runs->pdata[0];
    const OjbNightRun *passed = night->runs->pdata[1];
    ck_assert_str_eq(failed->test, "cmdLineTester_c_cce_0");
    ck_assert_str_eq(failed->failure->exception, "java.lang.IllegalStateException");
    ck_assert_str_eq(passed->test, "sound_1");
    ck_assert_ptr_null(passed->failure);
    ck_assert_double_eq(passed->seconds, 0.5);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, tap_file_gives_the_runs_and_the_commits);
}
