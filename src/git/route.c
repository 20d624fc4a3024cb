#include "route.h"

/* A walk down the first parents. */
typedef struct {
    GPtrArray *commits; /* the newest first */
    GHashTable *seen;   /* git_oid to its index plus 1 */
    int end;            /* 0 while it goes on, GIT_ITEROVER at the root, or a libgit2 error */
} Walk;

static unsigned hash_id(const void *id)
{
    unsigned hash = 0;

    memcpy(&hash, ((const git_oid *)id)->id, sizeof hash);
    return hash;
}

static gboolean equal_ids(const void *a, const void *b)
{
    return git_oid_equal(a, b);
}

static void walk_add(Walk *walk, git_commit *commit)
{
    g_ptr_array_add(walk->commits, commit);
    g_hash_table_insert(walk->seen, (void *)git_commit_id(commit),
                        GUINT_TO_POINTER(walk->commits->len));
}

static bool walk_start(Walk *walk, const OjbRoute *route, const char *revision, GError **error)
{
    git_commit *commit = ojb_repository_pin(&route->repository, revision, error);

    walk->commits = g_ptr_array_new_with_free_func((GDestroyNotify)git_commit_free);
    walk->seen = g_hash_table_new(hash_id, equal_ids);
    if (commit)
        walk_add(walk, commit);
    return commit != NULL;
}

static void walk_clear(Walk *walk)
{
    g_clear_pointer(&walk->seen, g_hash_table_unref);
    g_clear_pointer(&walk->commits, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static git_commit *walk_last(const Walk *walk)
{
    return walk->commits->pdata[walk->commits->len - 1];
}

static void walk_on(Walk *walk)
{
    const git_commit *last = walk_last(walk);
    git_commit *parent = NULL;

    walk->end = git_commit_parentcount(last) ? git_commit_parent(&parent, last, 0) : GIT_ITEROVER;
    if (parent)
        walk_add(walk, parent);
}

static bool walk_check(const Walk *walk, const OjbRoute *route, GError **error)
{
    return walk->end == GIT_ITEROVER || ojb_clone_check(route->repository.clone, walk->end, error);
}

/* Cuts both walks at the commit where they meet. Dates only choose which walk goes on next. */
static bool meet(Walk *good, Walk *bad)
{
    for (Walk *moved = good;;) {
        Walk *other = moved == good ? bad : good;
        const void *length = g_hash_table_lookup(other->seen, git_commit_id(walk_last(moved)));

        if (length) {
            g_ptr_array_set_size(other->commits, GPOINTER_TO_INT(length));
            return true;
        }
        if (good->end && bad->end)
            return false;

        const bool newer = git_commit_time(walk_last(good)) > git_commit_time(walk_last(bad));
        moved = bad->end || (newer && !good->end) ? good : bad;
        walk_on(moved);
    }
}

static bool contains(const git_commit *commit, const git_commit *ancestor)
{
    return git_oid_equal(git_commit_id(commit), git_commit_id(ancestor)) ||
           git_graph_descendant_of(git_commit_owner(commit), git_commit_id(commit),
                                   git_commit_id(ancestor)) == 1;
}

static bool lacks(const git_commit *ancestor, const git_commit *commit)
{
    return !contains(commit, ancestor);
}

/* How many of a walk's commits pass a test that holds up to some point and never after it. */
static unsigned count_while(const Walk *walk, bool (*test)(const git_commit *, const git_commit *),
                            const git_commit *other)
{
    unsigned low = 0;
    unsigned high = walk->commits->len;

    while (low < high) {
        const unsigned middle = low + (high - low) / 2;

        if (test(walk->commits->pdata[middle], other))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_commit(OjbRoute *route, git_commit *commit)
{
    git_commit *copy = NULL;

    git_commit_dup(&copy, commit);
    g_ptr_array_add(route->commits, copy);
}

static void add_forward(OjbRoute *route, const Walk *bad, unsigned from)
{
    for (unsigned i = from + 1; i-- > 0;)
        add_commit(route, bad->commits->pdata[i]);
}

static bool refuse_reversed(const OjbRange *range, bool find_fix, GError **error)
{
    return ojb_fail_usage(error,
                          "reversed range for %s: '%s' is an ancestor of '%s'. Name the older "
                          "commit first: %s",
                          range->component, range->bad, range->good,
                          find_fix ? "--find-fix takes FAILING..PASSING"
                                   : "GOOD..BAD, or FAILING..PASSING with --find-fix if the newer "
                                     "one passes");
}

static bool connect_ends(OjbRoute *route, const OjbRange *range, bool find_fix, GError **error)
{
    g_auto(Walk) good = {0};
    g_auto(Walk) bad = {0};

    if (!walk_start(&good, route, range->good, error) ||
        !walk_start(&bad, route, range->bad, error))
        return false;

    const bool met = meet(&good, &bad);
    const bool straight = met && good.commits->len == 1;
    if (!straight &&
        ((met && bad.commits->len == 1) || contains(good.commits->pdata[0], bad.commits->pdata[0])))
        return refuse_reversed(range, find_fix, error);
    if (!met)
        return walk_check(&good, route, error) && walk_check(&bad, route, error) &&
               ojb_fail_usage(error,
                              "unrelated histories for %s: the first parents of '%s' and '%s' "
                              "never meet in '%s'",
                              range->component, range->good, range->bad,
                              route->repository.clone->label);

    /* A branch that took in the main line after it forked shares a later commit with it. */
    unsigned base = bad.commits->len - 1;
    if (!straight)
        base = MIN(base, count_while(&bad, lacks, good.commits->pdata[0]));
    route->turn = base == bad.commits->len - 1
                      ? good.commits->len - 1
                      : count_while(&good, contains, bad.commits->pdata[base]);
    for (unsigned i = 0; i < route->turn; i++)
        add_commit(route, good.commits->pdata[i]);
    add_forward(route, &bad, base);
    return true;
}

static bool reach_back(OjbRoute *route, const OjbRange *range, bool find_fix, GError **error)
{
    g_auto(Walk) bad = {0};

    if (find_fix)
        return ojb_fail_usage(error,
                              "no failing commit in '..%s' for %s: --find-fix takes "
                              "FAILING..PASSING",
                              range->bad, range->component);
    if (!walk_start(&bad, route, range->bad, error))
        return false;
    while (!bad.end && bad.commits->len <= OJB_OPEN_RANGE_COMMITS)
        walk_on(&bad);
    route->open = true;
    route->capped = !bad.end && git_commit_parentcount(walk_last(&bad)) > 0;
    add_forward(route, &bad, bad.commits->len - 1);
    return walk_check(&bad, route, error);
}

OjbRoute *ojb_route_find(OjbHistory *history, const OjbRange *range, bool find_fix, GError **error)
{
    g_autoptr(OjbRoute) route = g_new0(OjbRoute, 1);

    route->commits = g_ptr_array_new_with_free_func((GDestroyNotify)git_commit_free);
    return ojb_repository_open(history, range->component, &route->repository, error) &&
                   (range->good ? connect_ends : reach_back)(route, range, find_fix, error)
               ? g_steal_pointer(&route)
               : NULL;
}

void ojb_route_free(OjbRoute *route)
{
    if (route)
        g_ptr_array_unref(route->commits);
    g_free(route);
}
