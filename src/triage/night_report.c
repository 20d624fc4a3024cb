/* Two nights as a failure report. */

#include "nightly.h"

static void set_fact(OjbFact *fact, const char *value)
{
    g_free(fact->value);
    fact->value = g_strdup(value);
}

/* These values reach a shell on the farm, so only plain ones are kept. */
static const char *if_plain(const char *value)
{
    return value && g_regex_match_simple("^[\\w./,-]+$", value, G_REGEX_RAW, 0) ? value : NULL;
}

static void set_ranges(OjbIssueFacts *report, const OjbCandidate *good, const OjbCandidate *bad)
{
    g_ptr_array_set_size(report->ranges, 0);
    for (unsigned i = 0; i < bad->count; i++) {
        OjbIssueRange *range = g_new0(OjbIssueRange, 1);

        range->component = g_strdup(bad->pins[i].component);
        range->good.value = g_strdup(ojb_candidate_get(good, range->component));
        range->bad.value = g_strdup(bad->pins[i].commit);
        g_ptr_array_add(report->ranges, range);
    }
}

/* The reader finds the JDK's version, its platform and the test. */
static OjbIssueFacts *read_output(const char *job, const OjbNight *night, const OjbNightRun *run)
{
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();
    g_autoptr(GString) text = g_string_new(NULL);

    /* Only the job's name tells that a JDK is built from the head repository. */
    g_string_append_printf(text, "%s\n%s\n", job, night->banner ? night->banner : "");
    if (*run->test)
        g_string_append_printf(text, "Running test %s ...\n%s_FAILED\n", run->test, run->test);
    ojb_issue_reader_begin(reader, "the nightly", OJB_TEXT_BAD_BUILD);
    ojb_issue_reader_feed(reader, text->str, text->len);
    return ojb_issue_reader_finish(reader);
}

OjbIssueFacts *ojb_night_report(const char *job, const OjbNight *good, const OjbNight *bad,
                                const OjbNightRun *run, OjbTally since)
{
    OjbIssueFacts *report = read_output(job, bad, run);

    report->is_failure = true;
    set_ranges(report, good->commits, bad->commits);
    ojb_symptom_free(report->failure.symptom);
    report->failure.symptom = ojb_symptom_copy(run->failure);
    report->rate.failures = since.failures;
    report->rate.runs = since.failures + since.passes;
    if (if_plain(bad->platform))
        set_fact(&report->platform, bad->platform);
    /* The target brings its variation's options itself. */
    set_fact(&report->jvm_options, bad->extra_options);
    set_fact(&report->build_list, if_plain(bad->build_list));
    set_fact(&report->test_flag, if_plain(bad->test_flag));
    return report;
}
