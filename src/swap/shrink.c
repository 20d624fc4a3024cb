/*
 * The search adds files in a fixed order. If two files work only together, no mix that has just the
 * first one starts, so all the files between them end up in one group. Such a group is reordered so
 * that more mixes start, and is searched again.
 */

#include "shrink.h"

#define BASE_PRIOR 0.03
/* Reordering tries a group in about this many pieces before it splits those that do not work. */
#define PIECES 8

typedef struct {
    OjbMixer *mixer;
    const GArray *order; /* of unsigned: the files in question. All others stay good */
} Lineup;

static unsigned item_at(const GArray *items, unsigned index)
{
    return g_array_index(items, unsigned, index);
}

/* `members` is NULL for all of the order. */
static bool *mix_of(const Lineup *lineup, const bool *members)
{
    bool *taken = ojb_mixer_end(lineup->mixer, false);

    for (unsigned i = 0; i < lineup->order->len; i++)
        taken[item_at(lineup->order, i)] = !members || members[i];
    return taken;
}

static bool describe(void *data, const bool *members, OjbRunSpec *subject, GError **error)
{
    const Lineup *lineup = data;
    g_autofree bool *taken = mix_of(lineup, members);

    return ojb_mixer_describe(lineup->mixer, taken, subject, error);
}

static bool review(void *data, const bool *members, const OjbRun *run G_GNUC_UNUSED,
                   OjbRunVerdict *verdict, GError **error)
{
    const Lineup *lineup = data;
    g_autofree bool *taken = mix_of(lineup, members);

    return ojb_mixer_judge(lineup->mixer, taken, verdict, error);
}

/* The set's items are files, not places in the order. */
static bool search(Lineup *lineup, OjbProblem problem, OjbSet *set, GError **error)
{
    const GArray *order = lineup->order;
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (guchar *)order->data,
                                                        order->len * sizeof(unsigned));
    g_autofree char *name = g_strdup_printf("swap:%.8s", hash);
    g_autofree double *weights = g_new(double, order->len);
    const OjbSetQuestion question = {name,
                                     order->len,
                                     weights,
                                     describe,
                                     review,
                                     lineup,
                                     .skips_early = !lineup->mixer->erratic};

    for (unsigned i = 0; i < order->len; i++)
        weights[i] = ojb_difference_file(lineup->mixer->difference, item_at(order, i))->weight;
    if (!ojb_runner_find_set(lineup->mixer->runner, &question, &problem, set, error))
        return false;
    for (unsigned i = 0; i < set->items->len; i++)
        g_array_index(set->items, unsigned, i) = item_at(order, item_at(set->items, i));
    return true;
}

/*
 * The chances of error add up over the files, so the search repeats at a higher confidence. It
 * reuses the stored runs.
 */
static bool search_surely(Lineup *lineup, OjbProblem problem, OjbSet *set, GError **error)
{
    if (!search(lineup, problem, set, error))
        return false;
    if (set->status != OJB_STATUS_FOUND || set->confidence >= problem.confidence)
        return true;
    problem.confidence = 1 - (1 - problem.confidence) / (set->items->len + 1);
    ojb_set_clear(set);
    return search(lineup, problem, set, error);
}

typedef struct {
    OjbMixer *mixer;
    GArray *order;   /* of unsigned: the files that work together */
    GArray *waiting; /* those that did not work with the ones before them */
    unsigned piece;
} Sorting;

static bool sort_in(Sorting *sorting, const unsigned *files, unsigned count, GError **error)
{
    const unsigned before = sorting->order->len;
    bool works = false;

    if (count <= sorting->piece) {
        g_array_append_vals(sorting->order, files, count);

        g_autofree bool *taken = mix_of(&(Lineup){sorting->mixer, sorting->order}, NULL);
        if (!ojb_mixer_works(sorting->mixer, taken, &works, error))
            return false;
    }
    if (works)
        return true;
    g_array_set_size(sorting->order, before);
    if (count == 1) {
        g_array_append_vals(sorting->waiting, files, 1);
        return true;
    }
    return sort_in(sorting, files, count / 2, error) &&
           sort_in(sorting, files + count / 2, count - count / 2, error);
}

/* Files that need others go last, and where possible after the files that they need. */
static GArray *reorder(OjbMixer *mixer, GArray *group, GError **error)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autoptr(GArray) waiting = g_array_copy(group);

    for (unsigned before = UINT_MAX; waiting->len > 1 && waiting->len < before;) {
        g_autoptr(GArray) files = waiting;

        before = files->len;
        waiting = g_array_new(FALSE, FALSE, sizeof(unsigned));
        if (!sort_in(&(Sorting){mixer, order, waiting, MAX(files->len / PIECES, 1)},
                     (const unsigned *)(void *)files->data, files->len, error))
            return NULL;
    }
    g_array_append_vals(order, waiting->data, waiting->len);
    return g_steal_pointer(&order);
}

static bool split_group(OjbMixer *mixer, OjbProblem problem, OjbSet *set, GError **error)
{
    g_autoptr(GArray) order = reorder(mixer, set->items, error);
    g_auto(OjbSet) smaller = {0};

    if (!order || !search_surely(&(Lineup){mixer, order}, problem, &smaller, error))
        return false;
    if (smaller.status == OJB_STATUS_OUT_OF_BUDGET)
        set->status = smaller.status;
    if (smaller.status != OJB_STATUS_FOUND && smaller.status != OJB_STATUS_AMBIGUOUS)
        return true;
    ojb_set_clear(set);
    *set = (OjbSet){smaller.status, g_steal_pointer(&smaller.items), smaller.confidence};
    return true;
}

bool ojb_swap_shrink(OjbMixer *mixer, OjbTally known_bad, OjbSet *set, GError **error)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(unsigned));
    OjbProblem problem = ojb_evidence_problem(ojb_runner_session(mixer->runner)->recipe);

    for (unsigned i = 0; i < mixer->difference->files->len; i++)
        g_array_append_val(all, i);
    problem.base_prior = BASE_PRIOR;
    problem.known_bad = known_bad;
    problem.reproduced = true;
    if (!search_surely(&(Lineup){mixer, all}, problem, set, error))
        return false;

    /*
     * The group must be seen to fail again, so that a mistake of the previous search cannot carry
     * over.
     */
    problem.reproduced = false;
    for (unsigned before = UINT_MAX;
         set->status == OJB_STATUS_AMBIGUOUS && set->items->len > 1 && set->items->len < before;) {
        before = set->items->len;
        if (!split_group(mixer, problem, set, error))
            return false;
    }
    return true;
}
