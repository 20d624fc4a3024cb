#include "ojbisect/verdict/harness.h"

#include "reader.h"

#define STATUS_SKIP 125
#define STATUS_NOT_EXECUTABLE 126
#define STATUS_NOT_FOUND 127

/* TKG runs the others, so all of them read its log. */
static OjbHarnessReader *const readers[] = {
    [OJB_HARNESS_TKG] = ojb_tkg_read,
    [OJB_HARNESS_CMDLINETESTER] = ojb_cmdlinetester_read,
    [OJB_HARNESS_STF] = ojb_stf_read,
    [OJB_HARNESS_JTREG] = ojb_jtreg_read,
};

#define HARNESSES G_N_ELEMENTS(readers)

/* A test that has begun. */
typedef struct {
    char *name; /* NULL if there is none */
    const char *start;
    bool decided;
    OjbHarnessVerdict verdict;
} Begun;

typedef struct {
    OjbSigns signs[HARNESSES];
    Begun begun[HARNESSES];
    GArray *subtests;
    unsigned first_of_variation; /* in `subtests` */
    const char *claimed;         /* the output before this belongs to earlier tests */
} Reading;

static void subtest_clear(void *data)
{
    OjbSubtest *subtest = data;

    g_free(subtest->name);
    g_free(subtest->variation);
}

void ojb_harness_result_clear(OjbHarnessResult *result)
{
    g_clear_pointer(&result->subtests, g_array_unref);
    g_clear_pointer(&result->unfinished, g_free);
}

/* A test's own output may look like the start of another one, so only a result makes a subtest. */
static void end_test(Reading *reading, Begun *test, const char *end)
{
    if (test->name && test->decided) {
        const char *start = MAX(test->start, reading->claimed);
        const OjbSubtest subtest = {g_steal_pointer(&test->name),
                                    NULL,
                                    test->verdict,
                                    {start, (size_t)(MAX(end, start) - start)}};

        g_array_append_val(reading->subtests, subtest);
        reading->claimed = MAX(end, start);
    }
    g_free(test->name);
    *test = (Begun){0};
}

static void end_inner_tests(Reading *reading, const char *end)
{
    for (size_t i = OJB_HARNESS_TKG + 1; i < HARNESSES; i++)
        end_test(reading, &reading->begun[i], end);
}

static void take_test_news(Reading *reading, Begun *test, OjbTestNews news,
                           const OjbHarnessLine *line)
{
    if (news.begins) {
        end_test(reading, test, line->start);
        *test = (Begun){g_utf8_make_valid(news.begins, -1), line->start};
    }
    if (news.decides) {
        test->decided = true;
        test->verdict = news.verdict;
    }
    if (news.ends)
        end_test(reading, test, line->rest.bytes);
}

static void take_variation_news(Reading *reading, OjbTestNews news, const OjbHarnessLine *line)
{
    Begun *variation = &reading->begun[OJB_HARNESS_TKG];
    GArray *subtests = reading->subtests;

    if (!news.begins)
        return;
    end_inner_tests(reading, line->start);
    /* After a variation's repeats, TKG gives one more result for all of them. */
    if (news.decides && !variation->name && subtests->len == reading->first_of_variation &&
        subtests->len > 0 &&
        !g_strcmp0(g_array_index(subtests, OjbSubtest, subtests->len - 1).variation, news.begins))
        return;
    if (!news.decides || !variation->name) {
        g_free(variation->name);
        *variation = (Begun){g_strdup(news.begins), news.decides ? reading->claimed : line->start};
    }
    if (!news.decides)
        return;
    variation->decided = subtests->len == reading->first_of_variation;
    variation->verdict = news.verdict;
    end_test(reading, variation, line->rest.bytes);
    for (; reading->first_of_variation < subtests->len; reading->first_of_variation++) {
        OjbSubtest *subtest = &g_array_index(subtests, OjbSubtest, reading->first_of_variation);

        subtest->variation = g_strdup(news.begins);
        /* cmdLineTester may exit with 0 after a failure. The nightly tests then pass too. */
        if (news.verdict == OJB_VERDICT_PASS && subtest->verdict == OJB_VERDICT_FAIL)
            subtest->verdict = OJB_VERDICT_PASS;
    }
}

static void read_line(Reading *reading, OjbHarness harness, const OjbHarnessLine *line)
{
    for (OjbHarness i = OJB_HARNESS_TKG; i < HARNESSES; i++) {
        if (i != harness && harness != OJB_HARNESS_TKG)
            continue;
        const OjbTestNews news = readers[i](&reading->signs[i], line->text);
        if (i == OJB_HARNESS_TKG)
            take_variation_news(reading, news, line);
        else
            take_test_news(reading, &reading->begun[i], news, line);
    }
}

/* TKG goes by the exit status alone, whatever the harness that it ran has to say. */
static const char *inner_trouble(const OjbSigns *all)
{
    OjbSigns inner = {0};

    for (size_t i = OJB_HARNESS_TKG + 1; i < HARNESSES; i++) {
        inner.passed |= all[i].passed;
        inner.failed |= all[i].failed;
        inner.empty |= all[i].empty;
        inner.broken = inner.broken ? inner.broken : all[i].broken;
    }
    if (inner.failed)
        return NULL;
    if (inner.broken && all[OJB_HARNESS_TKG].failed)
        return inner.broken;
    return inner.empty && !inner.passed ? "the test was skipped: its target selects no test case"
                                        : NULL;
}

/* Why a run in which nothing failed is no pass, or NULL. */
static const char *trouble(const OjbSigns *signs, int status)
{
    if (signs->broken)
        return signs->broken;
    if (signs->open)
        return "the harness ended in the middle of a test";
    if (!signs->passed && signs->empty)
        return "the test was skipped: the harness executed nothing";
    if (!signs->passed)
        return "the test was skipped or never started: the harness printed no result";
    return status != 0 ? "the harness failed although no test did" : NULL;
}

static OjbHarnessVerdict decide(const OjbSigns *all, OjbHarness harness, int status,
                                const char **reason)
{
    if (status == STATUS_SKIP) {
        *reason = "the test asked to skip this candidate (exit status 125)";
        return OJB_VERDICT_SKIP;
    }
    *reason = harness == OJB_HARNESS_TKG ? inner_trouble(all) : NULL;
    if (*reason)
        return OJB_VERDICT_ERROR;
    if (all[harness].failed)
        return OJB_VERDICT_FAIL;
    if (status == STATUS_NOT_EXECUTABLE)
        *reason = "the test command cannot be executed (exit status 126)";
    else if (status == STATUS_NOT_FOUND)
        *reason = "the test command was not found (exit status 127)";
    else if (harness == OJB_HARNESS_EXIT)
        return status == 0 ? OJB_VERDICT_PASS : OJB_VERDICT_FAIL;
    else
        *reason = trouble(&all[harness], status);
    return *reason ? OJB_VERDICT_ERROR : OJB_VERDICT_PASS;
}

OjbHarnessResult ojb_harness_read(OjbHarness harness, OjbOutput output, int status)
{
    Reading reading = {.subtests = g_array_new(FALSE, FALSE, sizeof(OjbSubtest)),
                       .claimed = output.bytes};
    OjbHarnessResult result = {.subtests = reading.subtests};
    OjbHarnessLine line = {.rest = output};

    g_array_set_clear_func(reading.subtests, subtest_clear);
    while (readers[harness] && ojb_harness_line_next(&line))
        read_line(&reading, harness, &line);
    for (size_t i = HARNESSES - 1; i >= OJB_HARNESS_TKG; i--) {
        if (!result.unfinished && !reading.begun[i].decided)
            result.unfinished = g_strdup(reading.begun[i].name);
        end_test(&reading, &reading.begun[i], output.bytes + output.size);
        result.unnamed_passes |= reading.signs[i].hides_passes;
    }
    result.verdict = decide(reading.signs, harness, status, &result.reason);
    return result;
}
