/* The problem and the evidence. All else is derived from them. */

#include "internal.h"

/*
 * The confidence must hold for each failure rate, not just on average over their prior. That takes
 * a margin: the search uses only this share of the allowed error.
 */
#define MARGIN 0.8

double ojb_layout_prior(const OjbLayout *layout, unsigned chain, unsigned position)
{
    if (position == 0)
        return layout->problem.base_prior;
    return layout->reached[chain][position] - layout->reached[chain][position - 1];
}

double ojb_layout_mistake(const OjbLayout *layout)
{
    return layout->doubt / (4.0 * (layout->length + 10));
}

unsigned ojb_layout_heaviest(const OjbLayout *layout, unsigned chain, unsigned first, unsigned last)
{
    unsigned best = first;

    for (unsigned at = first; at <= last && first > 0;) {
        const bool whole = layout->heaviest[chain] && at % OJB_BLOCK == 0 && last - at >= OJB_BLOCK;
        const unsigned next = whole ? layout->heaviest[chain][at / OJB_BLOCK] : at;

        if (ojb_layout_prior(layout, chain, next) > ojb_layout_prior(layout, chain, best))
            best = next;
        at += whole ? OJB_BLOCK : 1;
    }
    return best;
}

static double weight_of(const OjbChain *chain, unsigned index)
{
    return chain->weights ? chain->weights[index] : 1;
}

static void lay_out_chain(OjbLayout *layout, unsigned c, const OjbChain *chain, double scale)
{
    double *reached = g_new0(double, chain->length + 1);
    unsigned *heaviest = g_new0(unsigned, chain->length / OJB_BLOCK + 1);

    for (unsigned i = 0; i < chain->length; i++)
        reached[i + 1] = reached[i] + MAX(weight_of(chain, i) * scale, 1e-14);
    layout->reached[c] = reached;
    for (unsigned block = 1; (block + 1) * OJB_BLOCK <= chain->length; block++)
        heaviest[block] =
            ojb_layout_heaviest(layout, c, block * OJB_BLOCK, (block + 1) * OJB_BLOCK - 1);
    layout->heaviest[c] = heaviest;
}

static void lay_out_timeline(OjbLayout *layout, const unsigned *order)
{
    const unsigned width = layout->problem.n_chains;
    unsigned chain = 0;

    layout->timeline = g_new0(unsigned, (size_t)(layout->length + 1) * width);
    for (unsigned step = 0; step < layout->length; step++) {
        unsigned *row = layout->timeline + (size_t)(step + 1) * width;

        memcpy(row, row - width, width * sizeof *row);
        while (!order && row[chain] == layout->end.at[chain])
            chain++;
        row[order ? order[step] : chain]++;
    }
}

static OjbLayout *layout_new(const OjbProblem *problem)
{
    OjbLayout *layout = g_rc_box_new0(OjbLayout);
    double weight = 0;

    g_assert(problem->n_chains <= OJB_MAX_CHAINS);
    layout->problem = *problem;
    layout->problem.chains = NULL;
    layout->problem.timeline = NULL;
    layout->problem.n_chains = MAX(problem->n_chains, 1);
    layout->doubt = MAX((1 - problem->confidence) * MARGIN, 1e-10);
    layout->all_build = true;
    for (unsigned c = 0; c < problem->n_chains; c++) {
        const OjbChain *chain = &problem->chains[c];

        layout->end.at[c] = chain->length;
        layout->length += chain->length;
        layout->needs_build[c] = chain->needs_build;
        layout->any_build |= chain->needs_build;
        layout->all_build &= chain->needs_build || chain->length == 0;
        for (unsigned i = 0; i < chain->length; i++)
            weight += weight_of(chain, i);
    }
    if (layout->length == 0)
        layout->problem.base_prior = 1;
    for (unsigned c = 0; c < problem->n_chains; c++)
        lay_out_chain(layout, c, &problem->chains[c],
                      weight > 0 ? (1 - problem->base_prior) / weight : 0);
    lay_out_timeline(layout, problem->timeline);
    ojb_grid_init(&layout->grid, problem);
    return layout;
}

static void layout_clear(void *data)
{
    OjbLayout *layout = data;

    for (unsigned c = 0; c < OJB_MAX_CHAINS; c++) {
        g_free(layout->reached[c]);
        g_free(layout->heaviest[c]);
        g_free(layout->skipped[c]);
    }
    g_free(layout->timeline);
}

OjbPoint ojb_layout_point(const OjbLayout *layout, unsigned step)
{
    const unsigned width = layout->problem.n_chains;
    OjbPoint point = {0};

    for (unsigned c = 0; c < width; c++)
        point.at[c] = layout->timeline[(size_t)step * width + c];
    return point;
}

bool ojb_layout_same(const OjbLayout *layout, const OjbPoint *a, const OjbPoint *b)
{
    for (unsigned c = 0; c < layout->problem.n_chains; c++) {
        if (a->at[c] != b->at[c])
            return false;
    }
    return true;
}

bool ojb_layout_precedes(const OjbLayout *layout, const OjbPoint *a, const OjbPoint *b)
{
    for (unsigned c = 0; c < layout->problem.n_chains; c++) {
        if (a->at[c] > b->at[c])
            return false;
    }
    return true;
}

unsigned ojb_layout_step(const OjbLayout *layout, const OjbPoint *point)
{
    unsigned step = 0;

    for (unsigned c = 0; c < layout->problem.n_chains; c++)
        step += point->at[c];
    return step;
}

unsigned ojb_layout_step_to(const OjbLayout *layout, unsigned chain, unsigned position)
{
    unsigned low = 0;

    for (unsigned high = layout->length; low < high;) {
        const unsigned middle = low + (high - low) / 2;

        if (layout->timeline[(size_t)middle * layout->problem.n_chains + chain] >= position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool ojb_layout_is_on_timeline(const OjbLayout *layout, const OjbPoint *point)
{
    const size_t width = layout->problem.n_chains;
    const unsigned *row = layout->timeline + ojb_layout_step(layout, point) * width;

    return memcmp(row, point->at, width * sizeof *row) == 0;
}

static bool share_build(const OjbLayout *layout, const OjbPoint *a, const OjbPoint *b)
{
    for (unsigned c = 0; c < layout->problem.n_chains; c++) {
        if (layout->needs_build[c] && a->at[c] != b->at[c])
            return false;
    }
    return true;
}

static OjbSearch *search_new(OjbLayout *layout)
{
    OjbSearch *search = g_new0(OjbSearch, 1);

    search->layout = layout;
    search->costs = (OjbCosts){.build = 1800, .run = 60, .runners = 1, .builders = 1};
    search->marks = g_array_new(FALSE, FALSE, sizeof(OjbMark));
    search->tried = g_array_new(FALSE, FALSE, sizeof(OjbTried));
    search->hosts = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_host_free);
    search->reproduce_runs = layout->problem.reproduce_runs;
    search->belief.tested = g_array_new(FALSE, FALSE, sizeof(OjbMark));
    search->belief.cells = g_array_new(FALSE, FALSE, sizeof(OjbCell));
    search->options = g_array_new(FALSE, FALSE, sizeof(OjbExperiment));
    search->outlook.cells = ojb_outlook_cells_new();
    return search;
}

OjbSearch *ojb_search_new(const OjbProblem *problem)
{
    return search_new(layout_new(problem));
}

OjbSearch *ojb_search_copy(const OjbSearch *search)
{
    OjbSearch *copy = search_new(g_rc_box_acquire(search->layout));

    copy->costs = search->costs;
    copy->costs.build_share = NULL;
    copy->heard = search->heard;
    copy->silence = search->silence;
    g_array_append_vals(copy->tried, search->tried->data, search->tried->len);
    g_array_append_vals(copy->marks, search->marks->data, search->marks->len);
    for (unsigned i = 0; i < copy->marks->len; i++) {
        OjbMark *mark = ojb_mark_at(copy, i);

        mark->pending = 0;
        mark->state = mark->state == OJB_BUILD_STARTED ? OJB_BUILD_READY : mark->state;
    }
    for (unsigned i = 0; i < search->hosts->len; i++)
        g_ptr_array_add(copy->hosts, ojb_host_copy(search->hosts->pdata[i]));
    return copy;
}

void ojb_search_free(OjbSearch *search)
{
    if (!search)
        return;
    g_rc_box_release_full(search->layout, layout_clear);
    g_array_unref(search->marks);
    g_array_unref(search->tried);
    g_ptr_array_unref(search->hosts);
    g_array_unref(search->belief.tested);
    g_array_unref(search->belief.cells);
    g_array_unref(search->options);
    g_array_unref(search->outlook.cells);
    g_free(search);
}

void ojb_search_set_costs(OjbSearch *search, const OjbCosts *costs)
{
    search->costs =
        (OjbCosts){MAX(costs->build, 0),    MAX(costs->run, 1e-6), MAX(costs->runners, 1),
                   MAX(costs->builders, 1), costs->build_share,    costs->data};
    search->fresh.status &= !search->layout->problem.nominates;
}

static bool is_at_skipped_position(const OjbLayout *layout, const OjbPoint *point)
{
    for (unsigned c = 0; c < layout->problem.n_chains; c++) {
        if (layout->skipped[c] && point->at[c] <= layout->end.at[c] &&
            layout->skipped[c][point->at[c]])
            return true;
    }
    return false;
}

OjbMark ojb_search_look_up(const OjbSearch *search, const OjbPoint *point)
{
    const OjbLayout *layout = search->layout;
    OjbBuildState state = layout->any_build ? OJB_BUILD_UNTRIED : OJB_BUILD_READY;

    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);

        if (!share_build(layout, &mark->point, point))
            continue;
        if (ojb_layout_same(layout, &mark->point, point))
            return *mark;
        state = layout->any_build ? mark->state : state;
    }
    return (OjbMark){
        .point = *point, .state = state, .skipped = is_at_skipped_position(layout, point)};
}

bool ojb_search_is_testable(const OjbSearch *search, const OjbMark *mark)
{
    return !ojb_mark_is_dead(mark) &&
           (!search->layout->problem.prebuilt_only || mark->state != OJB_BUILD_UNTRIED);
}

unsigned ojb_search_failures(const OjbSearch *search)
{
    unsigned failures = 0;

    for (unsigned i = 0; i < search->marks->len; i++)
        failures += ojb_mark_at(search, i)->tally.failures;
    return failures;
}

bool ojb_search_has_dead(const OjbSearch *search)
{
    for (unsigned c = 0; c < search->layout->problem.n_chains; c++) {
        if (search->layout->skipped[c])
            return true;
    }
    for (unsigned i = 0; i < search->marks->len; i++) {
        if (ojb_mark_is_dead(ojb_mark_at(search, i)))
            return true;
    }
    return false;
}

bool ojb_search_has_obstacles(const OjbSearch *search)
{
    return search->layout->problem.prebuilt_only || ojb_search_has_dead(search);
}

/* Adds the mark if it is new. */
static unsigned index_of(OjbSearch *search, const OjbPoint *point)
{
    for (unsigned i = search->marks->len; i-- > 0;) {
        if (ojb_layout_same(search->layout, &ojb_mark_at(search, i)->point, point))
            return i;
    }
    OjbMark mark = ojb_search_look_up(search, point);
    for (unsigned c = 0; c < OJB_MAX_CHAINS; c++)
        g_return_val_if_fail(point->at[c] <= search->layout->end.at[c],
                             index_of(search, &search->layout->end));
    g_array_append_val(search->marks, mark);
    return search->marks->len - 1;
}

static OjbMark *edit(OjbSearch *search, const OjbPoint *point)
{
    memset(&search->fresh, 0, sizeof search->fresh);
    return ojb_mark_at(search, index_of(search, point));
}

void ojb_search_set_build(OjbSearch *search, const OjbPoint *point, OjbBuildState state)
{
    OjbMark *mark = edit(search, point);

    /* Without builds, each point stands alone, even if its subject has to be fetched or made. */
    if (!search->layout->any_build) {
        mark->state = state == OJB_BUILD_UNTRIED ? OJB_BUILD_READY : state;
        return;
    }
    for (unsigned i = 0; i < search->marks->len; i++) {
        if (share_build(search->layout, &ojb_mark_at(search, i)->point, point))
            ojb_mark_at(search, i)->state = state;
    }
}

void ojb_search_skip(OjbSearch *search, const OjbPoint *point)
{
    edit(search, point)->skipped = true;
}

void ojb_search_unskip(OjbSearch *search, const OjbPoint *point)
{
    edit(search, point)->skipped = is_at_skipped_position(search->layout, point);
}

void ojb_search_skip_position(OjbSearch *search, unsigned chain, unsigned position)
{
    OjbLayout *layout = search->layout;

    if (!layout->skipped[chain])
        layout->skipped[chain] = g_new0(bool, layout->end.at[chain] + 1);
    layout->skipped[chain][position] = true;
    for (unsigned i = 0; i < search->marks->len; i++)
        ojb_mark_at(search, i)->skipped |= ojb_mark_at(search, i)->point.at[chain] == position;
    memset(&search->fresh, 0, sizeof search->fresh);
}

void ojb_search_add(OjbSearch *search, const OjbPoint *point, const char *host, OjbTally tally)
{
    OjbMark *mark = edit(search, point);

    mark->tally.passes += tally.passes;
    mark->tally.failures += tally.failures;
    ojb_silence_add(search, mark, host, tally);
    ojb_hosts_add(search, host, (unsigned)(mark - ojb_mark_at(search, 0)), tally);
}

void ojb_search_add_verdict(OjbSearch *search, const OjbPoint *point, bool bad)
{
    edit(search, point)->verdict += bad ? 1 : -1;
}

void ojb_search_add_pending(OjbSearch *search, const OjbPoint *point, int runs)
{
    OjbMark *mark = ojb_mark_at(search, index_of(search, point));

    mark->pending = MAX(mark->pending + runs, 0);
}
