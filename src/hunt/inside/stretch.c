#include "stretch.h"

#include "../later/other_causes.h"

/* Enough that the runs have to rule out a step without suspects before they blame its neighbour. */
#define WEIGHT_OF_NO_SUSPECT 0.25

OjbInside ojb_inside_new(OjbHunter *hunter, const OjbCommitChain *chain, const OjbPoint *point,
                         const char *stage)
{
    OjbHunter on_chain = *hunter;

    on_chain.chain = chain;
    return (OjbInside){.hunter = hunter,
                       .chain = chain,
                       .point = *point,
                       .problem = hunter->known,
                       .stage = stage,
                       .can_test = !ojb_hunter_obstacle(&on_chain, false),
                       .can_make = !ojb_hunter_obstacle(&on_chain, true),
                       .texts = g_string_chunk_new(1024)};
}

void ojb_inside_clear(OjbInside *inside)
{
    g_clear_pointer(&inside->texts, g_string_chunk_free);
}

const char *ojb_inside_keep(const OjbInside *inside, const char *text)
{
    return text ? g_string_chunk_insert_const(inside->texts, text) : NULL;
}

bool ojb_inside_can_test(const OjbInside *inside, const OjbGraph *graph, const char *commit)
{
    if (!inside->can_test || g_strv_contains((const char *const *)inside->chain->skipped, commit))
        return false;
    return inside->can_make || ojb_graph_is_original(graph, commit);
}

OjbCandidate *ojb_inside_candidate(const OjbInside *inside, const OjbGraph *graph,
                                   const char *commit, GError **error)
{
    g_autofree char *lifted = ojb_graph_lift(graph, commit, error);

    if (!lifted)
        return NULL;

    g_autoptr(OjbCandidate) candidate =
        ojb_timeline_candidate(inside->hunter->timeline, &inside->point);
    ojb_candidate_set(candidate, inside->chain->component, lifted);
    if (inside->checker &&
        !ojb_other_causes_remove(inside->hunter, &inside->point, candidate, error))
        return NULL;
    return g_steal_pointer(&candidate);
}

OjbStretch ojb_stretch_new(const OjbGraph *graph, const char *older, const char *newer,
                           bool backwards)
{
    return (OjbStretch){graph, older, newer, backwards,
                        g_array_new(FALSE, FALSE, sizeof(OjbStretchSuspect))};
}

void ojb_stretch_clear(OjbStretch *stretch)
{
    g_clear_pointer(&stretch->suspects, g_array_unref);
}

/* One waypoint that can be tested, with those before it that cannot. */
typedef struct {
    OjbWaypoint waypoint;
    bool spoils; /* One of them has no suspects. */
} Step;

/* The index from which all waypoints have the files of the newer end. */
static unsigned arrival_of(const OjbStretch *stretch, const GArray *waypoints)
{
    unsigned arrival = waypoints->len - 1;

    for (unsigned i = arrival; i-- > 0;) {
        const char *head = g_array_index(waypoints, OjbWaypoint, i).head;

        if (head && !ojb_graph_same_files(stretch->graph, head, stretch->newer))
            break;
        arrival = head ? i : arrival;
    }
    return arrival;
}

/* Suspects that leave the files as they were, or that are all reverted, need no run to clear them.
 */
static GArray *steps_of(const OjbInside *inside, const OjbStretch *stretch, const GArray *waypoints)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    const Step none = {.waypoint = {.first = UINT_MAX}};
    const char *previous = stretch->older;
    const unsigned arrival = arrival_of(stretch, waypoints);
    Step step = none;

    for (unsigned i = 0; i < waypoints->len; i++) {
        const OjbWaypoint *waypoint = &g_array_index(waypoints, OjbWaypoint, i);

        step.waypoint = (OjbWaypoint){waypoint->head, MIN(step.waypoint.first, waypoint->first),
                                      MAX(step.waypoint.end, waypoint->end)};
        step.spoils |= waypoint->first == waypoint->end;
        if (!waypoint->head)
            continue;
        if (i == arrival) {
            step.waypoint.head = stretch->newer;
            g_array_append_val(steps, step);
            break;
        }
        if (ojb_graph_same_files(stretch->graph, waypoint->head, previous)) {
            step = none;
        } else if (ojb_graph_same_files(stretch->graph, waypoint->head, stretch->older)) {
            g_array_set_size(steps, 0);
            previous = waypoint->head;
            step = none;
        } else if (ojb_inside_can_test(inside, stretch->graph, waypoint->head)) {
            g_array_append_val(steps, step);
            previous = waypoint->head;
            step = none;
        }
    }
    return steps;
}

typedef struct {
    const OjbInside *inside;
    const OjbStretch *stretch;
    const GArray *steps;
} Line;

/* The commit after that many steps. */
static const char *head_after(const Line *line, unsigned count)
{
    return count == 0 ? line->stretch->older
                      : g_array_index(line->steps, Step, count - 1).waypoint.head;
}

/* The index of the step that leads to a position of the search, whose position 0 passes. */
static unsigned index_at(const Line *line, unsigned position)
{
    return line->stretch->backwards ? line->steps->len - position : position - 1;
}

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *spec, GError **error)
{
    const Line *line = data;
    const unsigned count =
        line->stretch->backwards ? line->steps->len - point->at[0] : point->at[0];

    spec->candidate =
        ojb_inside_candidate(line->inside, line->stretch->graph, head_after(line, count), error);
    spec->clean = line->inside->clean;
    return spec->candidate != NULL;
}

/* The name fixes all the commits, so a line that is asked again finds its own runs. */
static char *name_of(const Line *line, GError **error)
{
    g_autoptr(OjbCandidate) candidate =
        ojb_inside_candidate(line->inside, line->stretch->graph, line->stretch->older, error);

    if (!candidate)
        return NULL;

    g_autoptr(GString) content = g_string_new(line->inside->clean ? "clean " : "");
    g_autofree char *text = ojb_candidate_text(candidate);
    g_string_append_printf(content, "%s %d", text, line->stretch->backwards);
    for (unsigned count = 1; count <= line->steps->len; count++)
        g_string_append(content, head_after(line, count));

    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, content->str, -1);
    return g_strdup_printf("%s:%.12s", line->inside->stage, hash);
}

static OjbSearch *new_search(const Line *line)
{
    const unsigned length = line->steps->len;
    g_autofree double *weights = g_new0(double, length);
    const OjbChain chain = {
        .weights = weights, .length = length, .needs_build = line->inside->chain->needs_build};
    const OjbChecker *checker = line->inside->checker;
    OjbProblem problem = checker ? checker->known : line->inside->problem;

    for (unsigned position = 1; position <= length; position++) {
        const Step *step = &g_array_index(line->steps, Step, index_at(line, position));

        weights[position - 1] = step->spoils ? WEIGHT_OF_NO_SUSPECT : 0;
        for (unsigned i = step->waypoint.first; i < step->waypoint.end; i++)
            weights[position - 1] += ojb_stretch_at(line->stretch, i)->weight;
    }
    problem.reproduced |= line->inside->asking != NULL;
    problem.chains = &chain;
    problem.n_chains = 1;
    return ojb_search_new(&problem);
}

/* What a verdict on any commit says of a position: its ancestors pass, or its descendants fail. */
static bool follows_from(const Line *line, unsigned position, const char *commit, bool bad)
{
    const OjbGraph *graph = line->stretch->graph;
    const char *head = head_after(line, position);
    const unsigned end = position ? g_array_index(line->steps, Step, position - 1).waypoint.end : 0;
    const char *newest = end ? ojb_stretch_at(line->stretch, end - 1)->commit : NULL;

    if (bad)
        return ojb_graph_contains(graph, head, commit);
    /* The base of a pull request is older than the good commits, and may fail for an old reason. */
    return newest && ojb_graph_contains(graph, commit, newest);
}

/* A person may have said `good REV` or `bad REV` of these commits before the search came here. */
static bool recall_verdicts(const Line *line, OjbSearch *search, GError **error)
{
    const OjbHunter *hunter = line->inside->hunter;
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);

    if (!records || hunter->timeline->n_chains > 1 || line->stretch->backwards)
        return records != NULL;
    for (unsigned i = 0; i < records->entries->len; i++) {
        const OjbManualResult *entry = &g_array_index(records->entries, OjbManualResult, i);
        const bool bad = entry->kind == OJB_ENTRY_BAD;
        g_autoptr(OjbCandidate) candidate = ojb_candidate_parse(entry->candidate, error);

        if (!candidate)
            return false;
        if (!bad && entry->kind != OJB_ENTRY_GOOD)
            continue;

        const char *commit = ojb_candidate_get(candidate, line->inside->chain->component);
        for (unsigned n = 0; n <= line->steps->len; n++) {
            const unsigned position = bad ? n : line->steps->len - n;

            if (!follows_from(line, position, commit, bad))
                continue;
            ojb_search_add_verdict(search, &(OjbPoint){{position}}, bad);
            break;
        }
    }
    return true;
}

/* Answers from what is stored. If that is not enough, it says what a person is to test. */
static bool recall_line(Line *line, const char *name, OjbSearch *search, OjbStatus *status,
                        GError **error)
{
    const OjbHunter *hunter = line->inside->hunter;
    OjbLabWork *work = line->inside->asking;
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, name, error);
    g_auto(OjbRunSpec) spec = {0};
    OjbTotals totals;

    if (!records || !ojb_records_totals(hunter->session, &totals, error))
        return false;

    const OjbCosts costs = ojb_evidence_costs(hunter->recipe, &totals);
    ojb_search_set_costs(search, &costs);
    ojb_evidence_feed(records, NULL, search);
    if (!recall_verdicts(line, search, error))
        return false;
    *status = ojb_search_status(search);
    if (*status != OJB_STATUS_RUNNING)
        return true;

    const OjbAction action = ojb_search_advise(search);
    if (!describe(line, &action.point, &spec, error))
        return false;
    *status = OJB_STATUS_OUT_OF_BUDGET;
    work->question = g_strdup(name);
    work->point = action.point;
    work->candidate = g_steal_pointer(&spec.candidate);
    work->purpose = g_strdup("the merge with only some of its commits");
    work->runs = action.runs;
    return true;
}

static bool run_line(Line *line, const char *name, OjbSearch *search, OjbStatus *status,
                     GError **error)
{
    const OjbHunter *hunter = line->inside->hunter;
    const OjbQuestion question = {name, describe, .data = line};

    for (unsigned position = 0; position <= line->steps->len; position++) {
        if (!ojb_hunter_offer(hunter, &question, &(OjbPoint){{position}}, search, error))
            return false;
    }
    return ojb_runner_search(hunter->runner, &question, search, status, error);
}

static bool bisect_line(OjbInside *inside, Line *line, unsigned *first, unsigned *last,
                        GError **error)
{
    g_autoptr(GPtrArray) builds =
        g_ptr_array_new_with_free_func((GDestroyNotify)ojb_candidate_free);

    for (unsigned position = 0; position <= line->steps->len; position++) {
        g_auto(OjbRunSpec) spec = {0};

        if (!describe(line, &(OjbPoint){{position}}, &spec, error))
            return false;
        g_ptr_array_add(builds, g_steal_pointer(&spec.candidate));
    }
    const OjbBracket found =
        ojb_checker_bisect(inside->checker, builds, (OjbBracket){0, line->steps->len});
    *first = MIN(index_at(line, found.passing + 1), index_at(line, found.failing));
    *last = MAX(index_at(line, found.passing + 1), index_at(line, found.failing));
    return ojb_checker_report(inside->checker, &inside->out_of_budget, error);
}

/* Sets the indices of the first and the last step that the runs leave. Else they stay. */
static bool search_line(OjbInside *inside, Line *line, unsigned *first, unsigned *last,
                        GError **error)
{
    if (inside->checker && !ojb_checker_begin(inside->checker))
        return ojb_checker_report(inside->checker, &inside->out_of_budget, error);
    /* The one build between two steps is usually a side of the experiment that follows. */
    if (inside->bisects || (inside->checker && !inside->asking && line->steps->len == 2))
        return bisect_line(inside, line, first, last, error);

    g_autofree char *name = name_of(line, error);
    g_autoptr(OjbSearch) search = new_search(line);
    OjbStatus status = OJB_STATUS_RUNNING;

    if (!name || !(inside->asking ? recall_line : run_line)(line, name, search, &status, error))
        return false;
    inside->out_of_budget = status == OJB_STATUS_OUT_OF_BUDGET;
    /* The runs fit no single change, as when the failing end hides the failure. */
    if (status == OJB_STATUS_INCONCLUSIVE && inside->checker)
        return bisect_line(inside, line, first, last, error);
    if (status != OJB_STATUS_FOUND && status != OJB_STATUS_AMBIGUOUS)
        return true;

    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    const unsigned count = status == OJB_STATUS_FOUND ? 1 : ojb_search_shortlist(search);
    for (unsigned i = 0; i < count; i++) {
        const unsigned index = index_at(line, g_array_index(suspects, OjbSuspect, i).position);

        *first = i == 0 ? index : MIN(*first, index);
        *last = i == 0 ? index : MAX(*last, index);
    }
    return true;
}

bool ojb_stretch_search(OjbInside *inside, OjbStretch *stretch, const GArray *waypoints,
                        bool *narrowed, GError **error)
{
    g_autoptr(GArray) steps = steps_of(inside, stretch, waypoints);
    Line line = {inside, stretch, steps};
    unsigned first = 0;
    unsigned last = steps->len - 1;
    OjbWaypoint left = {.first = UINT_MAX};

    *narrowed = false;
    if (steps->len > 1 && !search_line(inside, &line, &first, &last, error))
        return false;
    for (unsigned i = first; i <= last; i++) {
        const Step *step = &g_array_index(steps, Step, i);

        if (step->spoils)
            return true;
        left = (OjbWaypoint){step->waypoint.head, MIN(left.first, step->waypoint.first),
                             MAX(left.end, step->waypoint.end)};
    }
    *narrowed = left.end - left.first < stretch->suspects->len;
    if (!*narrowed)
        return true;
    stretch->older = head_after(&line, first);
    stretch->newer = left.head;
    g_array_set_size(stretch->suspects, left.end);
    g_array_remove_range(stretch->suspects, 0, left.first);
    return true;
}
