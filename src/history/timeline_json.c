/* A timeline as sessions store it. */

#include "ojbisect/history/timeline.h"

static json_t *line_to_json(const OjbLine *line)
{
    json_t *steps = json_array();

    for (unsigned i = 0; i < line->length; i++) {
        const OjbStep *step = &line->steps[i];

        json_array_append_new(
            steps, json_pack("{ss ss so sI sI sb sf}", "commit", step->commit, "head", step->head,
                             "subject", ojb_json_text(step->subject), "time",
                             (json_int_t)step->time, "pull_request", (json_int_t)step->pull_request,
                             "removes", step->removes, "weight", step->weight));
    }
    return json_pack("{so so sb ss so}", "component", ojb_json_text(line->component), "web",
                     ojb_json_text(line->web), "needs_build", line->needs_build, "start",
                     line->start, "steps", steps);
}

json_t *ojb_timeline_to_json(const OjbTimeline *timeline)
{
    json_t *lines = json_array();
    json_t *order = json_array();

    for (unsigned i = 0; i < timeline->n_lines; i++)
        json_array_append_new(lines, line_to_json(&timeline->lines[i]));
    for (unsigned i = 0; i < timeline->length; i++)
        json_array_append_new(order, json_integer(timeline->order[i]));
    return json_pack("{so so so so sb sb}", "lines", lines, "order", order, "end",
                     ojb_candidate_to_json(timeline->end), "dated",
                     ojb_json_strings((const char *const *)timeline->dated), "find_fix",
                     timeline->find_fix, "open_ended", timeline->open_ended);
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
    };
    return step->commit && step->head && step->subject && step->weight > 0;
}

static bool read_line(const json_t *json, OjbLine *line)
{
    const json_t *steps = json_object_get(json, "steps");

    *line = (OjbLine){
        .component = g_strdup(ojb_json_get_text(json, "component")),
        .web = g_strdup(ojb_json_get_text(json, "web")),
        .needs_build = json_is_true(json_object_get(json, "needs_build")),
        .start = g_strdup(ojb_json_get_text(json, "start")),
        .steps = g_new0(OjbStep, json_array_size(steps)),
        .length = (unsigned)json_array_size(steps),
    };
    for (unsigned i = 0; i < line->length; i++) {
        if (!read_step(json_array_get(steps, i), &line->steps[i]))
            return false;
    }
    return line->component && line->start;
}

static bool read_lines(const json_t *lines, OjbTimeline *timeline)
{
    timeline->n_lines = (unsigned)json_array_size(lines);
    timeline->lines = g_new0(OjbLine, timeline->n_lines);
    for (unsigned i = 0; i < timeline->n_lines; i++) {
        if (!read_line(json_array_get(lines, i), &timeline->lines[i]))
            return false;
        timeline->length += timeline->lines[i].length;
    }
    return json_is_array(lines) && timeline->n_lines <= OJB_MAX_CHAINS;
}

static bool read_order(const json_t *order, OjbTimeline *timeline)
{
    OjbPoint point = {0};

    if (json_array_size(order) != timeline->length)
        return false;
    timeline->order = g_new(unsigned, timeline->length);
    for (unsigned i = 0; i < timeline->length; i++) {
        const json_int_t line = json_integer_value(json_array_get(order, i));

        if (line < 0 || line >= timeline->n_lines ||
            ++point.at[line] > timeline->lines[line].length)
            return false;
        timeline->order[i] = (unsigned)line;
    }
    return true;
}

OjbTimeline *ojb_timeline_from_json(const json_t *json, GError **error)
{
    g_autoptr(OjbTimeline) timeline = g_new0(OjbTimeline, 1);

    timeline->end = ojb_candidate_from_json(json_object_get(json, "end"));
    timeline->dated = ojb_json_dup_strings(json, "dated");
    timeline->find_fix = json_is_true(json_object_get(json, "find_fix"));
    timeline->open_ended = json_is_true(json_object_get(json, "open_ended"));
    if (read_lines(json_object_get(json, "lines"), timeline) &&
        read_order(json_object_get(json, "order"), timeline))
        return g_steal_pointer(&timeline);
    ojb_fail_machine(error, "the stored timeline is damaged");
    return NULL;
}
