#include "suite.h"

#include "ojbisect/verdict/log.h"
#include "ojbisect/verdict/symptom.h"
#include "ojbisect/verdict/vmstate.h"

#define SEGV(state) "Unhandled exception\nType=Segmentation error vmState=" state "\n"
#define MISSED ">> Success condition was not found: [Return code: 0]\n"

static OjbSymptomScan *scan_of(const char *text)
{
    OjbSymptomScan *scan = ojb_symptom_scan_new();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++)
        ojb_symptom_scan_line(scan, *line);
    return scan;
}

static OjbSymptom *symptom_of(const char *text)
{
    g_autoptr(OjbSymptomScan) scan = scan_of(text);

    return ojb_symptom_scan_result(scan);
}

START_TEST(cleaning_leaves_what_the_program_printed)
{
    static const char *const lines[][2] = {
        {"[2024-05-08T08:12:04.123Z] 03:32:06   [ERR] text ", "text"},
        {"j> 15:21:40 DLT stderr text", "text"},
        {"01:00:01  STF 02:00:00.476 - text", "text"},
        {"\033[8mha:AAAA\033[0m\033[1;31mte\xffxt\033[0m\x07", "text"},
        {"> caf\xc3\xa9\xc2\xa0\xe2\x80\x8btext", "caf\xc3\xa9 text"},
        {"OMR      - 1bcf969", "OMR      - 1bcf969"},
        {"DLT is a word here", "DLT is a word here"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *line = g_strdup(lines[i][0]);

        ck_assert_str_eq(ojb_log_clean(line, NULL), lines[i][1]);
    }
}
END_TEST

START_TEST(the_gravest_symptom_gives_the_signature)
{
    static const char *const logs[][2] = {
        {"java.io.IOException: x\n" SEGV("0x501ff") MISSED, "crash vmState=0x000501ff"},
        {"Assertion failed at /src/il/Node.cpp:12: n < 7\n" SEGV("0x0005ff04"),
         "assert Node.cpp: n < N"},
        {"09:52:20.272 0xcd300 j9mm.479 * ** ASSERTION FAILED ** at gc/Scan.hpp:108: ((0 ))",
         "assert Scan.hpp: ((N ))"},
        {"Exception in thread \"main\" a.b.OuterError: x\n\tat a.B.c(B.java:1)\n"
         "Caused by: a.b.InnerException\n" MISSED,
         "exception a.b.OuterError caused by a.b.InnerException"},
        {"java.lang.RuntimeException: lost /tmp/a1/f at 0x7f00 after 12.5 s",
         "exception java.lang.RuntimeException: lost PATH at N after N s"},
        {"java.lang.AssertionError: expected [1] but found [2]", "mismatch expected [N] but found"},
        {"STF 02:00:00.476 - **FAILED** Process DLT has timed out\n"
         "JVMDUMP039I Processing dump event \"abort\", detail \"\"",
         "timeout"},
        {"JVMDUMP039I Processing dump event \"systhrow\", detail \"java/lang/OutOfMemoryError\" at",
         "exception java.lang.OutOfMemoryError"},
        {"java.lang.Error: \xc3\x85land", "exception java.lang.Error: \xc3\x85land"},
        {"#  SIGSEGV (0xb) at pc=0x00007f, pid=12, tid=13", "crash SIGSEGV"},
        {"run.sh: line 3: 4711 Segmentation fault      (core dumped) java",
         "crash Segmentation fault"},
        {MISSED, "mismatch Success condition was not found: [Return code: N]"},
        {">> Failure condition was not found: [Output match: Unhandled exception]", "unknown"},
        {"connect timed out\njava -Xjit:vmState=0x000501ff -version", "unknown"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(OjbSymptom) symptom = symptom_of(logs[i][0]);
        g_autofree char *signature = ojb_symptom_signature(symptom);

        ck_assert_str_eq(signature, logs[i][1]);
    }
}
END_TEST

START_TEST(a_run_matches_the_report_only_if_it_fails_the_same_way)
{
    static const struct {
        const char *reported;
        const char *seen;
        bool matches;
    } pairs[] = {
        {SEGV("0x000501ff"), SEGV("0x000514ff"), true},
        {SEGV("0x000501ff"), SEGV("0x00020003"), false},
        {SEGV("0x000501ff"), "java.net.BindException: in use\n" MISSED, false},
        {"Unhandled exception", SEGV("0x00020003"), true},
        {"Assertion failed at A.cpp:1: size > 0", "Assertion failed at /x/A.cpp:9: size > 0", true},
        {"Assertion failed at A.cpp:1: size > 0", "Assertion failed at B.cpp:1: done", false},
        {"Assertion failed at A.cpp:1: p", "Assertion failed at A.cpp:9: n > 0", false},
        {"a.OneException: x", "a.TwoException\nCaused by: a.OneException: y", true},
        {"a.OneException: x", "a.TwoException: x", false},
        {"java.lang.AssertionError: pool is empty", "java.lang.AssertionError: bad key", false},
        {"add: expected:<1> but was:<2>", "add: expected:<-7> but was:<36>", true},
        {MISSED, SEGV("0x00000000") MISSED, false},
        {"Process LT has timed out", "Process DLT has timed out", true},
        {"it failed", "a.OneException", true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(OjbSymptom) reported = symptom_of(pairs[i].reported);
        g_autoptr(OjbSymptomScan) seen = scan_of(pairs[i].seen);

        ck_assert_msg(ojb_symptom_scan_matches(seen, reported) == pairs[i].matches, "pair %zu", i);
    }
}
END_TEST

START_TEST(a_flood_of_exceptions_leaves_room_for_the_crash)
{
    g_autoptr(OjbSymptomScan) scan = ojb_symptom_scan_new();

    for (unsigned i = 0; i < 1000; i++) {
        g_autofree char *line = g_strdup_printf("a.Kind%uException", i);

        ojb_symptom_scan_line(scan, line);
    }
    ojb_symptom_scan_line(scan, "Type=Bus error vmState=0x00040000");
    ojb_symptom_scan_line(scan, "Compiled_method=p/C.m(I)V");
    g_autoptr(OjbSymptom) symptom = ojb_symptom_scan_result(scan);
    g_autoptr(json_t) json = ojb_symptom_to_json(symptom);
    g_autoptr(OjbSymptom) stored = ojb_symptom_from_json(json);

    ck_assert_uint_lt(ojb_symptom_scan_count(scan), 100);
    ck_assert_int_eq(stored->kind, OJB_SYMPTOM_CRASH);
    ck_assert_str_eq(stored->vm_state, "0x00040000");
    ck_assert_str_eq(stored->method, "p/C.m(I)V");
}
END_TEST

START_TEST(a_vm_state_is_a_position_in_the_lists_of_its_commit)
{
    static const char *const passes[] = {
        ("/* OPTIMIZATION(gone) */\nOPTIMIZATION_ENUM_ONLY(endOpts = 0x00)\n"
         "OPTIMIZATION(inlining)\n// OPTIMIZATION(off)\n  OPTIMIZATION( second )\n"),
        "#include \"first.enum\"\nOPTIMIZATION(third)\n",
        "PHASE(\\\n /* name = */ \"Building Things\", \\\n /* id = */ 0xA1, \\\n)",
    };
    static const char *const phases[] = {"// One, two\nFirstPhase, SecondPhase, // x\n"
                                         "ThirdPhase, LastPhase = ThirdPhase,\n"};
    static const struct {
        const char *state;
        const char *const *texts;
        const char *meaning;
    } states[] = {
        {"0x000501ff", passes, "JIT compiler: inlining"},
        {"0x000503ff", passes, "JIT compiler: third"},
        {"0x000504ff", passes, "JIT compiler: optimization 0x04"},
        {"0x000502a1", passes, "JIT compiler: second (building things)"},
        {"0x000501ff", NULL, "JIT compiler: optimization 0x01"},
        {"0x0005ff02", phases, "JIT compiler: code generation, ThirdPhase"},
        {"0x0005ff03", phases, "JIT compiler: code generation, phase 0x03"},
        {"0x00050080", NULL, "JIT compiler: IL generation"},
        {"0x0002000f", NULL, "garbage collector"},
        {"0x7fff0000", NULL, NULL},
        {"501ff", NULL, NULL},
    };
    unsigned count = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        g_autofree char *meaning = ojb_vm_state_decode(states[i].state, states[i].texts);

        ck_assert_pstr_eq(meaning, states[i].meaning);
    }
    ck_assert_str_eq(ojb_vm_state_files("0x000501ff", &count)[1].component, "openj9");
    ck_assert_uint_eq(count, 2);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, cleaning_leaves_what_the_program_printed);
    tcase_add_test(tests, the_gravest_symptom_gives_the_signature);
    tcase_add_test(tests, a_run_matches_the_report_only_if_it_fails_the_same_way);
    tcase_add_test(tests, a_flood_of_exceptions_leaves_room_for_the_crash);
    tcase_add_test(tests, a_vm_state_is_a_position_in_the_lists_of_its_commit);
}
