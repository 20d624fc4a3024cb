/* A report as JSON. */

#include "line.h"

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

static json_t *ends_json(const OjbFact *good, const OjbFact *bad, json_t *evidence,
                         const char *prefix, const char *name)
{
    json_t *ends = json_object();

    if (good->value)
        put(ends, evidence, json_string(good->value), &good->from, "%s%s.good", prefix, name);
    if (bad->value)
        put(ends, evidence, json_string(bad->value), &bad->from, "%s%s.bad", prefix, name);
    return ends;
}

static void put_ends(const OjbIssueFacts *report, json_t *json, json_t *evidence)
{
    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];
        json_t *ends = ends_json(&range->good, &range->bad, evidence, "ranges.", range->component);

        if (range->conflict)
            json_object_set_new(ends, "conflict", ojb_json_text(range->conflict));
        if (range->unordered[0])
            json_object_set_new(ends, "unordered",
                                json_pack("[ss]", range->unordered[0], range->unordered[1]));
        json_object_set_new(json_object_get(json, "ranges"), range->component, ends);
    }
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS; kind++) {
        const OjbIssueVersions *ends = &report->versions[kind];

        if (ends->good.value || ends->bad.value)
            json_object_set_new(
                json, ojb_version_keys[kind],
                ends_json(&ends->good, &ends->bad, evidence, "", ojb_version_keys[kind]));
    }
}

json_t *ojb_issue_to_json(const OjbIssueFacts *report)
{
    if (!report->is_failure)
        return json_pack("{si sb}", "format", 1, "is_failure", false);
    json_t *json = json_pack("{si sb so s{} s[] s[] s[] s{}}", "format", 1, "is_failure", true,
                             "title", ojb_json_text(report->title), "ranges", "tests",
                             "other_failures", "notes", "evidence");
    json_t *evidence = json_object_get(json, "evidence");

    put_ends(report, json, evidence);
    for (unsigned i = 0; i < report->tests->len; i++) {
        const OjbFact *test = report->tests->pdata[i];

        put(json_object_get(json, "tests"), evidence, json_string(test->value), &test->from,
            "tests.%u", i);
    }
    for (const OjbFactField *field = ojb_fact_fields; field->key; field++) {
        const OjbFact *fact = OJB_FACT_AT(report, field);

        if (fact->value)
            put(json, evidence,
                fact == &report->jdk ? json_integer(g_ascii_strtoll(fact->value, NULL, 10))
                                     : ojb_json_text(fact->value),
                &fact->from, "%s", field->key);
    }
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
