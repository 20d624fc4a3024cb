#include "descent.h"

#include "proof.h"

/* A stretch whose suspects are known but for those inside one commit. */
typedef struct {
    OjbInside *inside;
    OjbDescent *descent;
    const OjbGraph *graph;
    const char *older;
    const char *newer;
    bool backwards;
    GPtrArray *known; /* SHAs whose ancestors are no suspects, ended by NULL */
    bool exact;       /* The ends differ by nothing but what the commit does itself. */
    bool ended;       /* The search went on at a lower level, or ran out of time. */
} Level;

static bool blame(Level *level, const char *sha, GError **error);
static bool search_side(Level *level, const char *tip, unsigned others, bool *searched,
                        GError **error);

char *ojb_stretch_list(const OjbStretch *stretch)
{
    enum {
        MOST = 8
    };
    const unsigned count = stretch->suspects->len;
    GString *list = g_string_new(NULL);

    for (unsigned i = 0; i < count; i++) {
        const char *commit = ojb_stretch_at(stretch, i)->commit;

        if (i == MOST && i + 2 < count) {
            g_string_append_printf(list, ", one of %u more", count - 1 - i);
            i = count - 2;
            continue;
        }
        if (i > 0)
            g_string_append(list, i + 1 == count ? " or " : ", ");
        if (commit)
            g_string_append_printf(list, "%.10s", commit);
        else
            g_string_append(list, "the rest of the change");
    }
    return g_string_free(list, FALSE);
}

/* Searches what the merges among a stretch's suspects bring in, until one side is to blame. */
static bool search_merges(Level *level, const OjbStretch *group, GError **error)
{
    for (unsigned i = 0; i < group->suspects->len && ojb_stretch_at(group, i)->commit; i++) {
        g_autoptr(OjbCommit) commit =
            ojb_graph_commit(level->graph, ojb_stretch_at(group, i)->commit, error);
        bool searched = false;

        if (!commit)
            return false;
        for (unsigned k = 1; k < g_strv_length(commit->parents) && !level->ended; k++) {
            if (!search_side(level, commit->parents[k], 1, &searched, error))
                return false;
        }
    }
    return true;
}

static void drop_cleared(const Level *level, OjbStretch *group)
{
    for (unsigned i = group->suspects->len; i-- > 0 && group->suspects->len > 1;) {
        const char *commit = ojb_stretch_at(group, i)->commit;
        bool cleared = false;

        for (unsigned k = 0; commit && k < level->known->len; k++)
            cleared |= ojb_graph_contains(level->graph, level->known->pdata[k], commit);
        if (cleared)
            g_array_remove_index(group->suspects, i);
    }
}

/*
 * No build on their line tells these suspects apart, but the sides of the merges among them may
 * hold the culprit, or a descendant of a suspect that passes.
 */
static bool split_group(Level *level, OjbStretch *group, GError **error)
{
    const char *start = ojb_stretch_at(group, 0)->parent;
    Level inner = *level;

    inner.older = group->older;
    inner.newer = group->newer;
    if (start)
        g_ptr_array_add(level->known, (void *)start);
    if (!search_merges(&inner, group, error))
        return false;
    level->ended = inner.ended;
    if (!inner.ended)
        drop_cleared(level, group);
    return true;
}

/* Searches the commits that `tip` brings in, and goes on in the one that is to blame, if any is. */
static bool search_side(Level *level, const char *tip, unsigned others, bool *searched,
                        GError **error)
{
    OjbDescent *descent = level->descent;
    g_autoptr(GPtrArray) line =
        ojb_graph_line(level->graph, tip, (const char *const *)level->known->pdata, error);
    g_auto(OjbStretch) side =
        ojb_stretch_new(level->graph, level->older, level->newer, level->backwards);
    unsigned ways = 0;

    if (!line || line->len == 0)
        return line != NULL;
    if (!ojb_proof_narrow_line(level->inside, &side, line, others, &ways, error))
        return false;
    *searched = true;
    descent->commits += line->len;
    descent->ways |= ways;
    level->ended = level->inside->out_of_budget;
    if (side.suspects->len > 1 && !level->ended) {
        const char *group = descent->group;

        if (!split_group(level, &side, error))
            return false;
        if (level->ended)
            return true;
        descent->group = group;
    }

    const OjbStretchSuspect *first = ojb_stretch_at(&side, 0);
    if (side.suspects->len > 1) {
        g_autofree char *list = ojb_stretch_list(&side);

        /* While "all else" is among them, another side may yet turn out to be to blame. */
        level->ended |= ojb_stretch_at(&side, side.suspects->len - 1)->commit != NULL;
        descent->group = ojb_inside_keep(level->inside, list);
        return true;
    }
    if (first->commit) {
        Level inner = *level;

        level->ended = true;
        if (level->inside->out_of_budget)
            return true;
        inner.older = side.older;
        inner.newer = side.newer;
        if (first->parent)
            g_ptr_array_add(level->known, (void *)first->parent);
        return blame(&inner, first->commit, error);
    }
    g_ptr_array_add(level->known, (void *)ojb_inside_keep(level->inside, tip));
    if (ways & OJB_WAY_OWN)
        level->exact = false;
    else
        level->older = side.older;
    return true;
}

/* The submodule's commits are searched as if the commit that moves its pin merged them. */
static bool enter_submodule(const Level *outer, const OjbPinMove *move, GError **error)
{
    g_autoptr(OjbGraph) graph = ojb_graph_enter(outer->graph, outer->older, move, error);
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(2, NULL, TRUE);
    bool searched = false;

    if (!graph)
        return false;

    const bool goes_back = ojb_graph_contains(graph, move->from, move->to);
    Level level = {.inside = outer->inside,
                   .descent = outer->descent,
                   .graph = graph,
                   .older = ojb_inside_keep(outer->inside, goes_back ? move->to : move->from),
                   .newer = ojb_inside_keep(outer->inside, goes_back ? move->from : move->to),
                   .backwards = outer->backwards != goes_back,
                   .known = known};
    g_ptr_array_add(known, (void *)level.older);
    return search_side(&level, level.newer, 0, &searched, error);
}

/* Tries the moves one more at a time, and then the rest of the commit. */
static bool search_pins(Level *level, GError **error)
{
    OjbInside *inside = level->inside;
    g_autoptr(GPtrArray) moves =
        ojb_graph_pin_moves(level->graph, (OjbChange){level->older, level->newer}, error);
    g_auto(OjbStretch) stretch =
        ojb_stretch_new(level->graph, level->older, level->newer, level->backwards);
    g_autoptr(GArray) waypoints = g_array_new(FALSE, FALSE, sizeof(OjbWaypoint));
    const char *head = level->older;

    if (!moves || moves->len == 0)
        return moves != NULL;
    inside->needs_proofs = true;
    for (unsigned i = 0; i < moves->len; i++) {
        const OjbPinMove *move = moves->pdata[i];
        g_autofree char *made = ojb_graph_repin(level->graph, head, move->path, move->to, error);

        if (!made)
            return false;
        head = ojb_inside_keep(inside, made);
        g_array_append_vals(stretch.suspects,
                            &(OjbStretchSuspect){move->to, .head = head, .weight = 1}, 1);
        g_array_append_vals(waypoints, &(OjbWaypoint){head, i, i + 1}, 1);
    }
    g_array_append_vals(stretch.suspects, &(OjbStretchSuspect){.head = level->newer, .weight = 1},
                        1);
    g_array_append_vals(waypoints, &(OjbWaypoint){level->newer, moves->len, moves->len + 1}, 1);
    if (!ojb_proof_search(inside, &stretch, waypoints, error))
        return false;
    for (unsigned i = 0; stretch.suspects->len == 1 && i < moves->len; i++) {
        const OjbPinMove *move = moves->pdata[i];

        if (ojb_stretch_at(&stretch, 0)->commit != move->to)
            continue;
        level->older = stretch.older;
        return enter_submodule(level, move, error);
    }
    return true;
}

static bool blame(Level *level, const char *sha, GError **error)
{
    OjbDescent *descent = level->descent;
    g_autoptr(OjbCommit) commit = ojb_graph_commit(level->graph, sha, error);
    bool searched = false;

    if (!commit)
        return false;
    if (descent->commit && !descent->pull_request && !ojb_graph_submodule(level->graph))
        descent->pull_request = commit->pull_request;
    descent->commit = ojb_inside_keep(level->inside, sha);
    descent->subject = ojb_inside_keep(level->inside, commit->subject);
    descent->submodule = ojb_inside_keep(level->inside, ojb_graph_submodule(level->graph));
    descent->own_doing = false;
    descent->group = NULL;
    level->exact = true;
    level->ended = false;
    for (char **parent = commit->parents; *parent; parent++) {
        if (!search_side(level, *parent, g_strv_length(parent + 1), &searched, error))
            return false;
        if (level->ended)
            return true;
    }
    if (descent->group)
        return true;
    descent->own_doing = searched;
    return !level->exact || !level->inside->can_make || search_pins(level, error);
}

static bool descend(OjbInside *inside, const OjbStretch *ends, const char *commit,
                    const char *before, OjbDescent *descent, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(4, NULL, TRUE);
    Level level = {inside, descent, ends->graph, ends->older, ends->newer, ends->backwards, known};

    *descent = (OjbDescent){0};
    g_ptr_array_add(known, (void *)before);
    /* On the way back from a release, what a good commit contains is the very suspect. */
    for (char **good = inside->chain->also_good; *good; good++) {
        if (!ojb_graph_contains(ends->graph, *good, commit))
            g_ptr_array_add(known, *good);
    }
    return blame(&level, commit, error);
}

bool ojb_descend(OjbInside *inside, const OjbStretch *ends, const char *commit, const char *before,
                 OjbDescent *descent, GError **error)
{
    if (!descend(inside, ends, commit, before, descent, error))
        return false;
    if (inside->out_of_budget)
        return true;

    /* Mostly one experiment proves the exact commit, however many merges lie above it. */
    const bool is_simple = !descent->group && !inside->needs_proofs;
    descent->confirmed = is_simple && descent->commits == 0;
    if (is_simple && !descent->confirmed &&
        !ojb_proof_try_commit(inside, ends, descent->commit, &descent->confirmed, error))
        return false;
    /* A person who cannot get our commits could only repeat the same builds. */
    if (descent->confirmed || inside->out_of_budget || (inside->asking && !inside->can_make))
        return true;

    inside->proves = true;
    if (!descend(inside, ends, commit, before, descent, error))
        return false;
    descent->confirmed = !inside->checker->thin;
    return true;
}
