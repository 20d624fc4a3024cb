/* The report and its parts: making, copying and freeing them. */

#include "ojbisect/base/text.h"

#include "line.h"

#define QUOTE_BYTES 200
#define MOST_NOTES 20

#define AT(member) offsetof(OjbIssueFacts, member)

OjbFactField ojb_fact_fields[] = {
    {"subtest", "subtest", AT(subtest), {"^\\w[\\w .,:/#()+=-]{0,200}\\z"}},
    {"jdk", "JDK", AT(jdk), {"^[1-9]\\d?\\z"}},
    {"jdk_stream", "JDK stream", AT(jdk_stream), {"^next\\z"}},
    {"platform", "platform", AT(platform), {"^\\w[\\w-]{0,60}\\z"}},
    {"jvm_options", "options", AT(jvm_options), {"^-[ -~]{1,10000}\\z"}},
    {"build_list", "BUILD_LIST", AT(build_list), {"^(?!.*\\.\\.)\\w[\\w,/.-]{0,200}\\z"}},
    {"test_flag", "TEST_FLAG", AT(test_flag), {"^\\w[\\w,.-]{0,200}\\z"}},
    {"custom_target",
     "CUSTOM_TARGET",
     AT(custom_target),
     {"^(?!.*\\.\\.)\\w[\\w/.#-]*+(?: \\w[\\w/.#-]*+){0,50}\\z"}},
    {NULL},
};

const char *const ojb_version_keys[] = {"releases", "jdk_releases", "dates"};

bool ojb_fact_fits(size_t offset, const char *text)
{
    OjbFactField *field = ojb_fact_fields;

    while (field->key && field->offset != offset)
        field++;
    return text && field->key && ojb_pattern_match(&field->form, text, NULL);
}

OjbQuote ojb_line_quote(const OjbIssueLine *line)
{
    const char *end = line->text + strnlen(line->text, QUOTE_BYTES);

    while (end > line->text && (*end & 0xc0) == 0x80)
        end--;
    g_autofree char *start =
        g_strdup_printf("%.*s%s", (int)(end - line->text), line->text, *end ? "..." : "");
    g_autofree char *plain = ojb_text_plain(start);
    OjbQuote quote = {line->source, line->number};

    g_strlcpy(quote.text, plain, sizeof quote.text);
    return quote;
}

void ojb_fact_set(OjbFact *fact, const char *value, const OjbQuote *from)
{
    const OjbFact copy = {g_strdup(value), *from};

    ojb_fact_clear(fact);
    *fact = copy;
}

void ojb_fact_clear(OjbFact *fact)
{
    g_free(fact->value);
    *fact = (OjbFact){0};
}

static void fact_free(void *fact)
{
    ojb_fact_clear(fact);
    g_free(fact);
}

/*
 * Earlier posts win, since later ones tell of repeats. The log of the bad build wins over all
 * posts.
 */
static uint64_t strength(const OjbIssueLine *line, unsigned rank)
{
    return (uint64_t)(G_MAXUINT - (line->role == OJB_TEXT_BAD_BUILD ? 0 : line->post)) << 8 | rank;
}

bool ojb_fact_is_open(const OjbFact *fact, const OjbIssueLine *line, unsigned rank)
{
    return strength(line, rank) > fact->strength;
}

void ojb_fact_offer(OjbFact *fact, const OjbIssueLine *line, unsigned rank, const char *value)
{
    if (!value || !ojb_fact_is_open(fact, line, rank))
        return;
    g_free(fact->value);
    *fact = (OjbFact){g_strdup(value), ojb_line_quote(line), strength(line, rank)};
}

static void range_free(void *data)
{
    OjbIssueRange *range = data;

    g_free(range->component);
    ojb_fact_clear(&range->good);
    ojb_fact_clear(&range->bad);
    g_free(range->conflict);
    g_free(range->unordered[0]);
    g_free(range->unordered[1]);
    g_free(range);
}

static void failure_free(void *failure)
{
    ojb_symptom_free(((OjbIssueSymptom *)failure)->symptom);
    g_free(failure);
}

OjbIssueFacts *ojb_issue_new(void)
{
    OjbIssueFacts *report = g_new0(OjbIssueFacts, 1);

    report->ranges = g_ptr_array_new_with_free_func(range_free);
    report->tests = g_ptr_array_new_with_free_func(fact_free);
    report->failure.symptom = ojb_symptom_new(OJB_SYMPTOM_UNKNOWN);
    report->other_failures = g_ptr_array_new_with_free_func(failure_free);
    report->notes = g_ptr_array_new_with_free_func(g_free);
    return report;
}

void ojb_issue_free(OjbIssueFacts *report)
{
    if (!report)
        return;
    g_free(report->title);
    g_ptr_array_unref(report->ranges);
    g_ptr_array_unref(report->tests);
    for (const OjbFactField *field = ojb_fact_fields; field->key; field++)
        ojb_fact_clear(OJB_FACT_AT(report, field));
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS; kind++) {
        ojb_fact_clear(&report->versions[kind].good);
        ojb_fact_clear(&report->versions[kind].bad);
    }
    ojb_symptom_free(report->failure.symptom);
    g_ptr_array_unref(report->other_failures);
    g_ptr_array_unref(report->notes);
    g_free(report);
}

void ojb_issue_note(OjbIssueFacts *report, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *note = g_strdup_vprintf(format, args);
    va_end(args);
    if (report->notes->len < MOST_NOTES &&
        !g_ptr_array_find_with_equal_func(report->notes, note, g_str_equal, NULL))
        g_ptr_array_add(report->notes, g_steal_pointer(&note));
}

const OjbIssueRange *ojb_issue_range(const OjbIssueFacts *report, const char *component)
{
    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];

        if (strcmp(range->component, component) == 0)
            return range;
    }
    return NULL;
}
