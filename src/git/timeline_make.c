/* From the ranges that were asked for to a timeline. */

#include "chain.h"

/* Without a good commit, a suspect this many steps before the bad end has half the prior. */
#define HALF_WEIGHT_AGE 5.0

static git_commit *commit_at(const OjbRoute *route, unsigned position)
{
    return route->commits->pdata[position];
}

static git_commit *last_commit(const OjbRoute *route)
{
    return commit_at(route, route->commits->len - 1);
}

static bool moves(const OjbRoute *route)
{
    return route->commits->len > 1;
}

static const OjbRoute *route_of(const GPtrArray *routes, const char *component)
{
    for (unsigned i = 0; i < routes->len; i++) {
        const OjbRoute *route = routes->pdata[i];

        if (strcmp(route->repository.component->name, component) == 0)
            return route;
    }
    return NULL;
}

static GPtrArray *find_routes(OjbHistory *history, const GPtrArray *ranges, bool find_fix,
                              GError **error)
{
    g_autoptr(GPtrArray) routes = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_route_free);
    unsigned moving = 0;

    for (unsigned i = 0; i < ranges->len; i++) {
        const OjbRange *range = ranges->pdata[i];

        if (route_of(routes, range->component)) {
            ojb_fail_usage(error, "two ranges for '%s': give one", range->component);
            return NULL;
        }

        OjbRoute *route = ojb_route_find(history, range, find_fix, error);
        if (!route)
            return NULL;
        g_ptr_array_add(routes, route);
        moving += moves(route);
    }
    if (moving == 0)
        ojb_fail_usage(error, "nothing to search: no component has two different ends. Give a "
                              "range as --COMPONENT GOOD..BAD; if the same commits both pass and "
                              "fail, 'ojbisect swap' compares the two products");
    else if (moving > OJB_MAX_CHAINS)
        ojb_fail_usage(error, "too many ranges: at most %d components can move", OJB_MAX_CHAINS);
    else
        return g_steal_pointer(&routes);
    return NULL;
}

/* Open routes all start on the date at which the busiest was cut, so their starts fit together. */
static void align_open_routes(const GPtrArray *routes, const OjbObserver *observer)
{
    const OjbRoute *busiest = NULL;
    gint64 horizon = G_MININT64;

    for (unsigned i = 0; i < routes->len; i++) {
        const OjbRoute *route = routes->pdata[i];

        if (route->capped && git_commit_time(commit_at(route, 0)) > horizon) {
            busiest = route;
            horizon = git_commit_time(commit_at(route, 0));
        }
    }
    if (!busiest)
        return;
    for (unsigned i = 0; i < routes->len; i++) {
        OjbRoute *route = routes->pdata[i];

        while (route->open && route != busiest && route->commits->len > 2 &&
               git_commit_time(commit_at(route, 1)) < horizon)
            g_ptr_array_remove_index(route->commits, 0);
    }
    ojb_observer_note(observer, OJB_NOTE_WARNING,
                      "without a good commit the search goes back %d commits of %s, to %.10s; "
                      "name an older good commit to go further",
                      OJB_OPEN_RANGE_COMMITS, busiest->repository.component->name,
                      git_oid_tostr_s(git_commit_id(commit_at(busiest, 0))));
}

/* Back in time until every chain has turned, and then forward. */
static bool comes_before(const OjbStep *step, const OjbStep *other)
{
    if (step->removes != other->removes)
        return step->removes;
    return step->removes ? step->time > other->time : step->time < other->time;
}

static void merge_chains(OjbTimeline *timeline)
{
    OjbPoint point = {0};

    timeline->order = g_new0(unsigned, timeline->length);
    for (unsigned i = 0; i < timeline->length; i++) {
        OjbStep *next = NULL;

        for (unsigned k = 0; k < timeline->n_chains; k++) {
            OjbStep *step = &timeline->chains[k].steps[point.at[k]];

            if (point.at[k] < timeline->chains[k].length && (!next || comes_before(step, next))) {
                next = step;
                timeline->order[i] = k;
            }
        }
        g_assert(next);
        point.at[timeline->order[i]]++;
        if (timeline->open_ended)
            next->weight *= HALF_WEIGHT_AGE / (HALF_WEIGHT_AGE + timeline->length - 1 - i);
    }
}

/* Only built components with a range set the date. One that is held at today's commit must not. */
static gint64 bad_date(const GPtrArray *routes, bool find_fix)
{
    gint64 of_all = G_MININT64;
    gint64 of_moving = G_MININT64;

    for (unsigned i = 0; i < routes->len; i++) {
        const OjbRoute *route = routes->pdata[i];
        gint64 date = git_commit_time(last_commit(route));

        if (find_fix)
            date = MAX(date, git_commit_time(commit_at(route, 0)));
        of_all = MAX(of_all, date);
        if (moves(route) && route->repository.component->role == OJB_ROLE_BUILD)
            of_moving = MAX(of_moving, date);
    }
    return of_moving > G_MININT64 ? of_moving : of_all;
}

OjbTimeline *ojb_timeline_make(OjbHistory *history, const GPtrArray *ranges, bool find_fix,
                               GError **error)
{
    g_autoptr(GPtrArray) routes = find_routes(history, ranges, find_fix, error);
    g_autoptr(OjbTimeline) timeline = g_new0(OjbTimeline, 1);
    g_autoptr(OjbCandidate) pins = ojb_candidate_new();
    g_autoptr(GStrvBuilder) dated = g_strv_builder_new();

    if (!routes)
        return NULL;
    align_open_routes(routes, history->observer);
    timeline->find_fix = find_fix;
    timeline->chains = g_new0(OjbCommitChain, routes->len);
    for (unsigned i = 0; i < history->recipe->components->len; i++) {
        const OjbComponent *component = history->recipe->components->pdata[i];
        const OjbRoute *route = route_of(routes, component->name);

        if (!route) {
            g_strv_builder_add(dated, component->name);
            continue;
        }

        const git_commit *failing = find_fix ? commit_at(route, 0) : last_commit(route);
        ojb_candidate_set(pins, component->name, git_oid_tostr_s(git_commit_id(failing)));
        if (moves(route)) {
            if (!ojb_chain_make(route, find_fix, &timeline->chains[timeline->n_chains++], error))
                return NULL;
            timeline->length += route->commits->len - 1;
            timeline->open_ended |= route->open;
        }
    }
    merge_chains(timeline);
    timeline->dated = g_strv_builder_end(dated);
    timeline->end = ojb_history_fill(history, pins, bad_date(routes, find_fix), error);
    return timeline->end ? g_steal_pointer(&timeline) : NULL;
}
