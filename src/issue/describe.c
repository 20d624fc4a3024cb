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

static json_t *quote_json(const OjbQuote *from)
{
    return json_pack("{so sI so}", "source", ojb_json_text(from->source), "line",
                     (json_int_t)from->line, "text", ojb_json_text(from->text));
}

/* Takes the value. Its line goes under "evidence", by the path of the value. */
static void put(json_t *object, json_t *evidence, const char *path, json_t *value,
                const OjbQuote *from)
{
    const char *dot = strrchr(path, '.');

    json_object_set_new(object, dot ? dot + 1 : path, value);
    if (from->source)
        json_object_set_new(evidence, path, quote_json(from));
}

static void put_fact(json_t *object, json_t *evidence, const char *path, const OjbFact *fact)
{
    if (fact->value)
        put(object, evidence, path, ojb_json_text(fact->value), &fact->from);
}

static json_t *ranges_json(const OjbIssueFacts *report, json_t *evidence)
{
    json_t *ranges = json_object();

    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];
        g_autofree char *good = g_strdup_printf("ranges.%s.good", range->component);
        g_autofree char *bad = g_strdup_printf("ranges.%s.bad", range->component);
        json_t *ends = json_object();

        put_fact(ends, evidence, good, &range->good);
        put_fact(ends, evidence, bad, &range->bad);
        if (range->conflict)
            json_object_set_new(ends, "conflict", ojb_json_text(range->conflict));
        json_object_set_new(ranges, range->component, ends);
    }
    return ranges;
}

json_t *ojb_issue_to_json(const OjbIssueFacts *report)
{
    json_t *json = json_pack("{si sb}", "format", 1, "is_failure", report->is_failure);

    if (!report->is_failure)
        return json;
    json_t *evidence = json_object();
    json_t *tests = json_array();
    json_t *others = json_array();
    json_t *notes = json_array();

    json_object_set_new(json, "title", ojb_json_text(report->title));
    json_object_set_new(json, "ranges", ranges_json(report, evidence));
    for (unsigned i = 0; i < report->tests->len; i++) {
        const OjbFact *test = report->tests->pdata[i];
        g_autofree char *path = g_strdup_printf("tests.%u", i);

        json_array_append_new(tests, ojb_json_text(test->value));
        json_object_set_new(evidence, path, quote_json(&test->from));
    }
    json_object_set_new(json, "tests", tests);
    if (report->jdk.value)
        put(json, evidence, "jdk", json_integer(g_ascii_strtoll(report->jdk.value, NULL, 10)),
            &report->jdk.from);
    put_fact(json, evidence, "platform", &report->platform);
    put_fact(json, evidence, "jvm_options", &report->jvm_options);
    if (report->rate.runs > 0)
        put(json, evidence, "rate",
            json_pack("{sI sI}", "failures", (json_int_t)report->rate.failures, "runs",
                      (json_int_t)report->rate.runs),
            &report->rate.from);
    put(json, evidence, "failure", ojb_symptom_to_json(report->failure.symptom),
        &report->failure.from);
    for (unsigned i = 0; i < report->other_failures->len; i++) {
        const OjbIssueSymptom *other = report->other_failures->pdata[i];
        g_autofree char *path = g_strdup_printf("other_failures.%u", i);

        json_array_append_new(others, ojb_symptom_to_json(other->symptom));
        json_object_set_new(evidence, path, quote_json(&other->from));
    }
    for (unsigned i = 0; i < report->notes->len; i++)
        json_array_append_new(notes, ojb_json_text(report->notes->pdata[i]));
    json_object_set_new(json, "other_failures", others);
    json_object_set_new(json, "notes", notes);
    json_object_set_new(json, "evidence", evidence);
    return json;
}
