/* A timeline as sessions store it. Its chains stand under the key "lines". */

#include "ojbisect/git/timeline.h"

static json_t *chain_to_json(const OjbCommitChain *chain)
{
    json_t *steps = json_array();

    for (unsigned i = 0; i < chain->length; i++) {
        const OjbStep *step = &chain->steps[i];

        json_t *json =
            json_pack("{ss ss so sI sI sb sf ss* ss*}", "commit", step->commit, "head", step->head,
                      "subject", ojb_json_text(step->subject), "time", (json_int_t)step->time,
                      "pull_request", (json_int_t)step->pull_request, "removes", step->removes,
                      "weight", step->weight, "stand_in", step->stand_in, "note", step->note);

        if (step->outside)
            json_object_set_new(json, "outside", json_true());
        json_array_append_new(steps, json);
    }
    return json_pack("{so so sb sb ss ss* so so so so}", "component",
                     ojb_json_text(chain->component), "web", ojb_json_text(chain->web),
                     "needs_build", chain->needs_build, "starts_at_root", chain->starts_at_root,
                     "start", chain->start, "stand_in", chain->stand_in, "steps", steps,
                     "also_good", ojb_json_strings((const char *const *)chain->also_good),
                     "skipped", ojb_json_strings((const char *const *)chain->skipped), "paths",
                     ojb_json_strings((const char *const *)chain->paths));
}

json_t *ojb_timeline_to_json(const OjbTimeline *timeline)
{
    json_t *chains = json_array();
    json_t *order = json_array();

    for (unsigned i = 0; i < timeline->n_chains; i++)
        json_array_append_new(chains, chain_to_json(&timeline->chains[i]));
    for (unsigned i = 0; i < timeline->length; i++)
        json_array_append_new(order, json_integer(timeline->order[i]));
    json_t *json = json_pack("{so so so so sb sb}", "lines", chains, "order", order, "end",
                             ojb_candidate_to_json(timeline->end), "dated",
                             ojb_json_strings((const char *const *)timeline->dated), "find_fix",
                             timeline->find_fix, "open_ended", timeline->open_ended);
    if (timeline->ends && *timeline->ends)
        json_object_set_new(json, "ends", ojb_json_strings((const char *const *)timeline->ends));
    return json;
}

static bool read_step(const json_t *json, OjbStep *step)
{
    *step = (OjbStep){
        .commit = g_strdup(ojb_json_get_text(json, "commit")),
        .head = g_strdup(ojb_json_get_text(json, "head")),
        .subject = g_strdup(ojb_json_get_text(json, "subject")),
        .time = json_integer_value(json_object_get(json, "time")),
        .pull_request = ojb_json_get_count(json, "pull_request"),
        .removes = json_is_true(json_object_get(json, "removes")),
        .weight = ojb_json_get_number(json, "weight"),
        .outside = json_is_true(json_object_get(json, "outside")),
        .stand_in = g_strdup(ojb_json_get_text(json, "stand_in")),
        .note = g_strdup(ojb_json_get_text(json, "note")),
    };
    return step->commit && step->head && step->subject && step->weight > 0;
}

static bool read_chain(const json_t *json, OjbCommitChain *chain)
{
    const json_t *steps = json_object_get(json, "steps");

    *chain = (OjbCommitChain){
        .component = g_strdup(ojb_json_get_text(json, "component")),
        .web = g_strdup(ojb_json_get_text(json, "web")),
        .needs_build = json_is_true(json_object_get(json, "needs_build")),
        .starts_at_root = json_is_true(json_object_get(json, "starts_at_root")),
        .start = g_strdup(ojb_json_get_text(json, "start")),
        .stand_in = g_strdup(ojb_json_get_text(json, "stand_in")),
        .steps = g_new0(OjbStep, json_array_size(steps)),
        .length = (unsigned)json_array_size(steps),
        .also_good = ojb_json_dup_strings(json, "also_good"),
        .skipped = ojb_json_dup_strings(json, "skipped"),
        .paths = ojb_json_dup_strings(json, "paths"),
    };
    for (unsigned i = 0; i < chain->length; i++) {
        if (!read_step(json_array_get(steps, i), &chain->steps[i]))
            return false;
    }
    return chain->component && chain->start;
}

static bool read_chains(const json_t *chains, OjbTimeline *timeline)
{
    timeline->n_chains = (unsigned)json_array_size(chains);
    timeline->chains = g_new0(OjbCommitChain, timeline->n_chains);
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        if (!read_chain(json_array_get(chains, i), &timeline->chains[i]))
            return false;
        timeline->length += timeline->chains[i].length;
    }
    return json_is_array(chains) && timeline->n_chains <= OJB_MAX_CHAINS;
}

static bool read_order(const json_t *order, OjbTimeline *timeline)
{
    OjbPoint point = {0};

    if (json_array_size(order) != timeline->length)
        return false;
    timeline->order = g_new(unsigned, timeline->length);
    for (unsigned i = 0; i < timeline->length; i++) {
        const json_int_t chain = json_integer_value(json_array_get(order, i));

        if (chain < 0 || chain >= timeline->n_chains ||
            ++point.at[chain] > timeline->chains[chain].length)
            return false;
        timeline->order[i] = (unsigned)chain;
    }
    return true;
}

OjbTimeline *ojb_timeline_from_json(const json_t *json, GError **error)
{
    g_autoptr(OjbTimeline) timeline = g_new0(OjbTimeline, 1);

    timeline->end = ojb_candidate_from_json(json_object_get(json, "end"));
    timeline->ends = ojb_json_dup_strings(json, "ends");
    timeline->dated = ojb_json_dup_strings(json, "dated");
    timeline->find_fix = json_is_true(json_object_get(json, "find_fix"));
    timeline->open_ended = json_is_true(json_object_get(json, "open_ended"));
    if (read_chains(json_object_get(json, "lines"), timeline) &&
        read_order(json_object_get(json, "order"), timeline))
        return g_steal_pointer(&timeline);
    ojb_fail_machine(error, "the stored timeline is damaged");
    return NULL;
}
