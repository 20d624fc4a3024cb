/*
 * A report from `parse --json`. It is checked like any other report, since anyone may have made it.
 */

#include "ojbisect/base/text.h"

#include "line.h"

#define MOST_ITEMS 200

static bool refuse(const char *key, const char *expected, GError **error)
{
    return ojb_fail_usage(error, "'%s' must be %s", key, expected);
}

static bool check_keys(const json_t *object, const char *const *known, GError **error)
{
    const char *key;
    const json_t *value;

    json_object_foreach((json_t *)object, key, value) {
        g_autofree char *plain = ojb_text_plain(key);

        if (ojb_text_index(key, known) < 0)
            return ojb_fail_usage(error, "unknown member '%.60s'; the nearest is '%s'", plain,
                                  ojb_text_nearest(key, known));
    }
    return true;
}

static bool is_given(const json_t *value)
{
    return value && !json_is_null(value);
}

static bool read_sha(const json_t *value, const char *component, char **sha, GError **error)
{
    static OjbPattern form = {"^[[:xdigit:]]{7,64}\\z"};

    if (!is_given(value))
        return true;
    if (!json_is_string(value) || !ojb_pattern_match(&form, json_string_value(value), NULL))
        return ojb_fail_usage(error, "an end of '%s' must be 7 to 64 hex digits, in quotes",
                              component);
    *sha = g_ascii_strdown(json_string_value(value), -1);
    return true;
}

static bool read_range(OjbIssueFacts *report, const char *component, const json_t *ends,
                       GError **error)
{
    static const char *const keys[] = {"good", "bad", "conflict", "unordered", NULL};
    const json_t *unordered = json_object_get(ends, "unordered");

    if (!ojb_target_is_plain(component) || !json_is_object(ends))
        return refuse("ranges", "an object from plain names of components to their ends", error);
    OjbIssueRange *range = g_new0(OjbIssueRange, 1);
    range->component = g_strdup(component);
    g_ptr_array_add(report->ranges, range);
    if (!check_keys(ends, keys, error) ||
        !read_sha(json_object_get(ends, "good"), component, &range->good.value, error) ||
        !read_sha(json_object_get(ends, "bad"), component, &range->bad.value, error))
        return false;
    /* Ends that someone has filled in settle the conflict. */
    if (range->good.value || range->bad.value)
        return true;
    if (!is_given(json_object_get(ends, "conflict")) && !is_given(unordered))
        return g_ptr_array_remove(report->ranges, range);
    range->conflict = g_strdup_printf(
        "the ends of %s are in conflict: fill in 'good' and 'bad', or choose with --%s GOOD..BAD",
        component, component);
    if (!json_is_string(json_array_get(unordered, 0)) ||
        !json_is_string(json_array_get(unordered, 1)))
        return true;
    return read_sha(json_array_get(unordered, 0), component, &range->unordered[0], error) &&
           read_sha(json_array_get(unordered, 1), component, &range->unordered[1], error);
}

static bool read_versions(OjbIssueVersions *versions, OjbVersionKind kind, const json_t *ends,
                          GError **error)
{
    static const char *const keys[] = {"good", "bad", NULL};
    static const char *const forms[] = {"'good' and 'bad' as in \"0.43.0\"",
                                        "'good' and 'bad' as in \"17.0.9\" or \"8u265\"",
                                        "'good' and 'bad' as in \"2024-05-07\""};
    OjbFact *const facts[] = {&versions->good, &versions->bad};

    for (size_t i = 0; is_given(ends) && i < G_N_ELEMENTS(facts); i++) {
        const json_t *value = json_object_get(ends, keys[i]);

        facts[i]->value =
            json_is_string(value) ? ojb_version_parse(kind, json_string_value(value)) : NULL;
        if (!json_is_object(ends) || (is_given(value) && !facts[i]->value))
            return ojb_fail_usage(error, "'%s' must have %s", ojb_version_keys[kind], forms[kind]);
    }
    return check_keys(ends, keys, error);
}

static bool read_ends(OjbIssueFacts *report, const json_t *json, GError **error)
{
    json_t *ranges = json_object_get(json, "ranges");
    const char *component;
    const json_t *ends;

    if (is_given(ranges) && (!json_is_object(ranges) || json_object_size(ranges) > MOST_ITEMS))
        return refuse("ranges", "an object of at most " G_STRINGIFY(MOST_ITEMS) " components",
                      error);
    json_object_foreach(ranges, component, ends) {
        if (!read_range(report, component, ends, error))
            return false;
    }
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS; kind++) {
        if (!read_versions(&report->versions[kind], (OjbVersionKind)kind,
                           json_object_get(json, ojb_version_keys[kind]), error))
            return false;
    }
    return true;
}

static bool read_facts(OjbIssueFacts *report, const json_t *json, GError **error)
{
    const json_t *tests = json_object_get(json, "tests");

    if (is_given(tests) && !json_is_array(tests))
        return refuse("tests", "a list", error);
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const char *name = json_string_value(json_array_get(tests, i));

        if (!name || !ojb_target_is_plain(name))
            return refuse("tests", "a list of plain names of targets", error);
        g_ptr_array_add(report->tests, g_memdup2(&(OjbFact){g_strdup(name)}, sizeof(OjbFact)));
    }
    for (const OjbFactField *field = ojb_fact_fields; field->key; field++) {
        const json_t *value = json_object_get(json, field->key);
        OjbFact *fact = OJB_FACT_AT(report, field);

        fact->value = json_is_integer(value) ? json_dumps(value, JSON_ENCODE_ANY)
                                             : g_strdup(json_string_value(value));
        if (is_given(value) && !ojb_fact_fits(field->offset, fact->value))
            return refuse(field->key, "as `parse --json` prints it, in plain characters", error);
    }
    return true;
}

static bool read_failure(OjbIssueFacts *report, const json_t *json, GError **error)
{
    static const char *const keys[] = {"kind",  "vm_state", "method", "exception",
                                       "cause", "detail",   NULL};
    json_t *rate = json_object_get(json, "rate");
    json_t *failure = json_object_get(json, "failure");
    json_int_t failures = 0;
    json_int_t runs = 0;

    if (is_given(rate) &&
        (json_unpack(rate, "{sI sI !}", "failures", &failures, "runs", &runs) != 0 ||
         failures < 0 || failures > runs || runs > G_MAXINT))
        return refuse("rate", "an object with 'failures', and at least as many 'runs'", error);
    report->rate = (OjbIssueRate){(unsigned)failures, (unsigned)runs};
    if (!is_given(failure))
        return true;
    if (ojb_text_index(ojb_json_get_text(failure, "kind"), ojb_symptom_kind_names) < 0)
        return refuse("failure.kind",
                      "crash, assert, exception, mismatch, timeout, perf or unknown", error);
    g_autoptr(json_t) plain = json_object();
    for (const char *const *key = keys; *key; key++) {
        const char *text = ojb_json_get_text(failure, *key);
        g_autofree char *cleaned = text ? ojb_text_plain(text) : NULL;

        json_object_set_new(plain, *key, ojb_json_text(cleaned));
    }
    ojb_symptom_free(report->failure.symptom);
    report->failure.symptom = ojb_symptom_from_json(plain);
    return check_keys(failure, keys, error);
}

OjbIssueFacts *ojb_issue_from_json(const json_t *json, const char *source, GError **error)
{
    g_autoptr(OjbIssueFacts) report = ojb_issue_new();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const json_t *format = json_object_get(json, "format");
    const char *title = ojb_json_get_text(json, "title");

    g_strv_builder_add_many(builder, "format", "is_failure", "title", "ranges", "tests", "rate",
                            "failure", "other_failures", "notes", "evidence", NULL);
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS; kind++)
        g_strv_builder_add(builder, ojb_version_keys[kind]);
    for (const OjbFactField *field = ojb_fact_fields; field->key; field++)
        g_strv_builder_add(builder, field->key);
    g_auto(GStrv) keys = g_strv_builder_end(builder);
    report->is_failure = !json_is_false(json_object_get(json, "is_failure"));
    report->title = title ? ojb_text_plain(title) : NULL;
    if ((!format || json_integer_value(format) == 1 || refuse("format", "1", error)) &&
        check_keys(json, (const char *const *)keys, error) && read_ends(report, json, error) &&
        read_facts(report, json, error) && read_failure(report, json, error))
        return g_steal_pointer(&report);
    g_prefix_error(error, "%s: ", source);
    return NULL;
}
