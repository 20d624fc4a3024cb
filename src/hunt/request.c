#include "ojbisect/hunt/request.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/base/text.h"

OjbRequest ojb_request_of(OjbRecipe *recipe)
{
    return (OjbRequest){recipe, g_ptr_array_new_with_free_func((GDestroyNotify)ojb_range_free),
                        .until = OJB_STAGE_HANDOFF};
}

void ojb_request_clear(OjbRequest *request)
{
    g_clear_pointer(&request->recipe, ojb_recipe_free);
    g_clear_pointer(&request->ranges, g_ptr_array_unref);
    g_clear_pointer(&request->symptom, ojb_symptom_free);
}

static bool has_range(const OjbRequest *request, const char *component)
{
    for (unsigned i = 0; i < request->ranges->len; i++) {
        if (strcmp(((const OjbRange *)request->ranges->pdata[i])->component, component) == 0)
            return true;
    }
    return false;
}

static bool moves(const char *good, const char *bad)
{
    return good && bad && !ojb_sha_matches(good, bad);
}

static bool add_range(OjbRequest *request, const OjbIssueRange *range, const OjbObserver *observer,
                      GError **error)
{
    const char *name = range->component;
    const char *good = range->conflict ? range->unordered[0] : range->good.value;
    const char *bad = range->conflict ? range->unordered[1] : range->bad.value;

    if (has_range(request, name))
        return true;
    if (!ojb_recipe_component(request->recipe, name)) {
        if (moves(good, bad))
            ojb_observer_note(observer, OJB_NOTE_WARNING,
                              "the report has a range of '%s', which is no component of the "
                              "recipe; the cause may lie there",
                              name);
        return true;
    }
    if (range->conflict && !bad)
        return ojb_fail_usage(error, "%s", range->conflict);
    request->unordered |= range->conflict != NULL;
    if (!bad) {
        ojb_observer_note(
            observer, OJB_NOTE_WARNING,
            "the report has no bad commit of '%s'; to hunt there, give --%s GOOD..BAD", name, name);
        return true;
    }
    g_ptr_array_add(request->ranges, request->find_fix && good ? ojb_range_new(name, bad, good)
                                                               : ojb_range_new(name, good, bad));
    request->reported++;
    return true;
}

/* A banner gives every component's SHA, which is no reason to search its whole history. */
static void hold_lone_ends(OjbRequest *request)
{
    const unsigned first = request->ranges->len - request->reported;
    bool moving = false;

    for (unsigned i = 0; i < request->ranges->len; i++) {
        const OjbRange *range = request->ranges->pdata[i];

        moving |= moves(range->good, range->bad) || (i < first && !range->good);
    }
    for (unsigned i = first; moving && i < request->ranges->len; i++) {
        OjbRange *range = request->ranges->pdata[i];

        if (!range->good)
            range->good = g_strdup(range->bad);
    }
}

/* Vars are part of every product's key, so only those that the recipe uses are set. */
static bool set_var(OjbRecipe *recipe, const char *name, const OjbFact *fact, GError **error)
{
    g_autofree char *key = g_strconcat("vars.", name, NULL);

    return !fact->value || !ojb_pairs_get(recipe->vars, name) ||
           ojb_recipe_set(recipe, key, fact->value, "the report", error);
}

static bool set_facts(OjbRecipe *recipe, const OjbIssueFacts *report, GError **error)
{
    const OjbFact *target = report->tests->len ? report->tests->pdata[0] : NULL;
    g_autofree char *rate = g_strdup_printf("%u/%u", report->rate.failures, report->rate.runs);

    return (!target || ojb_recipe_set(recipe, "test.target", target->value, "the report", error)) &&
           (report->rate.failures == 0 || report->rate.failures > report->rate.runs ||
            ojb_recipe_set(recipe, "search.rate", rate, "the report", error)) &&
           set_var(recipe, "jdk", &report->jdk, error) &&
           set_var(recipe, "platform", &report->platform, error);
}

bool ojb_request_apply_report(OjbRequest *request, const OjbIssueFacts *report,
                              const OjbObserver *observer, GError **error)
{
    const OjbSymptom *symptom = report->failure.symptom;

    if (!report->is_failure)
        return ojb_fail_usage(error, "this is no failure report: it names no failing test, no "
                                     "symptom and no range");
    for (unsigned i = 0; i < report->ranges->len; i++) {
        if (!add_range(request, report->ranges->pdata[i], observer, error))
            return false;
    }
    hold_lone_ends(request);
    if (symptom->kind == OJB_SYMPTOM_PERF && !request->recipe->test.metric)
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "the report is of a slowdown, but the recipe has no test.metric, so the "
                          "test's own verdict counts");
    else if (symptom->kind != OJB_SYMPTOM_PERF && symptom->kind != OJB_SYMPTOM_UNKNOWN)
        request->symptom = ojb_symptom_copy(symptom);
    return set_facts(request->recipe, report, error);
}

/* A report's words can be misread, so its ends change places if all of them run backwards. */
static bool order_reported(const OjbRequest *request, OjbHistory *history,
                           const OjbObserver *observer, GError **error)
{
    const unsigned first = request->ranges->len - request->reported;
    bool all_backwards = request->unordered || !request->find_fix;
    bool any_moves = false;

    for (unsigned i = first; i < request->ranges->len; i++) {
        const OjbRange *range = request->ranges->pdata[i];
        g_autoptr(GError) cause = NULL;
        bool backwards = false;

        if (!ojb_history_precedes(history, range->component, range->bad,
                                  range->good ? range->good : range->bad, request->unordered,
                                  &backwards, &cause)) {
            if (g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE))
                return ojb_fail_usage(error, "in the report: %s. Settle it with --%s GOOD..BAD",
                                      cause->message, range->component);
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        any_moves |= moves(range->good, range->bad);
        all_backwards &= backwards || !moves(range->good, range->bad);
    }
    for (unsigned i = first; all_backwards && i < request->ranges->len; i++) {
        OjbRange *range = request->ranges->pdata[i];
        char *good = range->good;

        if (moves(good, range->bad)) {
            range->good = range->bad;
            range->bad = good;
        }
    }
    if (any_moves && (all_backwards || request->unordered))
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "a guess: the older of the report's two builds is taken as the %s",
                          request->find_fix ? "failing one"
                                            : "good one; if the newer one passes, add --find-fix");
    return true;
}

static void tell(const OjbTimeline *timeline, const OjbObserver *observer)
{
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        ojb_observer_note(observer, OJB_NOTE_STEP, "%s: %u suspect%s between %.10s and %.10s",
                          chain->component, chain->length, ojb_text_plural(chain->length),
                          chain->start, ojb_chain_head(chain, chain->length));
    }
    for (char **name = timeline->dated; *name; name++)
        ojb_observer_note(observer, OJB_NOTE_STEP,
                          "%s: held at %.10s, as it was on the date of the failing end", *name,
                          ojb_candidate_get(timeline->end, *name));
}

OjbTimeline *ojb_request_timeline(const OjbRequest *request, const char *state,
                                  const OjbObserver *observer, GError **error)
{
    g_autoptr(OjbHistory) history = ojb_history_open(request->recipe, state, observer);

    if (!order_reported(request, history, observer, error))
        return NULL;
    g_autoptr(OjbTimeline) timeline =
        ojb_timeline_make(history, request->ranges, request->find_fix, error);
    if (!timeline)
        return NULL;
    if (timeline->open_ended && request->recipe->test.metric) {
        ojb_fail_usage(error, "test.metric compares the two ends, so every range needs a good one");
        return NULL;
    }
    tell(timeline, observer);
    return g_steal_pointer(&timeline);
}
