#include "suite.h"

typedef struct {
    const char *mark; /* Its output has this whenever it has run tests. */
    /* This has the groups `name`, and `pass` or `fail` unless the test was skipped. */
    OjbPattern result;
    OjbPattern start; /* if a test's output may come before its result: the line that starts it */
    OjbPattern end;   /* if a failed test's output may follow its result: a line that ends it */
    bool overlaps;    /* Its tests may run at once, so a start does not end the test before. */
} Suite;

/* A GoogleTest program may be one test of the others, so it comes last. */
static Suite suites[] = {
    {" tests passed, ",
     {"^\\d++/\\d++ ++Test ++#\\d++: (?<name>.+?) \\.*+ *+(?:(?<pass>Passed)|"
      "\\*{3}(?:Skipped|Not Run \\(Disabled)|(?<fail>.*\\*{3}))"},
     .start = {"^Start ++\\d++: (.+)"},
     .end = {"^(?:Start ++\\d++: |\\d++% tests passed|\\d++: |test \\d++$)"},
     .overlaps = true},
    {"Full log written to ",
     {"^\\d++/\\d++ ++(?<name>.+?) ++(?:(?<pass>OK|EXPECTEDFAIL)|SKIP|"
      "(?<fail>FAIL|TIMEOUT|ERROR|UNEXPECTEDPASS)) ++[\\d.]++s\\b"},
     .end = {"^(?:Summary of Failures:|Ok: )"}},
    {"# TOTAL: ", {"^(?:(?<pass>PASS|XFAIL)|SKIP|(?<fail>FAIL|XPASS|ERROR)): (?<name>.+)"}},
    {"[ RUN      ]",
     {"\\[(?:(?<pass>       OK )|  SKIPPED |(?<fail>  FAILED  ))\\] (?<name>[^\\s,]++).*ms\\)$"},
     .start = {"^\\[ RUN      \\] (\\S++)"}},
};

typedef struct {
    Suite *suite;
    OjbHarnessResult *result;
    GHashTable *failed; /* the names, lent by the subtests */
    const char *start;  /* of the output of the test that is unfinished */
    bool follows;       /* The lines belong to the last subtest. */
} Reading;

static bool has_text(OjbOutput output, const char *text)
{
    return memmem(output.bytes, output.size, text, strlen(text)) != NULL;
}

static bool has_group(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);

    return text && *text;
}

static void take_result(Reading *reading, const GMatchInfo *match, const OjbHarnessLine *line)
{
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    /* What a passing test printed is never read, so it must not take another test's lines. */
    const bool has_own = !g_strcmp0(name, reading->result->unfinished) &&
                         (!reading->suite->overlaps || has_group(match, "fail"));
    const char *start = has_own ? reading->start : line->start;
    OjbSubtest subtest = {g_utf8_make_valid(name, -1),
                          NULL,
                          has_group(match, "pass") ? OJB_VERDICT_PASS : OJB_VERDICT_ERROR,
                          {start, (size_t)(line->rest.bytes - start)}};

    reading->follows = false;
    g_clear_pointer(&reading->result->unfinished, g_free);
    /* A summary at the end lists the failed tests once more. */
    if (g_hash_table_contains(reading->failed, subtest.name)) {
        g_free(subtest.name);
        return;
    }
    if (has_group(match, "fail")) {
        subtest.verdict = OJB_VERDICT_FAIL;
        reading->follows = reading->suite->end.source != NULL;
        g_hash_table_add(reading->failed, subtest.name);
    }
    g_array_append_val(reading->result->subtests, subtest);
}

static void read_line(Reading *reading, const OjbHarnessLine *line)
{
    Suite *suite = reading->suite;
    GArray *subtests = reading->result->subtests;
    g_autoptr(GMatchInfo) match = NULL;

    if (ojb_pattern_match(&suite->result, line->text, &match)) {
        take_result(reading, match, line);
        return;
    }
    g_autofree char *begun =
        suite->start.source ? ojb_pattern_find(&suite->start, line->text) : NULL;
    if (begun) {
        reading->start = line->start;
        g_free(reading->result->unfinished);
        reading->result->unfinished = g_utf8_make_valid(begun, -1);
    }
    reading->follows = reading->follows && !ojb_pattern_match(&suite->end, line->text, NULL);
    if (reading->follows) {
        OjbOutput *own = &g_array_index(subtests, OjbSubtest, subtests->len - 1).output;

        own->size = (size_t)(line->rest.bytes - own->bytes);
    }
}

static Suite *suite_of(OjbOutput output)
{
    for (size_t i = 0; i < G_N_ELEMENTS(suites); i++) {
        if (has_text(output, suites[i].mark))
            return &suites[i];
    }
    return NULL;
}

void ojb_suite_read(OjbOutput output, OjbHarnessResult *result)
{
    g_autoptr(GHashTable) failed = g_hash_table_new(g_str_hash, g_str_equal);
    Reading reading = {suite_of(output), result, failed};
    OjbHarnessLine line = {.rest = output};

    while (reading.suite && ojb_harness_line_next(&line))
        read_line(&reading, &line);
    if (reading.suite && reading.suite->overlaps)
        g_clear_pointer(&result->unfinished, g_free);
}

bool ojb_suite_is_empty(OjbOutput output)
{
    static const char *const messages[] = {"No tests were found!!!",
                                           "No test configuration file found!", "No tests defined.",
                                           "Running 0 tests from 0 test"};

    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++) {
        if (has_text(output, messages[i]))
            return !suite_of(output);
    }
    return false;
}

bool ojb_suite_tells_of_kill(const char *line)
{
    static OjbPattern form = {"\\.Subprocess (?:killed|terminated)\\*{3}|"
                              " FAIL ++[\\d.]++s ++killed by signal (?:9|15) "};

    return (strstr(line, "Subprocess ") || strstr(line, "killed by")) &&
           ojb_pattern_match(&form, line, NULL);
}
