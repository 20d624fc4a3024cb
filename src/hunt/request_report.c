/* What a failure report adds to a request. */

#include "ojbisect/hunt/request.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/exec/executor.h"

/* Takes the most exact version for each end that has no flag. The SHAs of the report beat it. */
static void add_versions(OjbRequest *request, const OjbIssueFacts *report)
{
    OjbEnd *good = &request->ends.ends[ojb_ends_index(request->find_fix, true)];
    OjbEnd *bad = &request->ends.ends[ojb_ends_index(request->find_fix, false)];
    bool has_good = good->text;
    bool has_bad = bad->text;
    bool names_bad = false;

    for (unsigned i = 0; i < request->ranges->len; i++) {
        const OjbRange *range = request->ranges->pdata[i];

        has_good |= range->good && strcmp(range->good, range->bad) != 0;
        has_bad |= g_strcmp0(range->good, range->bad) != 0;
    }
    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];
        const OjbComponent *component = ojb_recipe_component(request->recipe, range->component);

        names_bad |= component && component->role == OJB_ROLE_BUILD && range->bad.value;
    }
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS; kind++) {
        if (!has_bad && !bad->text && !names_bad)
            *bad = (OjbEnd){g_strdup(report->versions[kind].bad.value), false, true};
    }
    /* If a report names no failing build, today's commits are not assumed to fail. */
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS && (has_bad || names_bad || bad->text);
         kind++) {
        if (!has_good && !good->text)
            *good = (OjbEnd){g_strdup(report->versions[kind].good.value), true, true};
    }
}

static bool add_range(OjbRequest *request, const OjbIssueRange *range, const OjbObserver *observer,
                      GError **error)
{
    const OjbEnd *good_end = &request->ends.ends[ojb_ends_index(request->find_fix, true)];
    const OjbEnd *bad_end = &request->ends.ends[ojb_ends_index(request->find_fix, false)];
    const bool good_is_flag = good_end->text && !good_end->is_reported;
    const bool bad_is_flag = bad_end->text && !bad_end->is_reported;
    const char *name = range->component;
    const char *good = range->conflict ? range->unordered[0] : range->good.value;
    const char *bad = range->conflict ? range->unordered[1] : range->bad.value;

    if (ojb_ranges_find(request->ranges, name) || (good_is_flag && bad_is_flag))
        return true;
    if (!ojb_recipe_component(request->recipe, name)) {
        if (good && bad && !ojb_sha_matches(good, bad))
            ojb_observer_note(observer, OJB_NOTE_WARNING,
                              "the report has a range of '%s', which is not a component of the "
                              "recipe; the cause may lie there",
                              name);
        return true;
    }
    if (range->conflict && (!bad || good_is_flag || bad_is_flag))
        return ojb_fail_usage(error, "%s", range->conflict);
    if (!bad && !bad_end->text) {
        ojb_observer_note(
            observer, OJB_NOTE_WARNING,
            "the report has no bad commit of '%s'; to hunt there, give --%s GOOD..BAD", name, name);
        return true;
    }
    good = good_is_flag ? NULL : good;
    bad = bad_is_flag ? NULL : bad;
    request->unordered |= range->conflict != NULL;
    g_ptr_array_add(request->ranges, request->find_fix && (good || good_end->text)
                                         ? ojb_range_new(name, bad, good)
                                         : ojb_range_new(name, good, bad));
    request->reported++;
    return true;
}

static bool set_facts(OjbRecipe *recipe, const OjbIssueFacts *report, GError **error)
{
    const OjbFact *target = report->tests->len ? report->tests->pdata[0] : NULL;
    g_autofree char *rate = g_strdup_printf("%u/%u", report->rate.failures, report->rate.runs);
    const char *jdk = report->jdk_stream.value ? report->jdk_stream.value : report->jdk.value;
    const char *const facts[][2] = {
        {"test.target", target ? target->value : NULL},
        {"test.subtest", recipe->test.harness ? report->subtest.value : NULL},
        {"search.rate", report->rate.failures > 0 ? rate : NULL},
        /* The var is part of every product's key, so it is set only if the recipe uses it. */
        {"vars.jdk", ojb_pairs_get(recipe->vars, "jdk") ? jdk : NULL},
        {"vars.platform", report->platform.value},
        {"test.env.BUILD_LIST", report->build_list.value},
        {"test.env.TEST_FLAG", report->test_flag.value},
        {"test.env.CUSTOM_TARGET", report->custom_target.value},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        if (facts[i][1] && !ojb_recipe_set(recipe, facts[i][0], facts[i][1], "the report", error))
            return false;
    }
    return true;
}

static bool set_options(OjbRecipe *recipe, const OjbIssueFacts *report, const OjbObserver *observer,
                        GError **error)
{
    g_autoptr(GString) refused = g_string_new(NULL);
    g_auto(GStrv) options = ojb_issue_options(report, refused);
    g_autoptr(GError) cause = NULL;

    if (*recipe->test.options)
        return true;
    if (refused->len > 0)
        ojb_observer_note(
            observer, OJB_NOTE_WARNING,
            "these JVM options of the report could run a command or touch files, so they are left "
            "out: %s. If the failure needs them, give all options with --option",
            refused->str);
    if (!*options)
        return true;
    if (ojb_executor_can_run(&recipe->test_executor, &(OjbRunSpec){.options = options}, &cause))
        return ojb_recipe_set_list(recipe, "test.options", (const char *const *)options,
                                   "the report", error);
    ojb_observer_note(observer, OJB_NOTE_WARNING, "the report's JVM options are left out: %s",
                      cause->message);
    return true;
}

bool ojb_request_apply_report(OjbRequest *request, const OjbIssueFacts *report,
                              const OjbObserver *observer, GError **error)
{
    const OjbSymptom *symptom = report->failure.symptom;

    if (!report->is_failure)
        return ojb_fail_usage(
            error,
            "this is not a failure report: it names no failing test, no symptom and no range");
    add_versions(request, report);
    for (unsigned i = 0; i < report->ranges->len; i++) {
        if (!add_range(request, report->ranges->pdata[i], observer, error))
            return false;
    }
    if (symptom->kind == OJB_SYMPTOM_PERF && !request->recipe->test.metric)
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "the report is of a slowdown, but the recipe has no test.metric, so the "
                          "test's own verdict counts");
    else if (symptom->kind != OJB_SYMPTOM_PERF && symptom->kind != OJB_SYMPTOM_UNKNOWN)
        request->symptom = ojb_symptom_copy(symptom);
    return set_facts(request->recipe, report, error) &&
           set_options(request->recipe, report, observer, error);
}
