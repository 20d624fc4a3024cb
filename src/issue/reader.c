/* Tells prose from output, follows posts and tests, and hands each line to the readers of facts. */

#include "ojbisect/base/lines.h"
#include "ojbisect/verdict/tkg.h"

#include "facts.h"
#include "mentions.h"

#define LINE_BYTES 8192
/* No thread has this much prose, so the text is a log that nothing marked as one. */
#define MOST_PROSE_BYTES (256 << 10)

struct OjbIssueReader {
    OjbLines *lines;     /* NULL before the first text */
    OjbIssueLine line;   /* the current one */
    bool has_begun;      /* a report has had its first line */
    uint64_t text_start; /* the order before the first line of this text */
    bool all_stamped;    /* so timestamps do not tell output from prose */
    bool may_be_log;
    bool fenced;
    size_t prose_bytes;

    OjbFact running; /* the TKG variation whose output is being read */
    bool is_focused; /* a test has failed in this text */
    bool saw_pass;
    bool saw_failure;
    bool has_bad_build;

    OjbMentions *mentions;
    OjbFailures *failures;
    OjbFactReader facts;
};

static const OjbKeyword keywords[] = {
    {"JCL ", OJB_HINT_SETTING},
    {"=JAVA VERSION", OJB_HINT_CONSOLE},
    {"=RELEASE INFO", OJB_HINT_CONSOLE},
    {"JRE ", OJB_HINT_SETTING},
    {" version \"", OJB_HINT_SETTING},
    {"_VERSION", OJB_HINT_SETTING},
    {"Test_openjdk", OJB_HINT_SETTING | OJB_HINT_JOB},
    {"BUILD_LIST", OJB_HINT_JOB},
    {"TEST_FLAG", OJB_HINT_JOB},
    {"CUSTOM_TARGET", OJB_HINT_JOB},
    {"Testing: ", OJB_HINT_JOB},
    {"TEST: ", OJB_HINT_JOB},
    {"Test result: ", OJB_HINT_JOB},
    {"FAILED: ", OJB_HINT_JOB},
    {"_JDK", OJB_HINT_SETTING},
    {"-JDK", OJB_HINT_SETTING},
    {"OS_NAME=", OJB_HINT_SETTING},
    {"OS_ARCH=", OJB_HINT_SETTING},
    {"PLATFORM=", OJB_HINT_SETTING},
    {"JVM_OPTIONS:", OJB_HINT_SETTING},
    {"Running command:", OJB_HINT_SETTING},
    {"test targets", OJB_HINT_TARGET},
    {"(success rate", OJB_HINT_TARGET},
    {"not ok ", OJB_HINT_TARGET},
    {"TARGET=", OJB_HINT_TARGET},
    {"[Pipeline]", OJB_HINT_CONSOLE},
    OJB_TKG_KEYWORDS(OJB_HINT_TKG),
    {NULL, 0},
};

OjbIssueReader *ojb_issue_reader_new(void)
{
    OjbIssueReader *reader = g_new0(OjbIssueReader, 1);

    reader->mentions = ojb_mentions_new();
    reader->facts.report = ojb_issue_new();
    reader->facts.tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reader->failures = ojb_failures_new();
    return reader;
}

void ojb_issue_reader_free(OjbIssueReader *reader)
{
    if (!reader)
        return;
    ojb_lines_free(reader->lines);
    ojb_fact_clear(&reader->running);
    ojb_mentions_free(reader->mentions);
    ojb_failures_free(reader->failures);
    ojb_issue_free(reader->facts.report);
    ojb_fact_clear(&reader->facts.options);
    g_hash_table_unref(reader->facts.tallies);
    g_free(reader);
}

/* Ends the output of a test, or what lies between tests. */
static void end_stretch(OjbIssueReader *reader, bool keep)
{
    OjbFact *options = &reader->facts.options;

    ojb_failures_cut(reader->failures, keep);
    if (keep && options->value)
        ojb_fact_set(&reader->facts.report->jvm_options, options->value, &options->from);
    ojb_fact_clear(options);
    ojb_fact_clear(&reader->running);
}

/* In a log, what the job printed while it set up is not the failure of a test. */
static void focus(OjbIssueReader *reader)
{
    if (reader->line.in_log && !reader->is_focused &&
        (!reader->facts.report->title || reader->line.role == OJB_TEXT_BAD_BUILD))
        ojb_failures_drop(reader->failures, reader->line.role);
    reader->is_focused = true;
}

/* After the last result of a log come its summaries, which quote the output again. */
static void end_unjudged(OjbIssueReader *reader)
{
    const bool between_tests = reader->line.in_log && !reader->running.value;

    if (reader->running.value) {
        ojb_targets_add(&reader->facts, reader->running.value, reader->running.from);
        focus(reader);
    }
    end_stretch(reader, !between_tests || (!reader->saw_pass && !reader->saw_failure));
}

static void begin_post(OjbIssueReader *reader)
{
    end_unjudged(reader);
    /* An issue's title and body are one post. */
    if (!reader->facts.report->title || reader->line.order > 1)
        reader->line.post++;
    reader->fenced = false;
}

static void follow_tkg(OjbIssueReader *reader, const OjbTkgLine *said)
{
    const OjbIssueLine *line = &reader->line;
    const bool failed = said->event == OJB_TKG_FAILED;

    if (said->event == OJB_TKG_START) {
        end_unjudged(reader);
        reader->running = (OjbFact){g_strdup(said->name), ojb_line_quote(line)};
    } else if (failed || said->event == OJB_TKG_PASSED) {
        /* After the repeats of a variation, TKG sums them up in one more result. */
        if (strstr(line->text, "(success rate"))
            ojb_rates_line(&reader->facts, line);
        else
            ojb_targets_result(&reader->facts, line, said->name, failed);
        if (failed)
            focus(reader);
        if (reader->running.value || line->in_log)
            end_stretch(reader, failed);
        reader->saw_failure |= failed;
        reader->saw_pass |= !failed;
    } else if (said->event == OJB_TKG_SKIPPED && reader->running.value) {
        end_stretch(reader, false);
    }
}

static void read_first_line(OjbIssueReader *reader, bool stamped)
{
    static OjbPattern output = {
        "^(?:Started by |Type=\\w|Running (?:test|on|in|as) |\\[Pipeline\\]|[=-]{5}|0SECTION|NULL "
        "|\\+ "
        "|make\\b|"
        "Unhandled exception$|Exception in thread|Testing: |(?:openjdk|java) version|[A-Z_]++=\"|"
        "Eclipse OpenJ9 VM|```|\\S++_(?:PASSED|FAILED)$|(?:OpenJ9|OMR) *+[-:] )"};
    OjbIssueLine *line = &reader->line;

    reader->all_stamped = stamped;
    if (reader->has_begun || line->role != OJB_TEXT_REPORT)
        return;
    reader->has_begun = true;
    line->is_title = !ojb_pattern_match(&output, line->text, NULL);
    reader->may_be_log = !strchr("#`", *line->text) &&
                         (!line->is_title || stamped || !ojb_wording_read(line->text).side);
    if (line->is_title) {
        const OjbQuote quote = ojb_line_quote(line);

        reader->facts.report->title = g_strdup(quote.text + strspn(quote.text, "# "));
    }
}

/* For a line that only Jenkins or TKG prints. */
static void follow_console(OjbIssueReader *reader)
{
    OjbIssueLine *line = &reader->line;

    if (reader->may_be_log && !reader->fenced && !line->in_log && !line->is_title) {
        line->in_log = true;
        g_clear_pointer(&reader->facts.report->title, g_free);
        ojb_failures_forget_words(reader->failures);
        ojb_mentions_forget_builds(reader->mentions);
    }
}

/* Returns false for a line that only gives the text its structure. */
static bool classify(OjbIssueReader *reader, bool stamped, bool indented)
{
    static OjbPattern author = {
        "^(?:\\[[A-Za-z][\\w-]*+(?:\\[bot\\])?\\]|[\\w-]++ commented\\b.{0,40}|"
        "[\\w-]++ \xc2\xb7 comment \xc2\xb7 .*)$"};
    OjbIssueLine *line = &reader->line;
    const char *text = line->text;

    if (line->in_log) {
        line->kind = OJB_LINE_OUTPUT;
        return true;
    }
    if ((g_str_has_prefix(text, "```") && !strstr(text + 3, "```")) || strcmp(text, "~~~") == 0) {
        reader->fenced = !reader->fenced;
        return false;
    }
    if (stamped && !reader->all_stamped)
        line->kind = OJB_LINE_OUTPUT;
    else if (reader->fenced || (indented && !strchr("-*", *text)) || g_str_has_prefix(text, "at "))
        line->kind = OJB_LINE_PASTED;
    else
        line->kind = OJB_LINE_PROSE;
    if (line->kind != OJB_LINE_OUTPUT)
        reader->prose_bytes += strlen(text) / (line->kind == OJB_LINE_PROSE ? 1 : 8) + 1;
    line->in_log = reader->prose_bytes > MOST_PROSE_BYTES;
    if (line->kind == OJB_LINE_PROSE && !line->is_title && ojb_pattern_match(&author, text, NULL)) {
        begin_post(reader);
        return false;
    }
    return true;
}

static void read_line(OjbIssueReader *reader, char *raw, unsigned number)
{
    static OjbSieve sieve = {keywords};

    OjbIssueLine *line = &reader->line;
    const bool indented = *raw == '\t' || g_str_has_prefix(raw, "    ");
    const bool from_child = ojb_line_is_quoted_child(raw);
    bool stamped = false;

    raw[strnlen(raw, LINE_BYTES)] = '\0';
    if (!line->in_log)
        ojb_marks_find_year(&reader->mentions->marks, raw);
    line->is_quoted = raw[strspn(raw, " ")] == '>';
    line->text = ojb_log_clean(raw, &stamped);
    if (!*line->text) {
        /* A blank line sets a title off. */
        reader->may_be_log &= !line->is_title;
        return;
    }
    line->number = number;
    line->is_title = false;
    if (line->order++ == reader->text_start)
        read_first_line(reader, stamped);
    line->hints = ojb_sieve_flags(&sieve, line->text);
    const OjbTkgLine said = line->hints & OJB_HINT_TKG && !from_child
                                ? ojb_tkg_line_read(line->text)
                                : (OjbTkgLine){OJB_TKG_NOTHING};
    if (line->hints & OJB_HINT_CONSOLE || said.event)
        follow_console(reader);
    if (!classify(reader, stamped, indented && !line->is_title))
        return;
    if (said.event && !line->is_title)
        line->kind = OJB_LINE_OUTPUT;
    if (line->kind != OJB_LINE_OUTPUT)
        line->hints = UINT32_MAX;
    ojb_mentions_line(reader->mentions, line,
                      said.event == OJB_TKG_PASSED   ? OJB_SIDE_GOOD
                      : said.event == OJB_TKG_FAILED ? OJB_SIDE_BAD
                                                     : OJB_SIDE_NONE);
    line->under_test = reader->mentions->banners.in_frame;
    if (line->role == OJB_TEXT_GOOD_BUILD)
        return;
    if (said.event && !line->is_title) {
        follow_tkg(reader, &said);
        return;
    }
    ojb_environment_line(&reader->facts, line);
    ojb_job_line(&reader->facts, line);
    ojb_targets_line(&reader->facts, line);
    ojb_rates_line(&reader->facts, line);
    if (ojb_failures_line(reader->failures, line))
        ojb_mentions_failure(reader->mentions);
}

/* A carriage return alone ends a line too, but editors do not count it. */
void ojb_issue_reader_line(char *raw, unsigned number, void *reader)
{
    for (char *part; (part = strsep(&raw, "\r"));)
        read_line(reader, part, number);
}

static void end_text(OjbIssueReader *reader)
{
    if (reader->lines)
        ojb_lines_flush(reader->lines);
    g_clear_pointer(&reader->lines, ojb_lines_free);
    ojb_mentions_end_text(reader->mentions, &reader->line);
    begin_post(reader);
}

void ojb_issue_reader_begin(OjbIssueReader *reader, const char *source, OjbTextRole role)
{
    end_text(reader);
    reader->lines = ojb_lines_new(ojb_issue_reader_line, reader);
    reader->line.source = g_intern_string(source);
    reader->line.role = role;
    reader->line.in_log = role != OJB_TEXT_REPORT;
    reader->line.post += role != OJB_TEXT_REPORT;
    reader->text_start = reader->line.order;
    reader->may_be_log = reader->is_focused = false;
    reader->prose_bytes = 0;
    reader->has_bad_build |= role == OJB_TEXT_BAD_BUILD;
}

void ojb_issue_reader_continue(OjbIssueReader *reader, const char *source)
{
    ojb_mentions_end_text(reader->mentions, &reader->line);
    reader->line.source = g_intern_string(source);
}

void ojb_issue_reader_feed(OjbIssueReader *reader, const char *bytes, size_t size)
{
    ojb_lines_feed(reader->lines, bytes, size);
}

void ojb_issue_reader_add(OjbIssueReader *reader, const char *source, const char *text)
{
    ojb_issue_reader_begin(reader, source, OJB_TEXT_REPORT);
    ojb_issue_reader_feed(reader, text, strlen(text));
}

/* A manual or a changelog names releases too, so a report must call one of them bad. */
static bool has_versions(const OjbIssueFacts *report)
{
    bool found = false;

    for (unsigned kind = 0; kind < OJB_VERSION_KINDS; kind++) {
        const OjbIssueVersions *ends = &report->versions[kind];

        found |= ends->good.value && ends->bad.value &&
                 (ojb_wording_read(ends->bad.from.text).side == OJB_SIDE_BAD ||
                  g_str_has_prefix(ends->bad.from.text, "ojbisect:"));
    }
    return found;
}

OjbIssueFacts *ojb_issue_reader_finish(OjbIssueReader *reader)
{
    OjbIssueFacts *report = reader->facts.report;

    end_text(reader);
    ojb_ranges_resolve(reader->mentions, report);
    ojb_targets_finish(&reader->facts);
    const bool shows_failure = ojb_failures_finish(reader->failures, report);
    const bool all_passed = reader->line.in_log && !reader->facts.report->title &&
                            reader->saw_pass && !reader->has_bad_build && report->tests->len == 0;

    if (all_passed || (!shows_failure && !reader->has_bad_build && report->ranges->len == 0 &&
                       !has_versions(report) && report->tests->len == 0 && report->rate.runs == 0))
        return ojb_issue_new();
    report->is_failure = true;
    return g_steal_pointer(&reader->facts.report);
}
