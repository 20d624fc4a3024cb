#include "ojbisect/hunt/request.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/base/text.h"
#include "ojbisect/store/paths.h"

typedef struct {
    OjbLimitKind kind;
    char *component;
    char *text;
} Limit;

static void limit_free(void *data)
{
    Limit *limit = data;

    g_free(limit->component);
    g_free(limit->text);
    g_free(limit);
}

OjbRequest ojb_request_of(OjbRecipe *recipe)
{
    return (OjbRequest){recipe, g_ptr_array_new_with_free_func((GDestroyNotify)ojb_range_free),
                        .limits = g_ptr_array_new_with_free_func(limit_free),
                        .ends.told = g_strv_builder_new(), .until = OJB_STAGE_HANDOFF};
}

void ojb_request_clear(OjbRequest *request)
{
    g_clear_pointer(&request->recipe, ojb_recipe_free);
    g_clear_pointer(&request->ranges, g_ptr_array_unref);
    g_clear_pointer(&request->limits, g_ptr_array_unref);
    ojb_ends_clear(&request->ends);
    g_clear_pointer(&request->symptom, ojb_symptom_free);
}

void ojb_request_set_end(OjbRequest *request, bool is_good, const char *text)
{
    OjbEnd *end = &request->ends.ends[ojb_ends_index(request->find_fix, is_good)];

    g_free(end->text);
    *end = (OjbEnd){g_strstrip(g_strdup(text)), is_good};
}

void ojb_request_limit(OjbRequest *request, OjbLimitKind kind, const char *component,
                       const char *text)
{
    const Limit limit = {kind, g_strdup(component), g_strdup(text)};

    g_ptr_array_add(request->limits, g_memdup2(&limit, sizeof limit));
}

bool ojb_request_has_ends(const OjbRequest *request)
{
    return request->ranges->len > 0 || request->ends.ends[0].text || request->ends.ends[1].text;
}

static bool moves(const char *good, const char *bad)
{
    return good && bad && !ojb_sha_matches(good, bad);
}

/* A banner gives every component's SHA, which is no reason to search its whole history. The ranges
 * before `first` come from flags. */
static void hold_lone_ends(const OjbRequest *request, unsigned first)
{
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

/* A report's words can be misread, so its ends are swapped if all of its ranges run backwards. */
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

        if (!range->good && !range->bad)
            continue;
        if (!ojb_history_precedes(history, range->component, range->bad ? range->bad : range->good,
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

bool ojb_request_complete(const OjbRequest *request, OjbHistory *history, const char *state,
                          const OjbObserver *observer, GError **error)
{
    const unsigned from_flags = request->ranges->len - request->reported;
    g_autofree char *cache = ojb_path_cache(state);

    if (!order_reported(request, history, observer, error))
        return false;
    if (!ojb_ends_resolve(&request->ends, request->find_fix, request->recipe, history, cache,
                          request->ranges, observer, error))
        return false;
    hold_lone_ends(request, from_flags);
    /* Finished builds come with their own commits of whatever nobody named. */
    if (!ojb_recipe_can_build(request->recipe) && !request->by_hand)
        return true;
    return ojb_ends_follow(&request->ends, request->recipe, history, request->ranges,
                           request->find_fix, observer, error);
}

static bool apply_limit(const OjbRequest *request, const Limit *limit, GError **error)
{
    OjbRange *chosen = NULL;

    for (unsigned i = 0; i < request->ranges->len; i++) {
        OjbRange *range = request->ranges->pdata[i];
        const bool fits = limit->component ? strcmp(range->component, limit->component) == 0
                                           : !range->good || moves(range->good, range->bad);

        if (fits && chosen)
            return ojb_fail_usage(error,
                                  "several components have a range: write %s=%s, or name another",
                                  chosen->component, limit->text);
        if (fits)
            chosen = range;
    }
    if (!chosen)
        return ojb_fail_usage(error, "'%s' limits the suspects of %s, which has no range",
                              limit->text, limit->component ? limit->component : "a component");
    if (limit->kind == OJB_LIMIT_GOOD)
        ojb_range_add_good(chosen, limit->text);
    else
        g_ptr_array_add(limit->kind == OJB_LIMIT_SKIP ? chosen->skips : chosen->paths,
                        g_strdup(limit->text));
    return true;
}

static unsigned count_suspects(const OjbCommitChain *chain)
{
    unsigned count = 0;

    for (unsigned i = 0; i < chain->length; i++)
        count += !chain->steps[i].outside;
    return count;
}

static void tell(const OjbTimeline *timeline, const OjbObserver *observer)
{
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];
        const unsigned count = count_suspects(chain);

        ojb_observer_note(observer, OJB_NOTE_STEP, "%s: %u suspect%s between %.10s and %.10s",
                          chain->component, count, ojb_text_plural(count), chain->start,
                          ojb_chain_head(chain, chain->length));
    }
    for (char **name = timeline->dated; *name; name++)
        ojb_observer_note(
            observer, OJB_NOTE_STEP,
            "%s: held at %.10s in every build, as it was on the date of the failing end", *name,
            ojb_candidate_get(timeline->end, *name));
}

OjbTimeline *ojb_request_timeline(const OjbRequest *request, const char *state,
                                  const OjbObserver *observer, GError **error)
{
    g_autoptr(OjbHistory) history = ojb_history_open(request->recipe, state, observer);

    if (!ojb_request_complete(request, history, state, observer, error))
        return NULL;
    for (unsigned i = 0; i < request->limits->len; i++) {
        if (!apply_limit(request, request->limits->pdata[i], error))
            return NULL;
    }
    g_autoptr(OjbTimeline) timeline =
        ojb_timeline_make(history, request->ranges, request->find_fix, error);
    if (!timeline)
        return NULL;
    if (timeline->open_ended && request->recipe->test.metric) {
        ojb_fail_usage(error, "test.metric compares the two ends, so every range needs a good one");
        return NULL;
    }
    timeline->ends = g_strv_builder_end(request->ends.told);
    tell(timeline, observer);
    return g_steal_pointer(&timeline);
}
