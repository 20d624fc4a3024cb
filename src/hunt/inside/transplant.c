#include "transplant.h"

/* Each costs a build, and so many builds in a row hardly all hide the failure. */
#define MOST_EARLIER 4

typedef enum {
    LIKE_NEITHER, /* It cannot be made or tested. */
    LIKE_OLDER,
    LIKE_NEWER,
} Likeness;

typedef struct {
    const char *head;
    Likeness likeness;
} Tried;

/* Tests `onto` with the change, and tells which end of the stretch it behaves like. */
static bool try_change(OjbInside *inside, const OjbStretch *whole, const char *onto,
                       OjbChange change, Tried *tried, GError **error)
{
    g_auto(OjbStretch) stretch =
        ojb_stretch_new(whole->graph, whole->older, whole->newer, whole->backwards);
    g_autoptr(GArray) waypoints = g_array_new(FALSE, FALSE, sizeof(OjbWaypoint));
    g_autofree char *made = NULL;
    bool narrowed = false;

    if (!ojb_graph_apply(whole->graph, onto, change, OJB_CONFLICT_FAILS, &made, error))
        return false;
    *tried = (Tried){ojb_inside_keep(inside, made), LIKE_NEITHER};
    if (!made || inside->out_of_budget)
        return true;
    for (unsigned i = 0; i < 2; i++) {
        const char *head = i == 0 ? tried->head : whole->newer;

        g_array_append_vals(stretch.suspects, &(OjbStretchSuspect){.head = head, .weight = 1}, 1);
        g_array_append_vals(waypoints, &(OjbWaypoint){head, i, i + 1}, 1);
    }
    if (!ojb_stretch_search(inside, &stretch, waypoints, &narrowed, error))
        return false;
    if (narrowed)
        tried->likeness =
            ojb_stretch_at(&stretch, 0)->head == tried->head ? LIKE_NEWER : LIKE_OLDER;
    return true;
}

static bool blame_earlier(OjbInside *inside, const OjbStretch *whole, const GPtrArray *line,
                          unsigned named, OjbStretch *found, GError **error)
{
    for (unsigned i = named; i-- > 0 && named - i <= MOST_EARLIER;) {
        const OjbCommit *commit = line->pdata[i];
        const OjbChange change = {commit->parents[0], commit->sha};
        Tried alone;

        if (!change.from || g_strv_contains((const char *const *)inside->chain->skipped, change.to))
            continue;
        if (!try_change(inside, whole, whole->older, change, &alone, error))
            return false;
        if (alone.likeness != LIKE_NEWER)
            continue;
        found->older = whole->older;
        found->newer = alone.head;
        *ojb_stretch_at(found, 0) = (OjbStretchSuspect){
            ojb_inside_keep(inside, change.to), ojb_inside_keep(inside, change.from), alone.head};
        break;
    }
    return true;
}

bool ojb_transplant_check(OjbInside *inside, const OjbStretch *whole, const GPtrArray *line,
                          OjbStretch *found, GError **error)
{
    const OjbStretchSuspect *suspect = ojb_stretch_at(found, 0);
    const OjbChange change = {suspect->parent, suspect->commit};
    unsigned named = 0;
    Tried alone;
    Tried without;

    while (strcmp(((const OjbCommit *)line->pdata[named])->sha, suspect->commit) != 0)
        named++;
    /* No build lies before the first commit, and a person is spared the extra builds. */
    if (named == 0 || !inside->can_make || inside->asking)
        return true;
    if (!try_change(inside, whole, whole->older, change, &alone, error))
        return false;
    if (alone.likeness == LIKE_NEWER)
        return true;
    if (!try_change(inside, whole, whole->newer, (OjbChange){change.to, change.from}, &without,
                    error))
        return false;
    return without.likeness != LIKE_NEWER ||
           blame_earlier(inside, whole, line, named, found, error);
}
