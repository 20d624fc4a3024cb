/* A Jenkins job that has begun to fail, as a report. */

#include "bot.h"

#include "ojbisect/net/jenkins.h"

#define MOST_LOGS 5

/* Returns the last passing build, or 0, and adds the failing ones since then, the oldest first. */
static unsigned find_streak(const json_t *builds, GArray *failing)
{
    for (size_t i = 0; i < json_array_size(builds); i++) {
        const json_t *build = json_array_get(builds, i);
        const char *result = ojb_json_get_text(build, "result");
        const unsigned number = ojb_json_get_count(build, "number");

        if (!result || json_is_true(json_object_get(build, "building")))
            continue;
        if (strcmp(result, "SUCCESS") == 0)
            return number;
        if (strcmp(result, "UNSTABLE") == 0 || strcmp(result, "FAILURE") == 0)
            g_array_prepend_val(failing, number);
    }
    return 0;
}

static OjbIssueFacts *compare(const OjbJenkins *jenkins, unsigned good, unsigned bad,
                              GError **error)
{
    g_autofree char *good_url = ojb_jenkins_build_url(jenkins, good);
    g_autofree char *bad_url = ojb_jenkins_build_url(jenkins, bad);

    return ojb_issue_load(jenkins->http, NULL, good_url, bad_url, error);
}

/* Higher for a build that got further: one that broke before its tests shows nothing to hunt. */
static unsigned usefulness(const OjbIssueFacts *report)
{
    bool names_bad = false;

    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = g_ptr_array_index(report->ranges, i);

        names_bad |= range->bad.value != NULL;
    }
    return 2 * names_bad + (report->tests->len > 0);
}

static OjbCase *add_case(OjbBot *bot, const OjbJenkins *jenkins, unsigned number)
{
    g_autofree char *name = g_strdup_printf("%s #%u", jenkins->job, number);
    g_autofree char *url = ojb_jenkins_build_url(jenkins, number);
    g_autofree char *label = ojb_url_label(url);

    return ojb_case_add(bot->pass, OJB_SOURCE_JENKINS, name, label);
}

static bool read_streak(OjbBot *bot, const OjbJenkins *jenkins, unsigned good,
                        const GArray *failing, GError **error)
{
    g_autoptr(OjbIssueFacts) best = NULL;
    unsigned first = 0;

    for (unsigned i = 0; i < MIN(failing->len, MOST_LOGS) && (!best || usefulness(best) < 3); i++) {
        g_autoptr(OjbIssueFacts) report =
            compare(jenkins, good, g_array_index(failing, unsigned, i), error);

        if (!report)
            return false;
        if (!best || usefulness(report) > usefulness(best)) {
            g_clear_pointer(&best, ojb_issue_free);
            best = g_steal_pointer(&report);
            first = g_array_index(failing, unsigned, i);
        }
    }
    add_case(bot, jenkins, first)->report = g_steal_pointer(&best);
    return true;
}

bool ojb_bot_read_nightly(OjbBot *bot, GError **error)
{
    const OjbTriageRecipe *triage = &bot->recipe->triage;

    if (!triage->jenkins_job)
        return true;
    g_autoptr(OjbJenkins) jenkins =
        ojb_jenkins_new(triage->jenkins_url, triage->jenkins_job, bot->observer);
    g_autoptr(json_t) job =
        ojb_jenkins_get(jenkins, jenkins->job_url, "builds[number,result,building]", error);
    g_autoptr(GArray) failing = g_array_new(FALSE, FALSE, sizeof(unsigned));
    const unsigned good = find_streak(json_object_get(job, "builds"), failing);

    if (!job || failing->len == 0)
        return job != NULL;
    if (good)
        return read_streak(bot, jenkins, good, failing, error);
    ojb_case_set_status(add_case(bot, jenkins, g_array_index(failing, unsigned, failing->len - 1)),
                        OJB_CASE_PASSED_OVER, "none of the builds that the job lists has passed");
    return true;
}
