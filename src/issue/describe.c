/* A report as text and as JSON. */

#include "ojbisect/verdict/vmstate.h"

#include "line.h"

typedef struct {
    GString *text;
    const OjbQuote *cited; /* the last one, so that facts of one line cite it once */
} Page;

static void cite(Page *page, const OjbQuote *from)
{
    if (!from->source || (page->cited && page->cited->line == from->line &&
                          strcmp(page->cited->source, from->source) == 0))
        return;
    g_string_append_printf(page->text, "%-13s%s:%u: %s\n", "", from->source, from->line,
                           from->text);
    page->cited = from;
}

static void row(Page *page, const char *name, const char *value)
{
    g_string_append_printf(page->text, "%-10s %s\n", name, value);
    page->cited = NULL;
}

static void fact_row(Page *page, const char *name, const OjbFact *fact)
{
    if (fact->value) {
        row(page, name, fact->value);
        cite(page, &fact->from);
    }
}

static char *range_text(const OjbIssueRange *range)
{
    const char *good = range->good.value;
    const char *bad = range->bad.value;

    if (range->conflict)
        return g_strdup(range->conflict);
    if (!good || !bad)
        return g_strdup_printf("%s is %s; no %s commit is named", good ? good : bad,
                               good ? "good" : "bad", good ? "bad" : "good");
    return strcmp(good, bad) == 0 ? g_strdup_printf("%s at both ends", bad)
                                  : g_strdup_printf("%s..%s", good, bad);
}

static void failure_row(Page *page, const char *name, const OjbIssueSymptom *failure)
{
    const OjbSymptom *symptom = failure->symptom;
    g_autofree char *signature = ojb_symptom_signature(symptom);
    g_autofree char *state =
        symptom->vm_state ? ojb_vm_state_decode(symptom->vm_state, NULL) : NULL;
    g_autoptr(GString) text = g_string_new(signature);

    if (state)
        g_string_append_printf(text, " (%s)", state);
    if (symptom->method)
        g_string_append_printf(text, " in %s", symptom->method);
    row(page, name, text->str);
    cite(page, &failure->from);
}

char *ojb_issue_describe(const OjbIssueFacts *report)
{
    Page page = {g_string_new(NULL)};

    if (!report->is_failure)
        return g_string_free(g_string_append(page.text, "This is not a failure report: it names no "
                                                        "failing test, symptom or commits.\n"),
                             FALSE);
    if (report->title)
        row(&page, "title", report->title);
    if (report->ranges->len == 0)
        row(&page, "commits", "none named; give them as in --openj9 GOOD..BAD");
    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];
        g_autofree char *text = range_text(range);

        row(&page, range->component, text);
        cite(&page, &range->good.from);
        cite(&page, &range->bad.from);
    }
    for (unsigned i = 0; i < report->tests->len; i++)
        fact_row(&page, "test", report->tests->pdata[i]);
    fact_row(&page, "JDK", &report->jdk);
    fact_row(&page, "platform", &report->platform);
    fact_row(&page, "options", &report->jvm_options);
    if (report->rate.runs > 0) {
        g_autofree char *rate = g_strdup_printf("%u/%u", report->rate.failures, report->rate.runs);

        row(&page, "rate", rate);
        cite(&page, &report->rate.from);
    }
    failure_row(&page, "symptom", &report->failure);
    for (unsigned i = 0; i < report->other_failures->len; i++)
        failure_row(&page, "also seen", report->other_failures->pdata[i]);
    for (unsigned i = 0; i < report->notes->len; i++)
        row(&page, "note", report->notes->pdata[i]);
    return g_string_free(page.text, FALSE);
}

/* Takes the value. Its line goes under "evidence", by the path that `format` gives. */
G_GNUC_PRINTF(5, 6)
static void put(json_t *into, json_t *evidence, json_t *value, const OjbQuote *from,
                const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *path = g_strdup_vprintf(format, args);
    va_end(args);
    if (json_is_array(into))
        json_array_append_new(into, value);
    else
        json_object_set_new(into, strchr(path, '.') ? strrchr(path, '.') + 1 : path, value);
    if (from->source)
        json_object_set_new(evidence, path,
                            json_pack("{so sI so}", "source", ojb_json_text(from->source), "line",
                                      (json_int_t)from->line, "text", ojb_json_text(from->text)));
}

static json_t *range_json(const OjbIssueRange *range, json_t *evidence)
{
    json_t *ends = json_object();

    if (range->conflict)
        json_object_set_new(ends, "conflict", ojb_json_text(range->conflict));
    if (range->good.value)
        put(ends, evidence, json_string(range->good.value), &range->good.from, "ranges.%s.good",
            range->component);
    if (range->bad.value)
        put(ends, evidence, json_string(range->bad.value), &range->bad.from, "ranges.%s.bad",
            range->component);
    return ends;
}

json_t *ojb_issue_to_json(const OjbIssueFacts *report)
{
    if (!report->is_failure)
        return json_pack("{si sb}", "format", 1, "is_failure", false);
    json_t *json = json_pack("{si sb so s{} s[] s[] s[] s{}}", "format", 1, "is_failure", true,
                             "title", ojb_json_text(report->title), "ranges", "tests",
                             "other_failures", "notes", "evidence");
    json_t *evidence = json_object_get(json, "evidence");

    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];

        json_object_set_new(json_object_get(json, "ranges"), range->component,
                            range_json(range, evidence));
    }
    for (unsigned i = 0; i < report->tests->len; i++) {
        const OjbFact *test = report->tests->pdata[i];

        put(json_object_get(json, "tests"), evidence, json_string(test->value), &test->from,
            "tests.%u", i);
    }
    if (report->jdk.value)
        put(json, evidence, json_integer(g_ascii_strtoll(report->jdk.value, NULL, 10)),
            &report->jdk.from, "jdk");
    if (report->platform.value)
        put(json, evidence, json_string(report->platform.value), &report->platform.from,
            "platform");
    if (report->jvm_options.value)
        put(json, evidence, ojb_json_text(report->jvm_options.value), &report->jvm_options.from,
            "jvm_options");
    if (report->rate.runs > 0)
        put(json, evidence,
            json_pack("{si si}", "failures", (int)report->rate.failures, "runs",
                      (int)report->rate.runs),
            &report->rate.from, "rate");
    put(json, evidence, ojb_symptom_to_json(report->failure.symptom), &report->failure.from,
        "failure");
    for (unsigned i = 0; i < report->other_failures->len; i++) {
        const OjbIssueSymptom *other = report->other_failures->pdata[i];

        put(json_object_get(json, "other_failures"), evidence, ojb_symptom_to_json(other->symptom),
            &other->from, "other_failures.%u", i);
    }
    for (unsigned i = 0; i < report->notes->len; i++)
        json_array_append_new(json_object_get(json, "notes"),
                              ojb_json_text(report->notes->pdata[i]));
    return json;
}
