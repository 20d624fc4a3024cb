#include "untestable.h"

#include "descent.h"

/* Where the records of a commit go once another stands in for it. */
#define REPLACED_QUESTION "replaced"

/* The steps of one chain that the search could not tell apart. */
typedef struct {
    unsigned index; /* of the chain */
    OjbCommitChain *chain;
    unsigned first; /* positions */
    unsigned last;
    bool backwards;
    OjbPoint failing;  /* the tested point just after them */
    bool start_passes; /* Runs have passed just before them. */
} Group;

static bool find_group(const OjbHunter *hunter, OjbSearch *search, Group *group)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    const OjbSuspect *leader = &g_array_index(suspects, OjbSuspect, 0);
    OjbCommitChain *chain = &hunter->session->request->timeline->chains[leader->chain];

    *group = (Group){leader->chain, chain, leader->position, leader->position,
                     chain->steps[leader->position - 1].removes};
    for (unsigned i = 0; i < ojb_search_shortlist(search); i++) {
        const OjbSuspect *suspect = &g_array_index(suspects, OjbSuspect, i);

        if (suspect->chain != group->index ||
            chain->steps[suspect->position - 1].removes != group->backwards)
            return false;
        group->first = MIN(group->first, suspect->position);
        group->last = MAX(group->last, suspect->position);
    }
    group->failing = ojb_timeline_point_of(hunter->timeline, group->index, group->last);
    return group->first < group->last;
}

static void note_evidence(const OjbPoint *point, OjbTally tally, void *data)
{
    Group *group = data;
    const unsigned position = point->at[group->index];

    if (position == group->last && tally.failures > 0)
        group->failing = *point;
    group->start_passes |= position + 1 == group->first && tally.passes > 0;
}

/* The position at which the step is left behind, in the order of time. */
static unsigned newer_side(const Group *group, unsigned step)
{
    return step - group->backwards;
}

static unsigned older_side(const Group *group, unsigned step)
{
    return step - !group->backwards;
}

/* The group's steps in the order of time. */
static unsigned nth_step(const Group *group, unsigned n)
{
    return group->backwards ? group->last - n : group->first + n;
}

static unsigned size_of(const Group *group)
{
    return group->last - group->first + 1;
}

/* The chain's strings are copied, since stand-ins get replaced. */
static const char *tested_at(const OjbInside *inside, unsigned position)
{
    return ojb_inside_keep(inside, ojb_chain_tested(inside->chain, position));
}

static OjbStretch stretch_of(const OjbInside *inside, const OjbGraph *graph, const Group *group)
{
    const unsigned newest = nth_step(group, size_of(group) - 1);

    return ojb_stretch_new(graph, tested_at(inside, older_side(group, nth_step(group, 0))),
                           tested_at(inside, newer_side(group, newest)), group->backwards);
}

/* The step that brings a commit. */
static unsigned step_with(const Group *group, const OjbGraph *graph, const char *commit)
{
    unsigned n = 0;

    while (n + 1 < size_of(group) &&
           !ojb_graph_contains(graph, group->chain->steps[nth_step(group, n) - 1].commit, commit))
        n++;
    return nth_step(group, n);
}

/* The part of the group that holds a stretch's suspects. False unless it is one run of steps. */
static bool find_part(const Group *group, const OjbStretch *stretch, Group *part)
{
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    const char *passing = stretch->backwards ? stretch->newer : stretch->older;

    /* A good end that cannot be tested may fail as well. */
    if (!group->start_passes &&
        strcmp(passing, ojb_chain_tested(group->chain, group->first - 1)) == 0)
        return false;
    *part = *group;
    part->first = group->last;
    part->last = group->first;
    for (unsigned i = 0; i < stretch->suspects->len; i++) {
        const char *commit = ojb_stretch_at(stretch, i)->commit;

        if (!commit)
            return false;

        const unsigned step = step_with(group, stretch->graph, commit);
        g_hash_table_add(steps, GUINT_TO_POINTER(step));
        part->first = MIN(part->first, step);
        part->last = MAX(part->last, step);
    }
    return size_of(part) == g_hash_table_size(steps) && size_of(part) < size_of(group);
}

static bool move_records(const OjbHunter *hunter, const Group *part, unsigned position,
                         GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);
    g_autoptr(GPtrArray) points = g_ptr_array_new();

    if (!records)
        return false;
    for (unsigned i = 0; i < records->runs->len; i++)
        g_ptr_array_add(points, (void *)g_array_index(records->runs, OjbRun, i).point);
    for (unsigned i = 0; i < records->builds->len; i++)
        g_ptr_array_add(points, (void *)g_array_index(records->builds, OjbBuildRecord, i).point);
    for (unsigned i = 0; i < records->entries->len; i++)
        g_ptr_array_add(points, (void *)g_array_index(records->entries, OjbManualResult, i).point);
    for (unsigned i = 0; i < points->len; i++) {
        if (ojb_point_parse(points->pdata[i]).at[part->index] == position &&
            !ojb_records_move_point(hunter->session, OJB_COMMIT_QUESTION, points->pdata[i],
                                    REPLACED_QUESTION, error))
            return false;
    }
    return true;
}

/* The search has given up on the points of the group, and takes one up again once it has a run. */
static bool run_once(OjbHunter *hunter, const OjbPoint *point, bool *is_news, GError **error)
{
    const OjbQuestion question = {OJB_COMMIT_QUESTION, ojb_hunter_describe, .data = hunter};
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);
    OjbSample sample = {0};

    if (!records)
        return false;

    const OjbTally before = ojb_evidence_at(records, point);
    if (before.passes + before.failures > 0)
        return true;
    if (!ojb_runner_sample(hunter->runner, &question, &(OjbSampling){*point, 1}, &sample, error))
        return false;
    *is_news |= sample.tally.passes + sample.tally.failures > 0 || sample.out_of_budget;
    return true;
}

static bool stand_in(OjbHunter *hunter, const Group *part, unsigned position, const char *commit,
                     bool *is_news, GError **error)
{
    OjbPoint point = part->failing;

    /* Later stages need the real bad end, to see whether it has further causes. */
    if (position == part->chain->length)
        return true;
    if (strcmp(ojb_chain_tested(part->chain, position), commit) != 0) {
        if (!move_records(hunter, part, position, error))
            return false;
        ojb_chain_set_stand_in(part->chain, position, commit);
    }
    point.at[part->index] = position;
    return ojb_session_save(hunter->session, error) && run_once(hunter, &point, is_news, error);
}

/* Gives the stretch's ends to the timeline if it has fewer suspects than the group. */
static bool adopt(OjbHunter *hunter, const Group *group, const OjbStretch *stretch,
                  const char *note, bool *adopted, GError **error)
{
    const char *passing = group->backwards ? stretch->newer : stretch->older;
    const char *failing = group->backwards ? stretch->older : stretch->newer;
    Group part;

    if (!find_part(group, stretch, &part))
        return true;
    for (unsigned step = part.first; step <= part.last; step++)
        ojb_member_set_text(&part.chain->steps[step - 1].note, note);
    return stand_in(hunter, &part, part.first - 1, passing, adopted, error) &&
           stand_in(hunter, &part, part.last, failing, adopted, error);
}

static char *borrowing_note(const Group *group, const OjbGraph *graph, const GPtrArray *borrowed)
{
    GString *note = g_string_new("The commits around it cannot be built or tested as they are, so "
                                 "they were tested with a later fix applied:");

    for (unsigned i = 0; i < borrowed->len; i++) {
        const OjbStep *step = &group->chain->steps[step_with(group, graph, borrowed->pdata[i]) - 1];

        g_string_append_printf(note, "%s %.10s \"%s\"", i ? " and" : "", step->commit,
                               step->subject);
    }
    g_string_append_c(note, '.');
    return g_string_free(note, FALSE);
}

static bool borrow(OjbInside *inside, const OjbGraph *graph, const Group *group, bool *adopted,
                   GError **error)
{
    g_auto(OjbStretch) stretch = stretch_of(inside, graph, group);
    g_autoptr(GPtrArray) borrowed = g_ptr_array_new();

    for (unsigned n = 0; n < size_of(group); n++) {
        const unsigned at = nth_step(group, n);
        const OjbStep *step = &group->chain->steps[at - 1];
        const OjbStretchSuspect suspect = {step->commit, .weight = step->weight,
                                           .head = tested_at(inside, newer_side(group, at))};

        g_array_append_val(stretch.suspects, suspect);
    }
    if (!ojb_ways_borrow(inside, &stretch, borrowed, error))
        return false;
    if (borrowed->len == 0 || inside->out_of_budget)
        return true;

    g_autofree char *note = borrowing_note(group, graph, borrowed);
    if (!adopt(inside->hunter, group, &stretch, note, adopted, error))
        return false;
    if (!*adopted) {
        g_autofree char *list = ojb_stretch_list(&stretch);

        ojb_runner_warn(inside->hunter->runner,
                        "with %.10s applied to fix the build, the runs leave only %s as suspects",
                        (const char *)borrowed->pdata[0], list);
    }
    return true;
}

static bool search_merge(OjbInside *inside, const OjbGraph *graph, const Group *group,
                         unsigned step, bool *adopted, GError **error)
{
    g_autoptr(OjbCommit) merge =
        ojb_graph_commit(graph, group->chain->steps[step - 1].commit, error);
    const char *start = ojb_chain_head(group->chain, older_side(group, nth_step(group, 0)));
    const char *before = ojb_chain_head(group->chain, older_side(group, step));

    if (!merge)
        return false;
    for (char **parent = merge->parents; *parent && !*adopted && !inside->out_of_budget; parent++) {
        if (ojb_graph_contains(graph, before, *parent))
            continue;

        g_autoptr(GPtrArray) line =
            ojb_graph_line(graph, *parent, (const char *[]){start, NULL}, error);
        g_auto(OjbStretch) side = stretch_of(inside, graph, group);
        unsigned ways = 0;
        if (!line || !ojb_ways_narrow_line(inside, &side, line, size_of(group) - 1, &ways, error))
            return false;
        if (!adopt(inside->hunter, group, &side,
                   "The merge or its parent cannot be built or tested, so the commits that it "
                   "brings in were tested instead.",
                   adopted, error))
            return false;
    }
    return true;
}

bool ojb_untestable_resolve(OjbHunter *hunter, OjbSearch *search, OjbStatus *status, GError **error)
{
    bool adopted = false;
    Group group;

    if (!find_group(hunter, search, &group))
        return true;

    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);
    if (!records)
        return false;
    ojb_evidence_each(records, note_evidence, &group);

    g_auto(OjbInside) inside = ojb_inside_new(hunter, group.chain, &group.failing, "stretch");
    if (!inside.can_test)
        return true;
    inside.problem = ojb_belief_problem(hunter->recipe);
    inside.problem.reproduced = true;
    if (!ojb_runner_carry_rates(hunter->runner, OJB_COMMIT_QUESTION, search, &inside.problem,
                                error))
        return false;

    g_autoptr(OjbGraph) graph =
        ojb_graph_open(ojb_runner_history(hunter->runner), group.chain->component, error);
    if (!graph || !borrow(&inside, graph, &group, &adopted, error))
        return false;
    for (unsigned n = 0; n < size_of(&group) && !adopted && !inside.out_of_budget; n++) {
        if (!search_merge(&inside, graph, &group, nth_step(&group, n), &adopted, error))
            return false;
    }
    if (adopted || inside.out_of_budget)
        *status = adopted ? OJB_STATUS_RUNNING : OJB_STATUS_OUT_OF_BUDGET;
    return true;
}
