#include "ways.h"

static GArray *new_cuts(void)
{
    return g_array_new(FALSE, FALSE, sizeof(OjbCut));
}

static void add_cut(GArray *cuts, const char *head, unsigned first, unsigned end)
{
    g_array_append_vals(cuts, &(OjbCut){head, first, end}, 1);
}

static bool is_skipped(const OjbInquest *inquest, const char *commit)
{
    return commit && g_strv_contains((const char *const *)inquest->chain->skipped, commit);
}

static bool merge(const OjbInquest *inquest, const OjbGraph *graph, const char *onto,
                  const char *commit, OjbOnConflict rule, const char **head, GError **error)
{
    g_autofree char *made = NULL;

    if (!ojb_graph_merge(graph, onto, commit, rule, &made, error))
        return false;
    *head = ojb_inquest_keep(inquest, made);
    return true;
}

static bool apply(const OjbInquest *inquest, const OjbGraph *graph, const char *onto,
                  OjbChange change, OjbOnConflict rule, const char **head, GError **error)
{
    g_autofree char *made = NULL;

    if (!ojb_graph_apply(graph, onto, change, rule, &made, error))
        return false;
    *head = ojb_inquest_keep(inquest, made);
    return true;
}

static double weight_of(const OjbInquest *inquest, const OjbGraph *graph, const OjbCommit *commit)
{
    GStrv paths = inquest->chain->paths;

    if (!*paths || !commit->parents[0] || ojb_graph_submodule(graph))
        return 1;
    /* No later stage would put a mistaken path right, so the runs still have to clear the commit. */
    return ojb_graph_touches(graph, (OjbChange){commit->parents[0], commit->sha}, paths) ? 1 : 0.05;
}

static bool fill(const OjbInquest *inquest, OjbStretch *stretch, const GPtrArray *line,
                 unsigned others, GError **error)
{
    for (unsigned i = 0; i < line->len; i++) {
        const OjbCommit *commit = line->pdata[i];
        OjbStretchSuspect suspect = {.commit = ojb_inquest_keep(inquest, commit->sha),
                                     .parent = ojb_inquest_keep(inquest, commit->parents[0]),
                                     .weight = weight_of(inquest, stretch->graph, commit)};

        if (!merge(inquest, stretch->graph, stretch->older, commit->sha, OJB_CONFLICT_FAILS,
                   &suspect.head, error))
            return false;
        g_array_append_val(stretch->suspects, suspect);
    }
    g_array_append_vals(stretch->suspects, &(OjbStretchSuspect){.head = stretch->newer, .weight = 1 + others * line->len},
                        1);
    return true;
}

/* Replays come first, since a pull request's own base may no longer build, or may fail itself. */
static GArray *replayed_cuts(const OjbInquest *inquest, const OjbStretch *stretch)
{
    GArray *cuts = new_cuts();

    for (unsigned i = 0; i < stretch->suspects->len; i++) {
        const OjbStretchSuspect *suspect = ojb_stretch_at(stretch, i);

        add_cut(cuts, is_skipped(inquest, suspect->commit) ? NULL : suspect->head, i, i + 1);
    }
    return cuts;
}

/*
 * The commit from which the suspects start is tested too, so that what it lacks is not blamed on
 * the first of them. If they all pass, only "all else" can be to blame.
 */
static GArray *own_cuts(const OjbStretch *stretch)
{
    GArray *cuts = new_cuts();
    unsigned count = 0;

    add_cut(cuts, ojb_stretch_at(stretch, 0)->parent, 0, 0);
    for (; count < stretch->suspects->len && ojb_stretch_at(stretch, count)->commit; count++)
        add_cut(cuts, ojb_stretch_at(stretch, count)->commit, count, count + 1);
    add_cut(cuts, stretch->newer, count, stretch->suspects->len);
    return cuts;
}

/* If these all pass, the cause may be in the lines that were left out, so that shows nothing. */
static GArray *partial_cuts(const OjbInquest *inquest, const OjbStretch *stretch, const char *onto,
                            GError **error)
{
    g_autoptr(GArray) cuts = new_cuts();
    const char *start = ojb_stretch_at(stretch, 0)->parent;
    const char *head = onto;
    unsigned count = 0;

    if (start && !merge(inquest, stretch->graph, onto, start, OJB_CONFLICT_KEEPS, &head, error))
        return NULL;
    add_cut(cuts, head, 0, 0);
    for (; count < stretch->suspects->len && ojb_stretch_at(stretch, count)->commit; count++) {
        const char *commit = ojb_stretch_at(stretch, count)->commit;

        if (!merge(inquest, stretch->graph, onto, commit, OJB_CONFLICT_KEEPS, &head, error))
            return NULL;
        add_cut(cuts, is_skipped(inquest, commit) ? NULL : head, count, count + 1);
    }
    add_cut(cuts, stretch->newer, count, count);
    return g_steal_pointer(&cuts);
}

static bool is_open(const OjbInquest *inquest, const OjbStretch *stretch)
{
    return stretch->suspects->len > 1 && !inquest->out_of_budget;
}

/* Takes the cuts, which are NULL after an error. */
static bool try_way(OjbInquest *inquest, OjbStretch *stretch, GArray *taken, OjbWay way,
                    unsigned *ways, GError **error)
{
    g_autoptr(GArray) cuts = taken;
    bool narrowed = false;

    if (!cuts || !ojb_stretch_search(inquest, stretch, cuts, &narrowed, error))
        return false;
    if (narrowed)
        *ways |= way;
    return true;
}

static bool has_conflicts(const OjbStretch *stretch)
{
    for (unsigned i = 0; i < stretch->suspects->len; i++) {
        if (!ojb_stretch_at(stretch, i)->head)
            return true;
    }
    return false;
}

/* Whether replays differ from the commits, which they do not on a line that starts at `older`. */
static bool has_replays(const OjbStretch *stretch)
{
    for (unsigned i = 0; i < stretch->suspects->len; i++) {
        const OjbStretchSuspect *suspect = ojb_stretch_at(stretch, i);

        if (suspect->commit && g_strcmp0(suspect->commit, suspect->head) != 0)
            return true;
    }
    return false;
}

bool ojb_ways_narrow_line(OjbInquest *inquest, OjbStretch *stretch, const GPtrArray *line,
                          unsigned others, unsigned *ways, GError **error)
{
    g_autoptr(GPtrArray) borrowed = g_ptr_array_new();
    const char *onto = stretch->older;
    unsigned used = 0;

    if (!fill(inquest, stretch, line, others, error))
        return false;
    if (!try_way(inquest, stretch, replayed_cuts(inquest, stretch), OJB_WAY_REPLAYED, &used, error))
        return false;
    if (is_open(inquest, stretch) && has_replays(stretch) &&
        !try_way(inquest, stretch, own_cuts(stretch), OJB_WAY_OWN, &used, error))
        return false;
    if (is_open(inquest, stretch) && has_conflicts(stretch) &&
        !try_way(inquest, stretch, partial_cuts(inquest, stretch, onto, error), OJB_WAY_PARTLY,
                 &used, error))
        return false;

    /* Borrowing needs ends that differ by the replays alone. */
    const bool replays_only = !(used & (OJB_WAY_OWN | OJB_WAY_PARTLY)) && !has_conflicts(stretch);
    if (replays_only && !ojb_ways_borrow(inquest, stretch, borrowed, error))
        return false;
    *ways |= used | (borrowed->len > 0 ? OJB_WAY_BORROWED : 0);
    return true;
}

/* How many of the first suspects write lines that the change writes too. */
static bool count_sharing(const OjbInquest *inquest, const OjbStretch *stretch, OjbChange change,
                          unsigned *count, GError **error)
{
    for (*count = stretch->suspects->len - 1; *count > 0; --*count) {
        const char *before = *count > 1 ? ojb_stretch_at(stretch, *count - 2)->head : stretch->older;
        const char *head = NULL;

        if (!apply(inquest, stretch->graph, before, change, OJB_CONFLICT_FAILS, &head, error))
            return false;
        if (!head)
            break;
    }
    return true;
}

/*
 * The last suspect moves to the front, where it is a suspect still. Its lines that others wrote
 * before it come in a step of their own, for which they share the blame.
 */
static GArray *move_last_first(const OjbInquest *inquest, const OjbStretch *stretch,
                               OjbStretch *moved, GError **error)
{
    const OjbGraph *graph = stretch->graph;
    const unsigned others = stretch->suspects->len - 1;
    const OjbChange change = {ojb_stretch_at(stretch, others - 1)->head, stretch->newer};
    OjbStretchSuspect mend = *ojb_stretch_at(stretch, others);
    g_autoptr(GArray) cuts = new_cuts();
    const char *unshared = NULL;
    unsigned sharing = 0;

    if (!count_sharing(inquest, stretch, change, &sharing, error))
        return NULL;
    if (!apply(inquest, graph, stretch->older, change, OJB_CONFLICT_KEEPS, &unshared, error))
        return NULL;
    if (!apply(inquest, graph, stretch->older, change, OJB_CONFLICT_TAKES, &mend.head, error))
        return NULL;
    g_array_append_val(moved->suspects, mend);
    add_cut(cuts, unshared, 0, 1);
    add_cut(cuts, mend.head, 0, 1 + sharing);
    for (unsigned i = 0; i < others; i++) {
        OjbStretchSuspect suspect = *ojb_stretch_at(stretch, i);

        if (!apply(inquest, graph, suspect.head, change, OJB_CONFLICT_TAKES, &suspect.head, error))
            return NULL;
        g_array_append_val(moved->suspects, suspect);
        add_cut(cuts, suspect.head, i + 1, i + 2);
    }
    return g_steal_pointer(&cuts);
}

static bool can_borrow(const OjbInquest *inquest, const OjbStretch *stretch)
{
    for (unsigned i = 0; i + 1 < stretch->suspects->len; i++) {
        if (is_skipped(inquest, ojb_stretch_at(stretch, i)->commit))
            return false;
    }
    return inquest->can_make && is_open(inquest, stretch) && !has_conflicts(stretch);
}

bool ojb_ways_borrow(OjbInquest *inquest, OjbStretch *stretch, GPtrArray *borrowed, GError **error)
{
    /* Where breakages overlap, the last of the suspects that are left mends the next one. */
    while (can_borrow(inquest, stretch)) {
        const char *mend = ojb_stretch_at(stretch, stretch->suspects->len - 1)->commit;
        g_auto(OjbStretch) moved =
            ojb_stretch_new(stretch->graph, stretch->older, stretch->newer, stretch->backwards);
        g_autoptr(GArray) cuts = move_last_first(inquest, stretch, &moved, error);
        bool narrowed = false;

        if (!cuts || !ojb_stretch_search(inquest, &moved, cuts, &narrowed, error))
            return false;
        if (!narrowed)
            break;
        g_ptr_array_add(borrowed, (void *)mend);
        ojb_stretch_clear(stretch);
        *stretch = moved;
        moved.suspects = NULL;
    }
    return true;
}
