/* Timelines of seeded random histories, checked against the graphs that they were made from. */

#include "fixture.h"

#define COMPONENTS 3
#define COMMITS 60
#define TIMELINES 60

/* Commit N has the subject N, and the tag cN. */
typedef struct {
    int first_parent[COMMITS];
    guint64 ancestors[COMMITS]; /* a bit for each, itself included */
    GStrv shas;
} Graph;

static const char *const names[COMPONENTS] = {"vm", "gc", "lib"};

/* Forks, merges in both directions, equal times, and clocks that run backwards. */
static void grow(GRand *random, const char *name, Graph *graph)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (int n = 0; n < COMMITS; n++) {
        const int first = n ? g_rand_int_range(random, MAX(n - 3, 0), n) : -1;
        const int second =
            n && g_rand_boolean(random) ? g_rand_int_range(random, MAX(n - 6, 0), n) : first;

        g_string_append_printf(script,
                               "commit refs/tags/c%d\nmark :%d\ncommitter T <t@example.org> %d "
                               "+0000\ndata <<END\n%d\nEND\n",
                               n, n + 1, 1600000000 + 100 * (n + g_rand_int_range(random, -4, 4)),
                               n);
        graph->first_parent[n] = first;
        graph->ancestors[n] = (guint64)1 << n;
        if (first >= 0) {
            g_string_append_printf(script, "from :%d\n", first + 1);
            graph->ancestors[n] |= graph->ancestors[first] | graph->ancestors[second];
        }
        if (second != first)
            g_string_append_printf(script, "merge :%d\n", second + 1);
    }
    ojb_test_write("script", script->str);
    graph->shas = keep(g_strsplit(sh("repo %s; git fast-import --quiet <../script\n"
                                     "git rev-parse $(seq -f c%%g 0 %d)",
                                     name, COMMITS - 1),
                                  "\n", -1),
                       (GDestroyNotify)g_strfreev);
}

static int number_of(const Graph *graph, const char *commit)
{
    int n = 0;

    while (n < COMMITS && strcmp(graph->shas[n], commit) != 0)
        n++;
    ck_assert_int_lt(n, COMMITS);
    return n;
}

static bool contains(const Graph *graph, int commit, int ancestor)
{
    return graph->ancestors[commit] >> ancestor & 1;
}

/*
 * Each step is between a commit and one of its ancestors, and blames the newer. No commit comes
 * twice, and once a chain has gone forward it never goes back.
 */
static void check_chain(const Graph *graph, const OjbCommitChain *chain, int from, int to)
{
    int at = number_of(graph, chain->start);
    bool forward = false;

    ck_assert_int_eq(at, from);
    for (unsigned i = 0; i < chain->length; i++) {
        const OjbStep *step = &chain->steps[i];
        const int next = number_of(graph, step->head);
        const int newer = step->removes ? at : next;
        const int older = step->removes ? next : at;

        ck_assert(newer != older && contains(graph, newer, older));
        ck_assert_int_eq(number_of(graph, step->commit), newer);
        ck_assert_int_eq(g_ascii_strtoll(step->subject, NULL, 10), newer);
        ck_assert(!(forward && step->removes));
        ck_assert_int_eq(ojb_chain_find(chain, step->head), i + 1);
        forward = !step->removes;
        at = next;
    }
    ck_assert_int_eq(at, to);
}

/* From an ancestor, each step adds to it, and leaves the first parents only where they lack it. */
static void check_descent(const Graph *graph, const OjbCommitChain *chain, int good)
{
    for (unsigned i = 0; i < chain->length; i++) {
        const int older = number_of(graph, ojb_chain_head(chain, i));
        const int first = graph->first_parent[number_of(graph, chain->steps[i].commit)];

        ck_assert(!chain->steps[i].removes && contains(graph, older, good));
        ck_assert(older == first || !contains(graph, first, good));
    }
}

/* Nothing that the good end has is added, and the bad end's first parents are all there. */
static void check_suspects(const Graph *graph, const OjbCommitChain *chain, int good, int bad)
{
    unsigned i = chain->length;

    for (int n = bad; !contains(graph, good, n); n = graph->first_parent[n]) {
        ck_assert_uint_gt(i, 0);
        i--;
        ck_assert(!chain->steps[i].removes && number_of(graph, chain->steps[i].commit) == n);
    }
    ck_assert(i == 0 || chain->steps[i - 1].removes);
}

/* Each step is the earliest of those that could be taken, or on the way back the latest. */
static void check_order(const OjbTimeline *timeline)
{
    OjbPoint point = {0};

    for (unsigned i = 0; i < timeline->length; i++) {
        const unsigned chosen = timeline->order[i];
        const OjbStep *step = &timeline->chains[chosen].steps[point.at[chosen]];

        for (unsigned k = 0; k < timeline->n_chains; k++) {
            if (point.at[k] == timeline->chains[k].length)
                continue;
            const OjbStep *other = &timeline->chains[k].steps[point.at[k]];
            ck_assert(step->removes ? !other->removes || step->time >= other->time
                                    : !other->removes && step->time <= other->time);
        }
        ck_assert_uint_le(++point.at[chosen], timeline->chains[chosen].length);

        const OjbPoint found = ojb_timeline_point_of(timeline, chosen, point.at[chosen]);
        ck_assert_mem_eq(&found, &point, sizeof point);
    }
    g_autoptr(OjbCandidate) last = ojb_timeline_candidate(timeline, &point);
    for (size_t k = 0; k < COMPONENTS; k++)
        ck_assert_str_eq(ojb_candidate_get(last, names[k]),
                         ojb_candidate_get(timeline->end, names[k]));
}

static void check_storing(const OjbTimeline *timeline)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) json = ojb_timeline_to_json(timeline);
    g_autoptr(OjbTimeline) read = ojb_timeline_from_json(json, &error);

    ck_assert_ok(read);
    g_autoptr(json_t) again = ojb_timeline_to_json(read);
    ck_assert(json_equal(json, again));
}

static void check_timeline(GRand *random, OjbHistory *history, const Graph *graphs)
{
    const bool find_fix = g_rand_boolean(random);
    g_autoptr(GString) ranges = g_string_new(NULL);
    int good[COMPONENTS];
    int bad[COMPONENTS];

    for (size_t k = 0; k < COMPONENTS; k++) {
        do {
            good[k] = g_rand_int_range(random, 0, COMMITS);
            bad[k] = g_rand_int_range(random, 0, COMMITS);
        } while (contains(&graphs[k], good[k], bad[k]));
        g_string_append_printf(ranges, "%s%s=%s..%s", k ? " " : "", names[k],
                               graphs[k].shas[good[k]], graphs[k].shas[bad[k]]);
    }

    const OjbTimeline *timeline = timeline_of(history, ranges->str, find_fix);
    ck_assert_uint_eq(timeline->n_chains, COMPONENTS);
    for (size_t k = 0; k < COMPONENTS; k++) {
        check_chain(&graphs[k], &timeline->chains[k], find_fix ? bad[k] : good[k],
                    find_fix ? good[k] : bad[k]);
        if (!find_fix && contains(&graphs[k], bad[k], good[k]))
            check_descent(&graphs[k], &timeline->chains[k], good[k]);
        else if (!find_fix)
            check_suspects(&graphs[k], &timeline->chains[k], good[k], bad[k]);
    }
    check_order(timeline);
    check_storing(timeline);
}

static void check_reversal(GRand *random, OjbHistory *history, const Graph *graph)
{
    const int newer = g_rand_int_range(random, 1, COMMITS);
    const int older = g_rand_int_range(random, 0, newer);
    g_autofree char *range = g_strdup_printf("vm=%s..%s", graph->shas[newer], graph->shas[older]);

    if (contains(graph, newer, older))
        ck_assert_has(refusal(history, range), "reversed range");
}

START_TEST(random_histories_give_sound_timelines)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    OjbHistory *history = history_of("vm: {repo: vm}, gc: {repo: gc}, lib: {repo: lib}");
    Graph graphs[COMPONENTS];

    for (size_t k = 0; k < COMPONENTS; k++)
        grow(random, names[k], &graphs[k]);
    for (unsigned i = 0; i < TIMELINES; i++) {
        check_timeline(random, history, graphs);
        check_reversal(random, history, graphs);
    }
}
END_TEST

void add_property_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_histories_give_sound_timelines, 0, 4);
}
