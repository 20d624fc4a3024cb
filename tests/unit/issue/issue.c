#include "suite.h"

#include "ojbisect/issue/issue.h"
#include "ojbisect/verdict/banner.h"

static const char *const case_files[] = {"ranges.txt", "facts.txt", "labels.txt", "threads.txt",
                                         "versions.txt"};

/* How a text may have been saved. None of it may change what is read. */
static const struct {
    const char *start;
    const char *before_line;
    const char *after_line;
    size_t piece; /* bytes fed at a time */
} disguises[] = {
    {"", "", "\n", G_MAXSIZE},
    {"\xef\xbb\xbf", "", " \r\n", 1},
    {"", "", "\r", G_MAXSIZE},
    {"", "[2024-05-08T08:12:04.123Z] ", "\n", 7},
    {"", "\033[1;31m", "\033[0m\n", G_MAXSIZE},
    {"", "\xff", "\xfe\n", G_MAXSIZE},
};

static OjbIssueFacts *read_disguised(const GPtrArray *lines, size_t disguise)
{
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();
    g_autoptr(GString) text = g_string_new(disguises[disguise].start);

    for (unsigned i = 0; i < lines->len; i++)
        g_string_append_printf(text, "%s%s%s", disguises[disguise].before_line,
                               (const char *)lines->pdata[i], disguises[disguise].after_line);
    ojb_issue_reader_begin(reader, "case", OJB_TEXT_REPORT);
    for (size_t done = 0, size = 0; done < text->len; done += size) {
        size = MIN(disguises[disguise].piece, text->len - done);
        ojb_issue_reader_feed(reader, text->str + done, size);
    }
    return ojb_issue_reader_finish(reader);
}

static char *range_text(const OjbIssueRange *range)
{
    if (range->conflict)
        return g_strdup("conflict");
    return g_strdup_printf("%s..%s", range->good.value ? range->good.value : "",
                           range->bad.value ? range->bad.value : "");
}

/* A plain member of the JSON, or a pair of versions. */
static void append_member(GString *text, const OjbIssueFacts *report, const char *key)
{
    g_autoptr(json_t) json = ojb_issue_to_json(report);
    const json_t *value = json_object_get(json, strcmp(key, "options") ? key : "jvm_options");
    const char *good = ojb_json_get_text(value, "good");
    const char *bad = ojb_json_get_text(value, "bad");

    if (good || bad)
        g_string_append_printf(text, "%s..%s", good ? good : "", bad ? bad : "");
    else if (json_is_string(value))
        g_string_append(text, json_string_value(value));
    else if (json_is_integer(value))
        g_string_append_printf(text, "%d", (int)json_integer_value(value));
}

/* The value of a key of the case files; empty if the report has none. */
static char *value_of(const OjbIssueFacts *report, const char *key)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GString) refused = g_string_new(NULL);
    g_auto(GStrv) options = ojb_issue_options(report, refused);

    append_member(text, report, key);
    for (char **option = options; !strcmp(key, "safe_options") && *option; option++)
        g_string_append_printf(text, " %s", *option);
    if (!strcmp(key, "is_failure"))
        g_string_append(text, report->is_failure ? "yes" : "no");
    if (!strcmp(key, "rate") && report->rate.runs)
        g_string_append_printf(text, "%u/%u", report->rate.failures, report->rate.runs);
    for (unsigned i = 0; !strcmp(key, "tests") && i < report->tests->len; i++)
        g_string_append_printf(text, " %s", ((OjbFact *)report->tests->pdata[i])->value);
    for (unsigned i = 0; !strcmp(key, "note") && i < report->notes->len; i++)
        g_string_append_printf(text, " %s", (const char *)report->notes->pdata[i]);
    for (unsigned i = 0; !strcmp(key, "others") && i < report->other_failures->len; i++) {
        const OjbIssueSymptom *other = report->other_failures->pdata[i];
        g_autofree char *signature = ojb_symptom_signature(other->symptom);

        g_string_append_printf(text, " %s", signature);
    }
    g_autofree char *rest = !strcmp(key, "symptom") ? ojb_symptom_signature(report->failure.symptom)
                            : ojb_issue_range(report, key)
                                ? range_text(ojb_issue_range(report, key))
                                : g_strdup("");
    return g_strchug(g_string_free(g_string_append(text, rest), FALSE));
}

static void check_case(const char *name, const OjbIssueFacts *report, const GPtrArray *expected,
                       GString *problems)
{
    unsigned ranges = 0;

    for (unsigned i = 0; i < expected->len; i++) {
        g_auto(GStrv) pair = g_strsplit(expected->pdata[i], " ", 2);
        g_autofree char *value = value_of(report, pair[0]);

        ranges += ojb_issue_range(report, pair[0]) != NULL;
        if (!strcmp(pair[0], "note") ? !strstr(value, pair[1])
                                     : strcmp(*value ? value : "none", pair[1]) != 0)
            g_string_append_printf(problems, "\n%s: %s is '%s', not '%s'", name, pair[0], value,
                                   pair[1]);
    }
    if (ranges != report->ranges->len)
        g_string_append_printf(problems, "\n%s: a range too many", name);
}

START_TEST(every_case_reads_as_labelled_however_it_was_saved)
{
    g_autofree char *path =
        g_build_filename(g_getenv("OJB_TEST_DATA"), "reports", case_files[_i], NULL);
    g_autofree char *file = ojb_test_read(path);
    g_auto(GStrv) cases = g_strsplit(file, "\n=== ", -1);
    g_autoptr(GString) problems = g_string_new(NULL);

    ck_assert_uint_gt(g_strv_length(cases), 15);
    for (char **each = cases + 1; *each; each++) {
        g_auto(GStrv) all = g_strsplit(*each, "\n", -1);
        g_autoptr(GPtrArray) lines = g_ptr_array_new();
        g_autoptr(GPtrArray) expected = g_ptr_array_new();
        const size_t known = problems->len;

        for (char **line = all + 1; *line; line++) {
            if (g_str_has_prefix(*line, "--> "))
                g_ptr_array_add(expected, *line + strlen("--> "));
            else
                g_ptr_array_add(lines, *line);
        }
        for (size_t i = 0; i < G_N_ELEMENTS(disguises) && problems->len == known; i++) {
            g_autoptr(OjbIssueFacts) report = read_disguised(lines, i);
            g_autofree char *name = g_strdup_printf("%s (disguise %zu)", all[0], i);

            check_case(name, report, expected, problems);
        }
    }
    /* Check cuts long messages short. */
    g_printerr("%s", problems->str);
    ck_assert_msg(problems->len == 0, "cases of %s are misread", case_files[_i]);
}
END_TEST

static OjbIssueFacts *read_texts(const char *report, const char *good, const char *bad)
{
    const char *const texts[] = {report, good, bad};
    const char *const names[] = {"report", "good.log", "bad.log"};
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();

    for (OjbTextRole role = 0; role < G_N_ELEMENTS(texts); role++) {
        if (texts[role]) {
            ojb_issue_reader_begin(reader, names[role], role);
            ojb_issue_reader_feed(reader, texts[role], strlen(texts[role]));
        }
    }
    return ojb_issue_reader_finish(reader);
}

static void assert_value(const OjbIssueFacts *report, const char *key, const char *expected)
{
    g_autofree char *value = value_of(report, key);

    ck_assert_str_eq(value, expected);
}

START_TEST(logs_of_builds_beat_the_report)
{
    g_autoptr(OjbIssueFacts) report = read_texts(
        "Failure on JDK8\nopenj9 1111aaa..2222bbb\nopenj9 3333aaa..4444bbb\njcl eeee555..ffff666\n",
        "OpenJ9 - aaaa111\nUnhandled exception\nOld_0_FAILED\n",
        "JRE 17 Linux s390x-64-Bit\nOpenJ9 - bbbb222\njava.io.IOException: in the set-up\n"
        "Running test New_0 ...\njava.lang.Error: new\nNew_0_FAILED\n");

    assert_value(report, "openj9", "aaaa111..bbbb222");
    assert_value(report, "jcl", "eeee555..ffff666");
    assert_value(report, "tests", "New_0");
    assert_value(report, "jdk", "17");
    assert_value(report, "symptom", "exception java.lang.Error: new");
    ck_assert_str_eq(ojb_issue_range(report, "openj9")->good.from.source, "good.log");
    ck_assert_uint_eq(ojb_issue_range(report, "openj9")->bad.from.line, 2);
}
END_TEST

START_TEST(one_log_replaces_one_end)
{
    g_autoptr(OjbIssueFacts) report =
        read_texts("Crash\nopenj9 aaaa000..bbbb222\n", "OpenJ9 - aaaa111\n", NULL);

    assert_value(report, "openj9", "aaaa111..bbbb222");
}
END_TEST

START_TEST(a_log_with_two_builds_is_a_conflict_that_names_its_flag)
{
    g_autoptr(OjbIssueFacts) report =
        read_texts(NULL, "OMR - cccc333\n", "OMR - dddd444\nother output\nOMR - dddd555\n");
    const OjbIssueRange *range = ojb_issue_range(report, "omr");

    ck_assert_ptr_null(range->bad.value);
    ck_assert_has(range->conflict, "dddd555 (line 3 of bad.log)");
    ck_assert(g_str_has_suffix(range->conflict, "--omr GOOD..BAD"));
}
END_TEST

START_TEST(an_issue_is_a_title_and_a_body_and_then_comments)
{
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();

    ojb_issue_reader_add(reader, "title", "Some_0 fails on JDK11");
    ojb_issue_reader_add(reader, "body", "JRE 17 AIX ppc64-64-Bit\n```\nnever closed");
    ojb_issue_reader_add(reader, "comment 1", "\nFailed 2/30.\nJRE 21 Linux amd64-64-Bit");
    g_autoptr(OjbIssueFacts) report = ojb_issue_reader_finish(reader);
    g_autofree char *text = ojb_issue_describe(report);

    ck_assert_str_eq(report->title, "Some_0 fails on JDK11");
    assert_value(report, "jdk", "17");
    ck_assert_has(text, "comment 1:2: Failed 2/30.\n");
}
END_TEST

START_TEST(a_product_names_its_commits)
{
    static const char *const texts[][2] = {
        {"IMPLEMENTOR=\"IBM\"\nSOURCE=\"OpenJDK:eeee555 OpenJ9:aaaa111 OMR:cccc333\"\n",
         "jcl=eeee555,openj9=aaaa111,omr=cccc333"},
        {"BUILD_SOURCE=\"git:9999aaa\"\nSOURCE=\".:git:eeee555\"\n", "jcl=eeee555"},
        {"OpenJ9   - aaaa111\nIBM      - 9999aaa)\nJCL - 20210108_01 based on", "openj9=aaaa111"},
        {"JAVA_VERSION=\"17\"\n", ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(OjbCandidate) candidate = ojb_banner_commits(texts[i][0]);
        g_autofree char *text = ojb_candidate_text(candidate);

        ck_assert_str_eq(text, texts[i][1]);
    }
}
END_TEST

START_TEST(a_quoted_line_does_not_bring_old_ends_back)
{
    g_autoptr(OjbIssueFacts) report = read_texts(
        "Crash\nojbisect: omr cccc333..dddd444\n> ojbisect: omr 1111aaa..2222bbb\n", NULL, NULL);

    assert_value(report, "omr", "cccc333..dddd444");
}
END_TEST

START_TEST(a_date_takes_its_year_from_the_text_or_is_not_used)
{
    g_autoptr(OjbIssueFacts) bare =
        read_texts("Hang\nIt passed on May 7 and failed on May 8.\n", NULL, NULL);
    g_autoptr(OjbIssueFacts) stamped = read_texts(
        "Hang\nIt passed on Dec 30 and failed on Jan 2.\n[2024-01-02T08:12:04.123Z] output\n", NULL,
        NULL);

    assert_value(bare, "dates", "");
    ck_assert_has((const char *)bare->notes->pdata[0], "nothing tells its year");
    assert_value(stamped, "dates", "2023-12-30..2024-01-02");
}
END_TEST

START_TEST(a_month_may_be_in_any_case_unless_it_is_a_verb)
{
    g_autoptr(OjbIssueFacts) months =
        read_texts("Hang\nIt passed on march 3, 2024 and failed on 5 APR 2024.\n", NULL, NULL);
    g_autoptr(OjbIssueFacts) verb = read_texts(
        "Hang\nIt failed on 2024-05-08. With 4 threads it passes, with 2 may not.\n", NULL, NULL);

    assert_value(months, "dates", "2024-03-03..2024-04-05");
    assert_value(verb, "dates", "..2024-05-08");
}
END_TEST

/* The pairs are from the banners of released JDKs. */
START_TEST(a_jdk_update_has_its_release)
{
    static const char *const pairs[][2] = {
        {"8u232", "0.17.0"},   {"8u242", "0.18.1"},  {"8u282", "0.24.0"},   {"8u322", "0.30.0"},
        {"8u382", "0.40.0"},   {"11.0.7", "0.20.0"}, {"11.0.15", "0.32.0"}, {"17.0.10", "0.43.0"},
        {"17.0.12", "0.46.0"}, {"21.0.8", "0.53.0"}};

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        ck_assert_str_eq(ojb_version_release_of(pairs[i][0]), pairs[i][1]);
    ck_assert_ptr_null(ojb_version_release_of("8u101"));
    ck_assert_ptr_null(ojb_version_release_of("99.0.1"));
}
END_TEST

START_TEST(only_plain_names_are_targets)
{
    ck_assert(ojb_target_is_plain("jdk_lang-j9.x_0"));
    ck_assert(!ojb_target_is_plain("-f"));
    ck_assert(!ojb_target_is_plain("a b"));
    ck_assert(!ojb_target_is_plain("a;b"));
    ck_assert(!ojb_target_is_plain(""));
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, every_case_reads_as_labelled_however_it_was_saved, 0,
                        G_N_ELEMENTS(case_files));
    tcase_add_test(tests, logs_of_builds_beat_the_report);
    tcase_add_test(tests, one_log_replaces_one_end);
    tcase_add_test(tests, a_log_with_two_builds_is_a_conflict_that_names_its_flag);
    tcase_add_test(tests, an_issue_is_a_title_and_a_body_and_then_comments);
    tcase_add_test(tests, a_product_names_its_commits);
    tcase_add_test(tests, a_quoted_line_does_not_bring_old_ends_back);
    tcase_add_test(tests, a_date_takes_its_year_from_the_text_or_is_not_used);
    tcase_add_test(tests, a_month_may_be_in_any_case_unless_it_is_a_verb);
    tcase_add_test(tests, a_jdk_update_has_its_release);
    tcase_add_test(tests, only_plain_names_are_targets);
}
