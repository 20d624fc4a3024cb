#include "suite.h"

#include "ojbisect/base/candidate.h"
#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/base/lock.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"

#include <sys/stat.h>
#include <unistd.h>

START_TEST(quantities_read_as_people_write_them)
{
    g_autoptr(GError) error = NULL;
    double value = 0;
    uint64_t bytes = 0;

    ck_assert_ok(ojb_duration_parse(" 1h 30m", &value, &error));
    ck_assert_double_eq(value, 5400);
    ck_assert_ok(ojb_duration_parse("90", &value, &error));
    ck_assert_double_eq(value, 90);
    ck_assert_ok(ojb_size_parse("1.5 GiB", &bytes, &error));
    ck_assert_uint_eq(bytes, 3U << 29);
    ck_assert_ok(ojb_fraction_parse("5%", &value, &error));
    ck_assert_double_eq(value, 0.05);
    ck_assert_ok(ojb_fraction_parse("1 in 4", &value, &error));
    ck_assert_double_eq(value, 0.25);
}
END_TEST

START_TEST(malformed_quantities_are_refused)
{
    static const char *const texts[] = {"", "10x", "1h30", "-1", "nan", "0x10", "1..2", "1e3"};
    double value = 7;

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        ck_assert_msg(!ojb_duration_parse(texts[i], &value, NULL), "%s", texts[i]);
        ck_assert_msg(!ojb_fraction_parse(texts[i], &value, NULL), "%s", texts[i]);
    }
    ck_assert(!ojb_fraction_parse("3/2", &value, NULL));
    ck_assert(!ojb_fraction_parse("0/0", &value, NULL));
    ck_assert_double_eq(value, 7);
}
END_TEST

static void collect(char *line, unsigned number, void *data)
{
    g_string_append_printf(data, "%u:%.8s;", number, line);
}

START_TEST(lines_lose_bom_cr_and_nul_and_stay_bounded)
{
    static const char start[] = "\xef\xbb\xbfone\r\nt\0o\n";
    g_autoptr(GString) seen = g_string_new(NULL);
    g_autoptr(OjbLines) lines = ojb_lines_new(collect, seen);
    g_autofree char *long_line = g_strnfill(OJB_LINE_MAX + 2, 'x');

    for (size_t i = 0; i < sizeof start - 1; i++)
        ojb_lines_feed(lines, start + i, 1);
    ojb_lines_feed(lines, long_line, strlen(long_line));
    ojb_lines_flush(lines);
    ck_assert_str_eq(seen->str, "1:one;2:t o;3:xxxxxxxx;3:xx;");
}
END_TEST

START_TEST(a_pattern_ends_lines_only_at_cr_and_lf)
{
    g_autoptr(GRegex) regex = ojb_text_regex("^a.*z$", NULL);

    ck_assert(g_regex_match(regex, "a \xe2\x9c\x85 z\r\nmore", 0, NULL));
    ck_assert(!g_regex_match(regex, "a\nz", 0, NULL));
}
END_TEST

START_TEST(plain_text_holds_no_escape_sequence)
{
    g_autofree char *plain = ojb_text_plain("a\033[31m\xff\xc2\x9b\n");

    ck_assert_str_eq(plain, "a\\x1b[31m\xef\xbf\xbd\\x9b\n");
}
END_TEST

START_TEST(removing_a_tree_follows_no_link)
{
    g_autoptr(GError) error = NULL;

    ojb_test_write("kept/file", "text");
    ojb_test_write("tree/locked/file", "text");
    ck_assert_int_eq(symlink("../kept", "tree/link"), 0);
    ck_assert_int_eq(chmod("tree/locked", 0500), 0);
    ck_assert_ok(ojb_tree_remove("tree", &error));
    ck_assert(!g_file_test("tree", G_FILE_TEST_EXISTS));
    ck_assert_uint_eq(ojb_tree_size("kept"), 4);
}
END_TEST

START_TEST(a_shared_lock_keeps_out_an_exclusive_one)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbLock) shared = NULL;
    g_autoptr(OjbLock) exclusive = NULL;

    ck_assert_ok(ojb_lock_take("lock", OJB_LOCK_SHARED, 0, &shared, &error));
    ck_assert_ok(ojb_lock_take("lock", OJB_LOCK_EXCLUSIVE, 0, &exclusive, &error));
    ck_assert_ptr_null(exclusive);
    g_clear_pointer(&shared, ojb_lock_free);
    ck_assert_ok(ojb_lock_take("lock", OJB_LOCK_EXCLUSIVE, 0, &exclusive, &error));
    ck_assert_ptr_nonnull(exclusive);
}
END_TEST

START_TEST(a_process_gets_input_and_gives_both_outputs)
{
    const OjbProcess process = {.argv = OJB_ARGV("sh", "-c", "cat; echo $WORD >&2; exit 4"),
                                .env = OJB_ARGV("WORD=err"),
                                .input = "in"};
    g_autoptr(GError) error = NULL;
    g_auto(OjbProcessResult) result = {0};

    ck_assert_ok(ojb_process_run(&process, &result, &error));
    ck_assert_int_eq(result.status, 4);
    ck_assert_str_eq(result.out, "in");
    ck_assert_str_eq(result.err, "err\n");
}
END_TEST

START_TEST(a_candidate_names_each_component_once)
{
    g_autoptr(OjbCandidate) candidate = ojb_candidate_parse("vm=abc, opt=123", NULL);
    g_autofree char *text = ojb_candidate_text(candidate);

    ck_assert_str_eq(text, "vm=abc,opt=123");
    ck_assert_ptr_null(ojb_candidate_parse("vm=a,vm=b", NULL));
    ck_assert_ptr_null(ojb_candidate_parse("vm", NULL));
}
END_TEST

START_TEST(a_tail_has_as_many_lines_as_were_asked_for)
{
    g_autoptr(GString) log = g_string_new("dropped\nfirst\n");
    g_autofree char *huge = g_strnfill((gsize)3 * OJB_LINE_MAX, 'x');

    for (unsigned i = 0; i < 298; i++)
        g_string_append(log, "\tat hudson.remoting.Request.call(Request.java:199)\r\n");
    g_string_append_printf(log, "%s\n\n", huge);
    ojb_test_write("log", log->str);
    g_autofree char *tail = ojb_file_tail("log", 300);
    g_autofree char *last = ojb_file_tail("log", 1);
    g_autofree char *none = ojb_file_tail("missing", 1);

    ck_assert(g_str_has_prefix(tail, "first\n\tat "));
    ck_assert_uint_eq(strlen(last), 1000);
    ck_assert_str_eq(none, "");
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, a_tail_has_as_many_lines_as_were_asked_for);
    tcase_add_test(tests, quantities_read_as_people_write_them);
    tcase_add_test(tests, malformed_quantities_are_refused);
    tcase_add_test(tests, lines_lose_bom_cr_and_nul_and_stay_bounded);
    tcase_add_test(tests, a_pattern_ends_lines_only_at_cr_and_lf);
    tcase_add_test(tests, plain_text_holds_no_escape_sequence);
    tcase_add_test(tests, removing_a_tree_follows_no_link);
    tcase_add_test(tests, a_shared_lock_keeps_out_an_exclusive_one);
    tcase_add_test(tests, a_process_gets_input_and_gives_both_outputs);
    tcase_add_test(tests, a_candidate_names_each_component_once);
}
