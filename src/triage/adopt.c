/* Most issues name a failing test and no range. The nightly job knows the range. */

#include "bot.h"

static bool agree(const OjbFact *one, const OjbFact *other)
{
    return !one->value || !other->value || strcmp(one->value, other->value) == 0;
}

/* A report may leave out the number of the test's variation. */
static bool names_test(const OjbIssueFacts *report, const char *test)
{
    const char *variation = strrchr(test, '_');
    g_autofree char *base = g_strndup(test, variation ? (size_t)(variation - test) : 0);

    for (unsigned i = 0; i < report->tests->len; i++) {
        const OjbFact *named = report->tests->pdata[i];

        if (strcmp(named->value, test) == 0 || strcmp(named->value, base) == 0)
            return true;
    }
    return false;
}

static bool describes(const OjbIssueFacts *report, const OjbIssueFacts *nightly)
{
    const OjbSymptom *reported = report->failure.symptom;
    const OjbSymptom *seen = nightly->failure.symptom;

    if (nightly->tests->len == 0 ||
        !names_test(report, ((const OjbFact *)nightly->tests->pdata[0])->value))
        return false;
    /* A target of jtreg has hundreds of tests, and the nightly does not say how one failed. */
    if (nightly->subtest.value && g_strcmp0(report->subtest.value, nightly->subtest.value) != 0)
        return false;
    return agree(&report->platform, &nightly->platform) && agree(&report->jdk, &nightly->jdk) &&
           (ojb_symptom_matches(seen, reported) || ojb_symptom_matches(reported, seen));
}

static const OjbCase *find_nightly(const OjbTriageRun *pass, const OjbIssueFacts *report)
{
    for (unsigned i = 0; i < pass->cases->len; i++) {
        const OjbCase *other = pass->cases->pdata[i];

        if (other->source == OJB_SOURCE_JENKINS && other->hunt && other->report &&
            describes(report, other->report))
            return other;
    }
    return NULL;
}

static bool has_good_end(const OjbIssueFacts *report)
{
    for (unsigned i = 0; i < report->ranges->len; i++) {
        if (((const OjbIssueRange *)report->ranges->pdata[i])->good.value)
            return true;
    }
    return false;
}

static OjbCaseNights nights_of(const json_t *memory)
{
    return (OjbCaseNights){
        g_strdup(ojb_json_get_text(memory, "job")), ojb_json_get_count(memory, "good"),
        ojb_json_get_count(memory, "last_pass"), ojb_json_get_count(memory, "first_failure")};
}

bool ojb_bot_adopt_nightly(const OjbBot *bot, OjbCase *item, GError **error)
{
    if (item->hunt || item->source == OJB_SOURCE_JENKINS || has_good_end(item->report))
        return true;
    const OjbCase *nightly = find_nightly(bot->pass, item->report);
    g_autofree char *key = ojb_case_key(item);
    /* The report keeps its hunt after the test has stopped failing in the nightly. */
    g_autoptr(json_t) memory = nightly ? ojb_case_nights_to_json(&nightly->nights)
                                       : ojb_bot_recall(bot, OJB_MEMORY_CASE, key, error);

    if (!memory)
        return false;
    if (!json_object_get(memory, "job"))
        return true;
    if (nightly) {
        json_object_set_new(memory, "hunt", json_string(nightly->hunt));
        json_object_set_new(memory, "url", ojb_json_text(item->url));
    }
    item->nights = nights_of(memory);
    return ojb_bot_remember(bot, OJB_MEMORY_CASE, key, memory, error) &&
           ojb_case_restore_hunt(bot, item, memory, error);
}
