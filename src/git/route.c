#include "route.h"

#include "ancestry.h"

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

    walk->commits = ojb_commits_new();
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

static bool lacks(const git_commit *ancestor, const git_commit *commit)
{
    return !ojb_commit_contains(commit, ancestor);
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

/* Adds the commits of a list that has the newest first, from the index `from` up to the newest. */
static void add_forward(OjbRoute *route, const GPtrArray *commits, unsigned from)
{
    for (unsigned i = from + 1; i-- > 0;)
        g_ptr_array_add(route->commits, ojb_commit_ref(commits->pdata[i]));
}

static bool refuse_reversed(const OjbRange *range, const char *good, bool find_fix, GError **error)
{
    return ojb_fail_usage(error,
                          "reversed range for %s: '%s' is an ancestor of '%s'. Name the older "
                          "commit first: %s",
                          range->component, range->bad, good,
                          find_fix ? "--find-fix takes FAILING..PASSING"
                                   : "GOOD..BAD, or FAILING..PASSING with --find-fix if the newer "
                                     "one passes");
}

static bool find_also_good(OjbRoute *route, const git_commit *bad, bool find_fix, GError **error)
{
    const OjbRange *range = route->range;

    for (unsigned i = 0; i < range->also_good->len; i++) {
        git_commit *good =
            ojb_repository_pin(&route->repository, range->also_good->pdata[i], error);

        if (!good)
            return false;
        g_ptr_array_add(route->also_good, good);
        if (ojb_commit_contains(good, bad))
            return refuse_reversed(range, range->also_good->pdata[i], find_fix, error);
    }
    return true;
}

/* Every commit on this route contains a good one, so none lacks what the good end had. */
static bool follow_ancestry(OjbRoute *route, git_commit *bad, const GPtrArray *good, GError **error)
{
    g_autoptr(GPtrArray) path = ojb_ancestry_path(route->repository.clone, bad, good, error);

    if (path)
        add_forward(route, path, path->len - 1);
    return path != NULL;
}

/* From a good end on another branch, back to where the first parents meet, and then forward. */
static void turn_at_fork(OjbRoute *route, const Walk *good, const Walk *bad)
{
    /* A branch that took in the main line after it forked shares a later commit with it. */
    const unsigned fork = bad->commits->len - 1;
    const unsigned base = MIN(fork, count_while(bad, lacks, good->commits->pdata[0]));

    route->turn = base == fork ? good->commits->len - 1
                               : count_while(good, ojb_commit_contains, bad->commits->pdata[base]);
    for (unsigned i = 0; i < route->turn; i++)
        g_ptr_array_add(route->commits, ojb_commit_ref(good->commits->pdata[i]));
    add_forward(route, bad->commits, base);
}

static bool connect_ends(OjbRoute *route, const OjbRange *range, bool find_fix, GError **error)
{
    g_auto(Walk) good = {0};
    g_auto(Walk) bad = {0};

    if (!walk_start(&good, route, range->good, error) ||
        !walk_start(&bad, route, range->bad, error))
        return false;

    git_commit *good_end = good.commits->pdata[0];
    git_commit *bad_end = bad.commits->pdata[0];
    if (!find_also_good(route, bad_end, find_fix, error))
        return false;

    /* The usual range needs no walk of the whole graph, which a shallow clone may not allow. */
    const bool met = meet(&good, &bad);
    const bool straight = met && good.commits->len == 1;
    if (straight && route->also_good->len == 0) {
        add_forward(route, bad.commits, bad.commits->len - 1);
        return true;
    }
    if (!straight && ((met && bad.commits->len == 1) || ojb_commit_contains(good_end, bad_end)))
        return refuse_reversed(range, range->good, find_fix, error);

    g_autoptr(GPtrArray) all_good = g_ptr_array_new();
    g_ptr_array_add(all_good, good_end);
    g_ptr_array_extend(all_good, route->also_good, NULL, NULL);
    if (ojb_commit_contains_any(bad_end, all_good))
        return follow_ancestry(route, bad_end, all_good, error);
    if (!met)
        return walk_check(&good, route, error) && walk_check(&bad, route, error) &&
               ojb_fail_usage(error,
                              "unrelated histories for %s: '%s' is not an ancestor of '%s', and "
                              "their first parents never meet in '%s'",
                              range->component, range->good, range->bad,
                              route->repository.clone->label);
    turn_at_fork(route, &good, &bad);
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
    add_forward(route, bad.commits, bad.commits->len - 1);
    return walk_check(&bad, route, error);
}

OjbRoute *ojb_route_find(OjbHistory *history, const OjbRange *range, bool find_fix, GError **error)
{
    g_autoptr(OjbRoute) route = g_new0(OjbRoute, 1);

    route->range = range;
    route->commits = ojb_commits_new();
    route->also_good = ojb_commits_new();
    return ojb_repository_open(history, range->component, &route->repository, error) &&
                   (range->good ? connect_ends : reach_back)(route, range, find_fix, error)
               ? g_steal_pointer(&route)
               : NULL;
}

void ojb_route_free(OjbRoute *route)
{
    if (!route)
        return;
    g_ptr_array_unref(route->commits);
    g_ptr_array_unref(route->also_good);
    g_free(route);
}
