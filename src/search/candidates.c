/* Which points are worth weighing, and how likely each is to build. */

#include "internal.h"

#define ANCHORS 6
#define STAND_INS 8
/*
 * Commits that were never current together are less likely to build together than those of the same
 * day.
 */
#define OFF_TIMELINE 0.7
/* A point that has not been tried always keeps this chance of working. */
#define LONG_SHOT 0.01

/* Rare failures are best sought below the median, where a failure rules out more. */
static const double quantiles[] = {0.04, 0.12, 0.2, 0.28, 0.36, 0.43, 0.5, 0.6, 0.72, 0.86, 0.96};

typedef struct {
    OjbSearch *search;
    const GArray *troubles; /* NULL unless some point is dead */
    bool no_more_builds;    /* within the group */
    bool no_more_tries;
} Gathering;

/* The timeline, or with `anchor` the points that differ from it in one chain. */
typedef struct {
    const OjbPoint *anchor;
    unsigned chain;
    unsigned length;
} Path;

static OjbPoint point_on(const OjbLayout *layout, const Path *path, unsigned step)
{
    if (!path->anchor)
        return ojb_layout_point(layout, step);
    OjbPoint point = *path->anchor;
    point.at[path->chain] = step;
    return point;
}

static unsigned distance(const OjbLayout *layout, const OjbPoint *a, const OjbPoint *b)
{
    unsigned sum = 0;

    for (unsigned c = 0; c < layout->problem.n_chains; c++)
        sum += MAX(a->at[c], b->at[c]) - MIN(a->at[c], b->at[c]);
    return sum;
}

static double chance_of(const Gathering *gathering, const OjbMark *mark)
{
    const OjbLayout *layout = gathering->search->layout;

    if (ojb_mark_has_worked(layout, mark))
        return 1;
    const double chance = ojb_layout_is_on_timeline(layout, &mark->point) ? 1 : OFF_TIMELINE;

    return gathering->troubles
               ? chance * MAX(ojb_breakage_spares(gathering->troubles, mark), LONG_SHOT)
               : chance;
}

static bool is_open(const OjbSearch *search, const OjbMark *mark)
{
    return ojb_search_is_testable(search, mark) &&
           (search->layout->problem.fixed_runs == 0 || ojb_fixed_lacking(search, mark) > 0);
}

static bool is_given_up(const Gathering *gathering, const OjbMark *mark)
{
    const bool hopeless =
        mark->state == OJB_BUILD_UNTRIED ? gathering->no_more_builds : gathering->no_more_tries;

    return hopeless && mark->state != OJB_BUILD_STARTED &&
           !ojb_mark_has_worked(gathering->search->layout, mark) &&
           ojb_group_is_split(gathering->search, &mark->point);
}

static void append(const Gathering *gathering, const OjbMark *mark)
{
    OjbSearch *search = gathering->search;

    if (is_given_up(gathering, mark))
        return;
    const OjbExperiment option = {mark->point, mark->state, chance_of(gathering, mark),
                                  ojb_belief_mass(search, &mark->point), ojb_mark_is_tested(mark)};
    g_array_append_val(search->options, option);
}

/* False if the point cannot be tested. */
static bool offer(const Gathering *gathering, const OjbPoint *point)
{
    const OjbSearch *search = gathering->search;

    for (unsigned i = search->options->len; i-- > 0;) {
        if (ojb_layout_same(search->layout, point,
                            &g_array_index(search->options, OjbExperiment, i).point))
            return true;
    }
    const OjbMark mark = ojb_search_look_up(search, point);
    if (!is_open(search, &mark))
        return false;
    append(gathering, &mark);
    return true;
}

/* Offers the step, or else the nearest on each side that can be tested. */
static void offer_near(const Gathering *gathering, const Path *path, unsigned step)
{
    const OjbLayout *layout = gathering->search->layout;
    OjbPoint point = point_on(layout, path, step);

    if (offer(gathering, &point))
        return;
    for (unsigned at = step; at-- > 0;) {
        point = point_on(layout, path, at);
        if (offer(gathering, &point))
            break;
    }
    for (unsigned at = step + 1; at <= path->length; at++) {
        point = point_on(layout, path, at);
        if (offer(gathering, &point))
            break;
    }
}

static double mass_on(OjbSearch *search, const Path *path, unsigned step)
{
    const OjbPoint point = point_on(search->layout, path, step);

    return ojb_belief_mass(search, &point);
}

/* The first step from `low` on that is bad with at least that probability, or else the last. */
static unsigned step_at(OjbSearch *search, const Path *path, unsigned low, double mass)
{
    for (unsigned high = path->length; low < high;) {
        const unsigned middle = low + (high - low) / 2;

        if (mass_on(search, path, middle) >= mass)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void offer_path(const Gathering *gathering, const Path *path)
{
    OjbSearch *search = gathering->search;
    const double least = path->anchor ? mass_on(search, path, 0) : 0;
    const double span = (path->anchor ? mass_on(search, path, path->length) : 1) - least;
    unsigned step = 0;
    double reached = -1;

    for (size_t i = 0; i < G_N_ELEMENTS(quantiles) && span > 0; i++) {
        const double wanted = least + span * quantiles[i];

        /* A chain that holds little of the belief is only halved. */
        if (reached >= wanted || (span < 0.1 && quantiles[i] != 0.5))
            continue;
        step = step_at(search, path, step, wanted);
        reached = mass_on(search, path, step);
        offer_near(gathering, path, step);
        /* A very likely suspect has to be tested from both sides. */
        if (step > 0 && reached - mass_on(search, path, step - 1) > 0.03 * span)
            offer_near(gathering, path, step - 1);
    }
}

static void offer_variants(const Gathering *gathering, const OjbPoint *anchor)
{
    const OjbLayout *layout = gathering->search->layout;

    for (unsigned c = 0; c < layout->problem.n_chains; c++) {
        const Path path = {anchor, c, layout->end.at[c]};

        if (layout->needs_build[c] ? gathering->troubles && !layout->problem.prebuilt_only
                                   : gathering->troubles || layout->any_build)
            offer_path(gathering, &path);
    }
}

/* Varies the points that worked and lie closest to the median, and the two ends. */
static void offer_off_timeline(const Gathering *gathering, const Path *timeline)
{
    OjbSearch *search = gathering->search;
    const OjbLayout *layout = search->layout;
    const OjbPoint median = ojb_layout_point(layout, step_at(search, timeline, 0, 0.5));
    g_autofree bool *used = g_new0(bool, search->marks->len + 1);

    for (unsigned round = 0; round < ANCHORS; round++) {
        unsigned best = UINT_MAX;
        unsigned shortest = UINT_MAX;

        for (unsigned i = 0; i < search->marks->len; i++) {
            const OjbMark *mark = ojb_mark_at(search, i);
            const unsigned away = distance(layout, &median, &mark->point);

            if (!used[i] && away < shortest && !ojb_mark_is_dead(mark) &&
                (mark->state == OJB_BUILD_READY || ojb_mark_is_tested(mark))) {
                best = i;
                shortest = away;
            }
        }
        if (best == UINT_MAX)
            break;
        used[best] = true;
        offer_variants(gathering, &ojb_mark_at(search, best)->point);
    }
    if (gathering->troubles && !layout->problem.prebuilt_only) {
        offer_variants(gathering, &(OjbPoint){0});
        offer_variants(gathering, &layout->end);
    }
}

const GArray *ojb_options(OjbSearch *search)
{
    const OjbLayout *layout = search->layout;
    const Path timeline = {.length = layout->length};
    Gathering gathering = {search};

    if (search->fresh.options)
        return search->options;
    g_array_set_size(search->options, 0);
    g_autoptr(GArray) troubles = ojb_search_has_dead(search) ? ojb_breakage_find(search) : NULL;
    gathering.troubles = troubles;
    if (troubles) {
        const OjbGroup group = ojb_group_find(search);

        gathering.no_more_builds = ojb_group_is_hopeless(search, group, false);
        gathering.no_more_tries = ojb_group_is_hopeless(search, group, true);
    }
    for (unsigned i = 0; i < search->marks->len; i++) {
        if (is_open(search, ojb_mark_at(search, i)))
            append(&gathering, ojb_mark_at(search, i));
    }
    if (!layout->problem.prebuilt_only || !layout->any_build) {
        offer_path(&gathering, &timeline);
        offer(&gathering, &layout->end);
        offer(&gathering, &(OjbPoint){0});
    }
    if (layout->problem.n_chains > 1 && (gathering.troubles || !layout->all_build))
        offer_off_timeline(&gathering, &timeline);
    search->fresh.options = true;
    return search->options;
}

bool ojb_options_bad_end(OjbSearch *search, OjbMark *mark)
{
    const OjbLayout *layout = search->layout;
    const unsigned tries = layout->problem.prebuilt_only ? 1 : MIN(STAND_INS, layout->length + 1);
    unsigned shortest = UINT_MAX;

    for (unsigned back = 0; back < tries; back++) {
        const OjbPoint point = ojb_layout_point(layout, layout->length - back);

        *mark = ojb_search_look_up(search, &point);
        if (ojb_search_is_testable(search, mark))
            return true;
    }
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *other = ojb_mark_at(search, i);
        const unsigned away = distance(layout, &layout->end, &other->point);

        if (ojb_search_is_testable(search, other) && away < shortest) {
            *mark = *other;
            shortest = away;
        }
    }
    return shortest < UINT_MAX;
}
