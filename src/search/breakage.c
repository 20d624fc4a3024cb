/*
 * Explains the points that cannot be tested ("dead"), to predict which others are. A cause is a
 * commit that breaks and a commit that fixes, on one chain or on two: it kills the points that have
 * the first and lack the second. All causes that spare every working point count as equally likely.
 */

#include "internal.h"

/* How much likelier a cause becomes for each further dead point that it explains. */
#define PER_POINT 4.0
/* Most trouble is mended soon, so it reaches less far than the count of causes suggests. */
#define FALLOFF 2.5

/* A working point on two chains. */
typedef struct {
    unsigned breaks;
    unsigned mends; /* the least among this and all later limits */
} Limit;

/*
 * The causes on two chains that kill all points from `from` on the first up to `to` on the other.
 */
typedef struct {
    unsigned breaks;
    unsigned mends;
    GArray *limits;
    unsigned from;
    unsigned to;
    unsigned explained; /* dead points */
    double count;
    double weight;
} Causes;

/* Dead points that are taken to have one cause. */
typedef struct {
    GArray *causes;
    bool of_builds;
} Trouble;

static void causes_clear(void *causes)
{
    g_array_unref(((Causes *)causes)->limits);
}

static void trouble_clear(void *trouble)
{
    g_array_unref(((Trouble *)trouble)->causes);
}

static int by_breaks(const void *a, const void *b)
{
    const unsigned first = ((const Limit *)a)->breaks;
    const unsigned second = ((const Limit *)b)->breaks;

    return (first > second) - (first < second);
}

static GArray *limits_of(const GArray *working, const OjbPoint *end, unsigned breaks,
                         unsigned mends)
{
    GArray *limits = g_array_sized_new(FALSE, FALSE, sizeof(Limit), working->len + 1);
    const Limit never_mended = {end->at[breaks], end->at[mends] + 1};

    g_array_append_val(limits, never_mended);
    for (unsigned i = 0; i < working->len; i++) {
        const OjbPoint *point = &g_array_index(working, OjbPoint, i);
        const Limit limit = {point->at[breaks], point->at[mends]};

        g_array_append_val(limits, limit);
    }
    g_array_sort(limits, by_breaks);
    for (Limit *at = &g_array_index(limits, Limit, working->len); at > (Limit *)limits->data; at--)
        at[-1].mends = MIN(at[-1].mends, at->mends);
    return limits;
}

/* How many of the causes also kill the point. */
static double count_with(const Causes *causes, const OjbPoint *point)
{
    const unsigned from = MIN(causes->from, point->at[causes->breaks]);
    const unsigned to = MAX(causes->to, point->at[causes->mends]);
    double count = 0;

    for (unsigned i = 0, first = 0; i < causes->limits->len && first <= from; i++) {
        const Limit *limit = &g_array_index(causes->limits, Limit, i);
        const unsigned next = MIN(limit->breaks, from) + 1;

        if (limit->mends > to)
            count += (double)(next - first) * (limit->mends - to);
        first = next;
    }
    return count;
}

static bool take_in(Causes *causes, const OjbPoint *dead)
{
    const double count = count_with(causes, dead);

    if (count == 0)
        return false;
    causes->from = MIN(causes->from, dead->at[causes->breaks]);
    causes->to = MAX(causes->to, dead->at[causes->mends]);
    causes->count = count;
    causes->explained++;
    return true;
}

/* The first of the dead points has to be explained, and the others may be. */
static void add_causes(const OjbPoint *end, const GArray *working, const GPtrArray *dead,
                       Causes causes, GArray *all)
{
    causes.limits = limits_of(working, end, causes.breaks, causes.mends);
    causes.from = UINT_MAX;
    if (!take_in(&causes, &((const OjbMark *)dead->pdata[0])->point)) {
        causes_clear(&causes);
        return;
    }
    for (unsigned i = 1; i < dead->len; i++)
        take_in(&causes, &((const OjbMark *)dead->pdata[i])->point);
    causes.weight = causes.count / end->at[causes.breaks] / end->at[causes.mends] *
                    pow(PER_POINT, MIN(causes.explained, 100));
    g_array_append_val(all, causes);
}

static Trouble explain(const OjbLayout *layout, const GArray *working, const GPtrArray *dead)
{
    const OjbMark *first = dead->pdata[0];
    const unsigned chains = layout->problem.n_chains;
    const Trouble trouble = {g_array_new(FALSE, FALSE, sizeof(Causes)),
                             layout->any_build && first->state == OJB_BUILD_BROKEN};
    double sum = 0;

    g_array_set_clear_func(trouble.causes, causes_clear);
    for (unsigned i = 0; i < chains * chains; i++) {
        const Causes causes = {i / chains, i % chains};
        const bool built = layout->needs_build[causes.breaks] && layout->needs_build[causes.mends];

        if (layout->end.at[causes.breaks] > 0 && layout->end.at[causes.mends] > 0 &&
            (built || !trouble.of_builds))
            add_causes(&layout->end, working, dead, causes, trouble.causes);
    }
    for (unsigned i = 0; i < trouble.causes->len; i++)
        sum += g_array_index(trouble.causes, Causes, i).weight;
    for (unsigned i = 0; i < trouble.causes->len; i++)
        g_array_index(trouble.causes, Causes, i).weight /= sum;
    return trouble;
}

bool ojb_mark_has_worked(const OjbLayout *layout, const OjbMark *mark)
{
    return !ojb_mark_is_dead(mark) &&
           (ojb_mark_is_tested(mark) ||
            (layout->any_build && layout->all_build && mark->state == OJB_BUILD_READY));
}

/* The two ends are taken to work until they do not. */
static GArray *working_points(const OjbSearch *search)
{
    const OjbPoint good_end = {0};
    const OjbMark ends[] = {ojb_search_look_up(search, &good_end),
                            ojb_search_look_up(search, &search->layout->end)};
    GArray *working = g_array_new(FALSE, FALSE, sizeof(OjbPoint));

    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (!ojb_mark_is_dead(&ends[i]))
            g_array_append_val(working, ends[i].point);
    }
    for (unsigned i = 0; i < search->marks->len; i++) {
        if (ojb_mark_has_worked(search->layout, ojb_mark_at(search, i)))
            g_array_append_val(working, ojb_mark_at(search, i)->point);
    }
    return working;
}

GArray *ojb_breakage_find(const OjbSearch *search)
{
    g_autoptr(GArray) working = working_points(search);
    g_autoptr(GPtrArray) unexplained = g_ptr_array_new();
    GArray *troubles = g_array_new(FALSE, FALSE, sizeof(Trouble));

    g_array_set_clear_func(troubles, trouble_clear);
    for (unsigned i = 0; i < search->marks->len; i++) {
        if (ojb_mark_is_dead(ojb_mark_at(search, i)))
            g_ptr_array_add(unexplained, ojb_mark_at(search, i));
    }
    while (unexplained->len > 0) {
        const Trouble trouble = explain(search->layout, working, unexplained);

        g_array_append_val(troubles, trouble);
        for (unsigned i = unexplained->len; i-- > 0;) {
            if (i == 0 || ojb_breakage_spares(troubles, unexplained->pdata[i]) < 0.5)
                g_ptr_array_remove_index(unexplained, i);
        }
    }
    return troubles;
}

double ojb_breakage_spares(const GArray *troubles, const OjbMark *mark)
{
    double chance = 1;

    for (unsigned t = 0; t < troubles->len; t++) {
        const Trouble *trouble = &g_array_index(troubles, Trouble, t);
        double kills = 0;

        if (trouble->of_builds && mark->state == OJB_BUILD_READY)
            continue;
        for (unsigned i = 0; i < trouble->causes->len; i++) {
            const Causes *causes = &g_array_index(trouble->causes, Causes, i);
            const double share =
                causes->weight > 1e-4 ? count_with(causes, &mark->point) / causes->count : 0;

            kills += share > 0 ? causes->weight * pow(share, FALLOFF) : 0;
        }
        chance *= MAX(1 - kills, 0);
    }
    return chance;
}
