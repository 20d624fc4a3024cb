/* A report as text for people. */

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

static void ends_row(Page *page, const char *name, const char *noun, const OjbFact *good,
                     const OjbFact *bad)
{
    g_autofree char *text = NULL;

    if (!good->value && !bad->value)
        return;
    if (!good->value || !bad->value)
        text =
            g_strdup_printf("%s is %s; no %s %s is named", good->value ? good->value : bad->value,
                            good->value ? "good" : "bad", good->value ? "bad" : "good", noun);
    else if (strcmp(good->value, bad->value) == 0)
        text = g_strdup_printf("%s at both ends", bad->value);
    else
        text = g_strdup_printf("%s..%s", good->value, bad->value);
    row(page, name, text);
    cite(page, &good->from);
    cite(page, &bad->from);
}

static void range_rows(Page *page, const OjbIssueFacts *report)
{
    static const char *const nouns[] = {"release", "JDK update", "date"};
    const size_t start = page->text->len;

    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];
        g_autofree char *either = range->unordered[0]
                                      ? g_strdup_printf("%s and %s; a hunt takes the older as good",
                                                        range->unordered[0], range->unordered[1])
                                      : NULL;

        if (range->conflict)
            row(page, range->component, either ? either : range->conflict);
        ends_row(page, range->component, "commit", &range->good, &range->bad);
    }
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS; kind++)
        ends_row(page, nouns[kind], nouns[kind], &report->versions[kind].good,
                 &report->versions[kind].bad);
    if (page->text->len == start)
        row(page, "commits",
            "none named; give --good and --bad, or a range as in --openj9 GOOD..BAD");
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
    range_rows(&page, report);
    for (unsigned i = 0; i < report->tests->len; i++)
        fact_row(&page, "test", report->tests->pdata[i]);
    for (const OjbFactField *field = ojb_fact_fields; field->key; field++)
        fact_row(&page, field->label, OJB_FACT_AT(report, field));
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
