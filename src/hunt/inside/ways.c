#include "ways.h"

static GArray *new_waypoints(void)
{
    return g_array_new(FALSE, FALSE, sizeof(OjbWaypoint));
}

static void add_waypoint(GArray *waypoints, const char *head, unsigned first, unsigned end)
{
    g_array_append_vals(waypoints, &(OjbWaypoint){head, first, end}, 1);
}

static bool is_skipped(const OjbInside *inside, const char *commit)
{
    return commit && g_strv_contains((const char *const *)inside->chain->skipped, commit);
}

static bool merge(const OjbInside *inside, const OjbGraph *graph, const char *onto,
                  const char *commit, OjbOnConflict rule, const char **head, GError **error)
{
    g_autofree char *made = NULL;

    if (!ojb_graph_merge(graph, onto, commit, rule, &made, error))
        return false;
    *head = ojb_inside_keep(inside, made);
    return true;
}

static bool apply(const OjbInside *inside, const OjbGraph *graph, const char *onto,
                  OjbChange change, OjbOnConflict rule, const char **head, GError **error)
{
    g_autofree char *made = NULL;

    if (!ojb_graph_apply(graph, onto, change, rule, &made, error))
        return false;
    *head = ojb_inside_keep(inside, made);
    return true;
}

static double weight_of(const OjbInside *inside, const OjbGraph *graph, const OjbCommit *commit)
{
    GStrv paths = inside->chain->paths;

    if (!*paths || !commit->parents[0] || ojb_graph_submodule(graph))
        return 1;
    /* A wrong --path would go unnoticed here, so runs still have to clear a commit outside it. */
    return ojb_graph_touches(graph, (OjbChange){commit->parents[0], commit->sha}, paths) ? 1 : 0.05;
}

bool ojb_ways_fill(const OjbInside *inside, OjbStretch *stretch, const GPtrArray *line,
                   unsigned others, GError **error)
{
    for (unsigned i = 0; i < line->len; i++) {
        const OjbCommit *commit = line->pdata[i];
        OjbStretchSuspect suspect = {.commit = ojb_inside_keep(inside, commit->sha),
                                     .parent = ojb_inside_keep(inside, commit->parents[0]),
                                     .weight = weight_of(inside, stretch->graph, commit)};

        if (!merge(inside, stretch->graph, stretch->older, commit->sha, OJB_CONFLICT_FAILS,
                   &suspect.head, error))
            return false;
        g_array_append_val(stretch->suspects, suspect);
    }
    g_array_append_vals(
        stretch->suspects,
        &(OjbStretchSuspect){.head = stretch->newer, .weight = 1 + others * line->len}, 1);
    return true;
}

/* Replays come first, since a pull request's own base may no longer build, or may fail itself. */
static GArray *replayed_waypoints(const OjbInside *inside, const OjbStretch *stretch)
{
    GArray *waypoints = new_waypoints();

    for (unsigned i = 0; i < stretch->suspects->len; i++) {
        const OjbStretchSuspect *suspect = ojb_stretch_at(stretch, i);

        add_waypoint(waypoints, is_skipped(inside, suspect->commit) ? NULL : suspect->head, i,
                     i + 1);
    }
    return waypoints;
}

/*
 * The commit from which the suspects start is tested too, so that what it lacks is not blamed on
 * the first of them. If they all pass, only "all else" can be to blame.
 */
static GArray *own_waypoints(const OjbStretch *stretch)
{
    GArray *waypoints = new_waypoints();
    unsigned count = 0;

    add_waypoint(waypoints, ojb_stretch_at(stretch, 0)->parent, 0, 0);
    for (; count < stretch->suspects->len && ojb_stretch_at(stretch, count)->commit; count++)
        add_waypoint(waypoints, ojb_stretch_at(stretch, count)->commit, count, count + 1);
    add_waypoint(waypoints, stretch->newer, count, stretch->suspects->len);
    return waypoints;
}

/* If these all pass, the cause may be in the lines that were left out, so that shows nothing. */
static GArray *partial_waypoints(const OjbInside *inside, const OjbStretch *stretch,
                                 const char *onto, GError **error)
{
    g_autoptr(GArray) waypoints = new_waypoints();
    const char *start = ojb_stretch_at(stretch, 0)->parent;
    const char *head = onto;
    unsigned count = 0;

    if (start && !merge(inside, stretch->graph, onto, start, OJB_CONFLICT_KEEPS, &head, error))
        return NULL;
    add_waypoint(waypoints, head, 0, 0);
    for (; count < stretch->suspects->len && ojb_stretch_at(stretch, count)->commit; count++) {
        const char *commit = ojb_stretch_at(stretch, count)->commit;

        if (!merge(inside, stretch->graph, onto, commit, OJB_CONFLICT_KEEPS, &head, error))
            return NULL;
        add_waypoint(waypoints, is_skipped(inside, commit) ? NULL : head, count, count + 1);
    }
    add_waypoint(waypoints, stretch->newer, count, count);
    return g_steal_pointer(&waypoints);
}

static bool is_open(const OjbInside *inside, const OjbStretch *stretch)
{
    return stretch->suspects->len > 1 && !inside->out_of_budget;
}

/* Takes the waypoints, which are NULL after an error. */
static bool try_way(OjbInside *inside, OjbStretch *stretch, GArray *taken, OjbWay way,
                    unsigned *ways, GError **error)
{
    g_autoptr(GArray) waypoints = taken;
    bool narrowed = false;

    if (!waypoints || !ojb_stretch_search(inside, stretch, waypoints, &narrowed, error))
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

bool ojb_ways_narrow_line(OjbInside *inside, OjbStretch *stretch, const GPtrArray *line,
                          unsigned others, unsigned *ways, GError **error)
{
    g_autoptr(GPtrArray) borrowed = g_ptr_array_new();
    const char *onto = stretch->older;
    unsigned used = 0;

    if (!ojb_ways_fill(inside, stretch, line, others, error))
        return false;
    if (!try_way(inside, stretch, replayed_waypoints(inside, stretch), OJB_WAY_REPLAYED, &used,
                 error))
        return false;
    if (is_open(inside, stretch) && has_replays(stretch) && !inside->shuns_own &&
        !try_way(inside, stretch, own_waypoints(stretch), OJB_WAY_OWN, &used, error))
        return false;
    if (is_open(inside, stretch) && has_conflicts(stretch) &&
        !try_way(inside, stretch, partial_waypoints(inside, stretch, onto, error), OJB_WAY_PARTLY,
                 &used, error))
        return false;

    /* Borrowing needs ends that differ by the replays alone. */
    const bool replays_only = !(used & (OJB_WAY_OWN | OJB_WAY_PARTLY)) && !has_conflicts(stretch);
    if (replays_only && !ojb_ways_borrow(inside, stretch, borrowed, error))
        return false;
    *ways |= used | (borrowed->len > 0 ? OJB_WAY_BORROWED : 0);
    return true;
}

/* How many of the first suspects write lines that the change writes too. */
static bool count_sharing(const OjbInside *inside, const OjbStretch *stretch, OjbChange change,
                          unsigned *count, GError **error)
{
    for (*count = stretch->suspects->len - 1; *count > 0; --*count) {
        const char *before =
            *count > 1 ? ojb_stretch_at(stretch, *count - 2)->head : stretch->older;
        const char *head = NULL;

        if (!apply(inside, stretch->graph, before, change, OJB_CONFLICT_FAILS, &head, error))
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
static GArray *move_last_first(const OjbInside *inside, const OjbStretch *stretch,
                               OjbStretch *moved, GError **error)
{
    const OjbGraph *graph = stretch->graph;
    const unsigned others = stretch->suspects->len - 1;
    const OjbChange change = {ojb_stretch_at(stretch, others - 1)->head, stretch->newer};
    OjbStretchSuspect mend = *ojb_stretch_at(stretch, others);
    g_autoptr(GArray) waypoints = new_waypoints();
    const char *unshared = NULL;
    unsigned sharing = 0;

    if (!count_sharing(inside, stretch, change, &sharing, error))
        return NULL;
    if (!apply(inside, graph, stretch->older, change, OJB_CONFLICT_KEEPS, &unshared, error))
        return NULL;
    if (!apply(inside, graph, stretch->older, change, OJB_CONFLICT_TAKES, &mend.head, error))
        return NULL;
    add_waypoint(waypoints, unshared, 0, 1);
    add_waypoint(waypoints, mend.head, 0, 1 + sharing);
    /* No commit has this suspect's lines alone then, so no further round may move it. */
    if (sharing > 0)
        mend.head = NULL;
    g_array_append_val(moved->suspects, mend);
    for (unsigned i = 0; i < others; i++) {
        OjbStretchSuspect suspect = *ojb_stretch_at(stretch, i);

        if (!apply(inside, graph, suspect.head, change, OJB_CONFLICT_TAKES, &suspect.head, error))
            return NULL;
        g_array_append_val(moved->suspects, suspect);
        add_waypoint(waypoints, suspect.head, i + 1, i + 2);
    }
    return g_steal_pointer(&waypoints);
}

static bool can_borrow(const OjbInside *inside, const OjbStretch *stretch)
{
    for (unsigned i = 0; i + 1 < stretch->suspects->len; i++) {
        if (is_skipped(inside, ojb_stretch_at(stretch, i)->commit))
            return false;
    }
    return inside->can_make && is_open(inside, stretch) && !has_conflicts(stretch);
}

bool ojb_ways_borrow(OjbInside *inside, OjbStretch *stretch, GPtrArray *borrowed, GError **error)
{
    /* Where breakages overlap, the last of the suspects that are left mends the next one. */
    while (can_borrow(inside, stretch)) {
        const char *mend = ojb_stretch_at(stretch, stretch->suspects->len - 1)->commit;
        g_auto(OjbStretch) moved =
            ojb_stretch_new(stretch->graph, stretch->older, stretch->newer, stretch->backwards);
        g_autoptr(GArray) waypoints = move_last_first(inside, stretch, &moved, error);
        bool narrowed = false;

        if (!waypoints || !ojb_stretch_search(inside, &moved, waypoints, &narrowed, error))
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
