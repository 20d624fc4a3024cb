#include "suite.h"

#include "ojbisect/narrow/agent.h"
#include "ojbisect/narrow/narrow.h"
#include "ojbisect/narrow/trace.h"
#include "ojbisect/narrow/vlog.h"

static const struct {
    const char *line;
    const char *method; /* NULL if the line tells of no compilation */
    OjbLevel level;
    OjbCode code;
    bool dlt;
} vlog_lines[] = {
    {"+ (warm) p/C.m(I)V @ 00007F0A-00007F0B OrdinaryMethod - Q_SZ=1", "p/C.m(I)V", OJB_LEVEL_WARM},
    {"+ (profiled very-hot) p/C.m(I)V @ 1-2", "p/C.m(I)V", OJB_LEVEL_VERY_HOT},
    {"+ (hot) Sum.total(I)I @ 00007F5BC4E03E34-00007F5BC4E04050 MethodInProgress - Q_SZ=14 "
     "Q_SZI=14 QW=48 j9m=0000000000156818 bcsz=33 DLT@4 compThreadID=0 ",
     "Sum.total(I)I", OJB_LEVEL_HOT, OJB_CODE_JIT, true},
    {"+ (AOT cold) p/C.m(I)V @ 1-2 remote", "p/C.m(I)V", OJB_LEVEL_COLD, OJB_CODE_AOT},
    {"+ (AOT load) p/C.m(I)V @ 1-2 Q_SZ=0", "p/C.m(I)V", OJB_LEVEL_UNKNOWN, OJB_CODE_LOADED},
    {"+ (no-opt) p/K.adds up, too()V @ 1-2", "p/K.adds up, too()V", OJB_LEVEL_NO_OPT},
    {"+ (warm) demo:1:beta @ 0x7f4a-0x7f4b", "demo:1:beta", OJB_LEVEL_WARM},
    {"+ (warm) p/C.cutSh"},
    {"! (warm) p/C.m(I)V Q_SZ=0 time=91us compilationInterrupted"},
    {"#INFO:  + (warm) p/C.m(I)V @ 1-2"},
    {""},
};

START_TEST(verbose_logs_give_method_level_and_kind)
{
    OjbCompilation compilation = {0};

    ck_assert_int_eq(ojb_vlog_parse(vlog_lines[_i].line, &compilation), !!vlog_lines[_i].method);
    ck_assert_pstr_eq(compilation.method, vlog_lines[_i].method);
    ck_assert_int_eq(compilation.level, vlog_lines[_i].level);
    ck_assert_int_eq(compilation.code, vlog_lines[_i].code);
    ck_assert_int_eq(compilation.dlt, vlog_lines[_i].dlt);
    g_free(compilation.method);
}
END_TEST

START_TEST(hotspot_logs_give_names_with_descriptors)
{
    OjbCompilation compilation = {0};

    ck_assert(!ojb_hotspot_log_parse("<task_queued method='p.C cut", &compilation));
    ck_assert(ojb_hotspot_log_parse(
        "<task_queued compile_id='4' method='p.C$In &lt;init&gt; ([I)V' bytes='1'/>",
        &compilation));
    ck_assert_str_eq(compilation.method, "p/C$In.<init>([I)V");
    g_free(compilation.method);
}
END_TEST

START_TEST(keys_drop_what_changes_between_runs)
{
    const char *lambda = "p/C$$Lambda$12/0x00000000a1b2c3d4.run()V";
    g_autofree char *exact = ojb_method_key(lambda, false);
    g_autofree char *loose = ojb_method_key(lambda, true);
    g_autofree char *plain = ojb_method_key("p/Face.add(Lp/Bad;)V", true);

    ck_assert_str_eq(exact, "p/C$$Lambda$12/*.run()V");
    ck_assert_str_eq(loose, "p/C$$Lambda$*/*.run()V");
    ck_assert_str_eq(plain, "p/Face.add(Lp/Bad;)V");
    ck_assert(ojb_method_is_meant(loose, lambda));
    ck_assert(ojb_method_is_meant(plain, "p.Face::add"));
    ck_assert(!ojb_method_is_meant(plain, "p/Face.ad"));
}
END_TEST

START_TEST(patterns_survive_the_option_parser)
{
    g_autofree char *awkward = ojb_method_pattern("p/K.a b,c|d([[I)V");
    g_autofree char *brackets = g_strnfill(3000, '[');
    g_autofree char *shortened = ojb_method_pattern(brackets);

    ck_assert_str_eq(awkward, "{p/K.a?b?c\\|d(\\[\\[I)V}");
    ck_assert_uint_lt(strlen(shortened), 1020);
    ck_assert_has(shortened, "\\[*\\[");
}
END_TEST

START_TEST(the_trace_of_the_last_compilation_is_chosen_by_content)
{
    ojb_test_write("trace.0", "<jitlog>\n</jitlog>\n");
    ojb_test_write("trace.1", "<optimization id=9 name=stale method=p/C.m(I)V>\n"
                              "<optimization id=1 name=inlining method=p/C.m(I)V>\r\n"
                              "</optimization>\n"
                              "<optimization id=3 name=localCSE method=p/C.m(I)V>\n"
                              "[    21]   3.1    O^O LOCAL CSE: first\n"
                              "[    22]   3.2    O^O LOCAL CSE: node [0x561168cd9ff0]\n"
                              "</optimization>\n"
                              "<optimization id=4 name=theirs method=p/C.m(I)VV>\n"
                              "[    23]   4.1    O^O not ours\n");
    g_autoptr(OjbTrace) trace = ojb_trace_choose(".", "trace", "p/C.m(I)V");

    ck_assert_str_eq(trace->path, "./trace.1");
    ck_assert_uint_eq(trace->passes->len, 2);
    ck_assert_str_eq(ojb_trace_pass(trace, 3)->name, "localCSE");
    ck_assert_uint_eq(ojb_trace_pass(trace, 3)->transformations, 2);
    ck_assert_str_eq(trace->transformation, "O^O LOCAL CSE: node [*]");
    ck_assert(trace->sub_index == 2 && !trace->after_passes);
    ck_assert_ptr_null(ojb_trace_choose(".", "trace", "p/D.m(I)V"));
}
END_TEST

/* The lines are those of a real OpenJ9, with many left out. */
START_TEST(compilations_of_one_method_are_read_apart)
{
    ojb_test_write(
        "trace.20261229.142630.20326",
        "<jitlog>\n<compile\n\tmethod=\"Inl.total(I)I\"\n\thotness=\"warm\"\n"
        "\tisProfilingCompile=0>\n</compile>\n"
        "   <request> {OrdinaryMethod(<NULL>)} </request>\n"
        "CalleeIndex CallerIndex ByteCodeIndex CalleeMethod\n"
        "       0         -1          11       Inl.scale(I)I\n\n"
        "n73n            imul       [0x7f32a9e80690] bci=[0,4,4] rc=1 vc=29 vn=- li=1 udi=- nc=2\n"
        "<optimization id=23 name=treeSimplification method=Inl.total(I)I>\n"
        "[     4]  23.1    O^O TREE SIMPLIFICATION: Ordering children of node 0x00007F32A9E80690\n"
        "</optimization>\n"
        "<compile\n\tmethod=\"Inl.total(I)I\"\n\thotness=\"cold\"\n"
        "\tisProfilingCompile=0>\n</compile>\n"
        "   <request> {MethodInProgress(DLT 69,<NULL>)} </request>\n"
        "<optimization id=23 name=treeSimplification method=Inl.total(I)I>\n"
        "[    19]  23.1    O^O TREE SIMPLIFICATION: Removing goto [00007F4AF0280DC0] to following "
        "block\n"
        "n58n      goto             [0x7f4af0280dc0] bci=[-1,0,7] rc=0 vc=35 vn=- li=- udi=- nc=0\n"
        "<compile\n\tmethod=\"Inl.main()V\"\n\thotness=\"cold\">\n"
        "<optimization id=3 name=methodHandleTransformer method=Inl.total(I)I>\n");
    g_autoptr(GPtrArray) traces = ojb_traces_read(".", "trace", "Inl.total(I)I");

    ck_assert_uint_eq(traces->len, 2);
    const OjbTrace *ordinary = traces->pdata[0];
    const OjbTrace *loop = traces->pdata[1];
    ck_assert(!ordinary->is_dlt && ordinary->first_line == 2 && ordinary->last_line == 14);
    ck_assert_str_eq(ordinary->callee, "Inl.scale(I)I");
    ck_assert(loop->is_dlt && !loop->callee);
    ck_assert_str_eq(loop->level, "cold");
    ck_assert_str_eq(loop->transformation,
                     "O^O TREE SIMPLIFICATION: Removing goto [*] to following block");
}
END_TEST

START_TEST(a_diff_keeps_constants_that_look_like_addresses)
{
    g_autoptr(GError) error = NULL;
    static const char kept[] = "+n7n  dconst 3.14159 [0x400921f9f01b866e]  [*]\n"
                               "+n9n  fconst 1.5 [0x3fc00000]\n"
                               "+n5n  lconst 0x123456789abc\n"
                               "+ [*]\tmov\trcx, 0x0000123456789abc\n"
                               "+ [*]\tmov\trcx, 0x0000000000001eee\n"
                               "+ [*]\tmov\tr11, *\n";

    ojb_test_write("a", "");
    ojb_test_write("b", "n7n  dconst 3.14159 [0x400921f9f01b866e]  [0x7f07f7004a50]\n"
                        "n9n  fconst 1.5 [0x3fc00000]\n"
                        "n5n  lconst 0x123456789abc\n"
                        " [0x7f07f7293ee0]\tmov\trcx, 0x0000123456789abc\n"
                        " [0x7f07f7293ef0]\tmov\trcx, 0x0000000000001eee\n"
                        " [0x7f07f7293f00]\tmov\tr11, 0x00007f081e69e1b2\n");
    ck_assert_ok(ojb_trace_diff("a", "b", "diff", &error));
    g_autofree char *diff = ojb_test_read("diff");
    ck_assert_has(diff, kept);
}
END_TEST

START_TEST(a_verbose_log_tells_whether_the_program_waited)
{
    static const char *const lines[] = {
        "+ (warm) Hot.helper(I)I @ 00007F496070A4D8-00007F496070A4FF OrdinaryMethod - Q_SZ=0 "
        "Q_SZI=0 QW=2 j9m=0000000000155DE8 bcsz=6 sync compThreadID=0 CpuLoad=0%(0%avg)",
        "+ (warm) Sum.price(II)I @ 00007F51F51067B4-00007F51F5106808 MethodInProgress - Q_SZ=11 "
        "Q_SZI=11 QW=23 j9m=000000000015DE08 bcsz=31 DLT@4 compThreadID=0 CpuLoad=0%(0%avg)"};

    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        OjbCompilation compilation = {0};

        ck_assert(ojb_vlog_parse(lines[i], &compilation));
        ck_assert(compilation.async == (i == 1));
        g_free(compilation.method);
    }
}
END_TEST

START_TEST(a_diff_shows_constants_but_no_addresses)
{
    g_autoptr(GError) error = NULL;

    ojb_test_write("a", "[     7] n1n iadd [     0x3ff5451d110]\n[000003FF5451D160] iconst 0x5\n");
    ojb_test_write("b", "[    19] n1n iadd [    0x7fff5451d2a0]\n[000003FF5451D990] iconst 0x7\n");
    ck_assert_ok(ojb_trace_diff("a", "b", "diff", &error));
    g_autofree char *diff = ojb_test_read("diff");
    g_autofree char *masked = ojb_trace_mask("lconst 0xfffffffffffff udi=27216 0x0x5585f298b960");

    ck_assert_has(diff, "\n [*] n1n iadd [*]\n-[*] iconst 0x5\n+[*] iconst 0x7\n");
    ck_assert_str_eq(masked, "lconst 0xfffffffffffff udi=* *");
}
END_TEST

START_TEST(a_diff_hides_what_each_run_draws_anew)
{
    static const char *const lines[][2] = {
        {"\tclientID=3208071964>", "\tclientID=*>"},
        {"n14n      BBStart <block_4> (freq 9995)  ", "n14n      BBStart <block_4> (freq *)  "},
        {"# fence BBStart <block_4> (frequency 9995)", "# fence BBStart <block_4> (frequency *)"},
        {"4 [0x7f51d8005c90] BBStart at 0x7f51d8005cf0, frequency = 9995",
         "4 [*] BBStart at *, frequency = *"},
        {"  in        = [4(9995) 2(10000) ]", "  in        = [4(*) 2(*) ]"}};

    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *masked = ojb_trace_mask(lines[i][0]);

        ck_assert_str_eq(masked, lines[i][1]);
    }
}
END_TEST

START_TEST(a_confirmed_report_beats_a_later_broken_one)
{
    g_autoptr(GError) error = NULL;
    g_auto(OjbAgentReport) report = {0};

    ojb_test_write("log", "12:00:01  Caught java.lang.AssertionError inside JITHelpers\r\n"
                          "12:00:01  Invalidating PC = 0x1 p/A.a()V\r\n"
                          "12:00:02  Invalidating PC = 0x2 p/B.b()V\r\n"
                          "12:00:02  Identified problematic method\r\n"
                          "12:00:03  LastOptIndex = 31 is the potential culprit\r\n"
                          "12:00:03  Rerunning test expecting it to pass\r\nTest passed\r\n"
                          "12:00:04  Rerunning test expecting it to fail\r\nTest failed\r\n"
                          "12:00:05  Caught java.lang.AssertionError inside JITHelpers\r\n"
                          "12:00:05  Invalidating PC = 0x3 p/C.c()V\r\n");
    ck_assert_ok(ojb_agent_read("log", &report, &error));
    ck_assert_str_eq(report.method, "p/B.b()V");
    ck_assert_uint_eq(report.index, 31);
    ck_assert(ojb_agent_is_confirmed(&report));
}
END_TEST

START_TEST(a_jdk_is_told_by_its_libraries)
{
    ojb_test_write("h[s]/lib/server/libjvm.so", "");
    ojb_test_write("j9/lib/server/libjvm.so", "");
    ojb_test_write("j9/lib/j9vm/libjvm.so", "");
    ck_assert_int_eq(ojb_narrow_detect_engine("h[s]"), OJB_ENGINE_HOTSPOT);
    ck_assert_int_eq(ojb_narrow_detect_engine("j9"), OJB_ENGINE_OPENJ9);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, verbose_logs_give_method_level_and_kind, 0,
                        G_N_ELEMENTS(vlog_lines));
    tcase_add_test(tests, hotspot_logs_give_names_with_descriptors);
    tcase_add_test(tests, keys_drop_what_changes_between_runs);
    tcase_add_test(tests, patterns_survive_the_option_parser);
    tcase_add_test(tests, the_trace_of_the_last_compilation_is_chosen_by_content);
    tcase_add_test(tests, compilations_of_one_method_are_read_apart);
    tcase_add_test(tests, a_diff_keeps_constants_that_look_like_addresses);
    tcase_add_test(tests, a_verbose_log_tells_whether_the_program_waited);
    tcase_add_test(tests, a_diff_shows_constants_but_no_addresses);
    tcase_add_test(tests, a_diff_hides_what_each_run_draws_anew);
    tcase_add_test(tests, a_confirmed_report_beats_a_later_broken_one);
    tcase_add_test(tests, a_jdk_is_told_by_its_libraries);
}
