/*
 * The posterior over the culprit and the two rates. Suspects that no tested point separates have
 * the same likelihood, so the work grows with the points tested and not with the suspects.
 */

#include "internal.h"

/* Keeps a product of two likelihoods within the range of a double. */
#define LOG_FLOOR (-300.0)
/* The chance that "good" is a mistake if the point, or an earlier one, was seen to fail. */
#define CONTESTED 0.2
/* If the good end passed only once, a very rare failure is this much more likely to be older. */
#define OLDER_IF_RARE 5.0

static double older_at(double rate)
{
    return 1 + (OLDER_IF_RARE - 1) * (1 - rate);
}

static void add_cell(OjbSearch *search, unsigned chain, unsigned first, unsigned last)
{
    const OjbLayout *layout = search->layout;
    GArray *cells = search->belief.cells;

    g_array_set_size(cells, cells->len + 1);
    OjbCell *cell = ojb_cell_at(&search->belief, cells->len - 1);
    cell->chain = chain;
    cell->first = first;
    cell->last = last;
    cell->prior = first == 0 ? layout->problem.base_prior
                             : layout->reached[chain][last] - layout->reached[chain][first - 1];
}

static void cut_chain(OjbSearch *search, unsigned chain)
{
    const unsigned length = search->layout->end.at[chain];

    for (unsigned first = 1; first <= length;) {
        unsigned last = length;

        for (unsigned i = 0; i < search->belief.tested->len; i++) {
            const OjbMark *mark = ojb_tested_at(search, i);
            const unsigned at = mark->point.at[chain];

            if (at >= first && at < last)
                last = at;
        }
        last = ojb_tried_cut(search, chain, first, last);
        add_cell(search, chain, first, last);
        first = last + 1;
    }
}

static void fill_logs(const OjbGrid *grid, OjbTally tally, double *restrict logs)
{
    const double failures = tally.failures;
    const double passes = tally.passes;

    for (unsigned i = 0; i < OJB_RATES; i++)
        logs[i] = failures * grid->log_fail[i] + passes * grid->log_pass[i];
}

/* Turns logarithms into ratios to the largest of them, which it returns. */
static double exponentiate(double *values, unsigned count)
{
    double top = values[0];

    for (unsigned i = 1; i < count; i++)
        top = MAX(top, values[i]);
    for (unsigned i = 0; i < count; i++)
        values[i] = values[i] - top > LOG_FLOOR ? exp(values[i] - top) : exp(LOG_FLOOR);
    return top;
}

/* One verdict outweighs all the suspects that it rules out, unless runs speak against it. */
static double mistake_of(const OjbSearch *search, const OjbMark *judged)
{
    for (unsigned i = 0; judged->verdict < 0 && i < search->belief.tested->len; i++) {
        const OjbMark *mark = ojb_tested_at(search, i);

        if (mark->tally.failures > 0 &&
            ojb_layout_precedes(search->layout, &mark->point, &judged->point))
            return CONTESTED;
    }
    return ojb_layout_mistake(search->layout);
}

typedef struct {
    OjbTally bad;
    OjbTally good;
    double denials; /* the log of the chance of the verdicts that must be mistaken */
    bool lonely;    /* some tested point may lack a partner */
} Evidence;

/* As it looks if the cell holds the culprit, which needs a partner or does not. */
static Evidence evidence_for(const OjbSearch *search, const OjbCell *cell, bool needs_partner)
{
    const OjbLayout *layout = search->layout;
    Evidence evidence = {layout->problem.known_bad, layout->problem.known_good};

    for (unsigned i = 0; i < search->belief.tested->len; i++) {
        const OjbMark *mark = ojb_tested_at(search, i);
        const bool lonely =
            layout->problem.n_chains > 1 && ojb_partner_may_lack(layout, cell, &mark->point);
        const bool is_bad = ojb_cell_is_in(cell, &mark->point) && !(lonely && needs_partner);
        OjbTally *tally = is_bad ? &evidence.bad : &evidence.good;

        tally->passes += mark->tally.passes;
        tally->failures += mark->tally.failures;
        if (is_bad ? mark->verdict < 0 : mark->verdict > 0)
            evidence.denials += abs(mark->verdict) * log(mistake_of(search, mark));
        evidence.lonely |= lonely;
    }
    return evidence;
}

/* Sets the cell's rates from the likelihoods of each, and returns their mean over the prior. */
static double combine(const OjbGrid *grid, const double *bad, const double *good, OjbCell *cell)
{
    double sum = 0;

    memset(cell->good, 0, sizeof cell->good);
    for (unsigned i = 0; i < OJB_NEVER; i++) {
        double row = 0;

        for (unsigned k = 0; k < OJB_NOISES; k++) {
            const double joint = grid->prior[i][k] * bad[i] * good[grid->noise[i][k]];

            cell->good[grid->noise[i][k]] += joint;
            row += joint;
        }
        cell->bad[i] = row;
        sum += row;
    }
    cell->bad[OJB_NEVER] = 0;
    for (unsigned i = 0; i < OJB_RATES; i++) {
        cell->bad[i] *= 1 / sum;
        cell->good[i] *= 1 / sum;
    }
    return sum;
}

/* Sets the cell's rates, and returns the log of the evidence's likelihood. */
static double weigh(const OjbSearch *search, const Evidence *evidence, OjbCell *cell)
{
    const OjbLayout *layout = search->layout;
    double bad[OJB_RATES];
    double good[OJB_RATES];

    fill_logs(&layout->grid, evidence->bad, bad);
    fill_logs(&layout->grid, evidence->good, good);
    ojb_hosts_discount(search, cell, bad);
    const double denials = evidence->denials + ojb_tried_weigh(search, cell, bad, good);
    for (unsigned i = 0; cell->first == 0 && layout->problem.one_good_run && i < OJB_NEVER; i++)
        bad[i] += log(older_at(layout->grid.rate[i]));

    const double scale = exponentiate(bad, OJB_NEVER) + exponentiate(good, OJB_RATES);
    return scale + log(combine(&layout->grid, bad, good, cell)) + denials;
}

/* Fills in the cell, with the log of its likelihood for its mass. */
static void fill_cell(const OjbSearch *search, OjbCell *cell)
{
    ojb_partner_locate(search, cell);
    const Evidence evidence = evidence_for(search, cell, false);

    cell->mass = weigh(search, &evidence, cell);
    if (!evidence.lonely)
        return;

    OjbCell paired = *cell;
    const Evidence excused = evidence_for(search, cell, true);
    const double odds =
        weigh(search, &excused, &paired) + log(ojb_partner_odds(search)) - cell->mass;

    cell->partner = 1 / (1 + exp(MIN(-odds, -LOG_FLOOR)));
    cell->mass += MAX(odds, 0) + log1p(exp(-fabs(odds)));
    for (unsigned i = 0; i < OJB_RATES; i++) {
        cell->bad[i] += cell->partner * (paired.bad[i] - cell->bad[i]);
        cell->good[i] += cell->partner * (paired.good[i] - cell->good[i]);
    }
}

static void normalize(OjbBelief *belief)
{
    double top = -INFINITY;
    double sum = 0;

    for (unsigned s = 0; s < belief->cells->len; s++) {
        if (ojb_cell_at(belief, s)->prior > 0)
            top = MAX(top, ojb_cell_at(belief, s)->mass);
    }
    for (unsigned s = 0; s < belief->cells->len; s++) {
        OjbCell *cell = ojb_cell_at(belief, s);

        cell->mass = cell->prior > 0 ? cell->prior * exp(MAX(cell->mass - top, LOG_FLOOR)) : 0;
        sum += cell->mass;
    }
    for (unsigned s = 0; s < belief->cells->len; s++)
        ojb_cell_at(belief, s)->mass /= sum;
}

static void sum_up(const OjbLayout *layout, OjbBelief *belief)
{
    belief->heaviest = 0;
    belief->leader = (OjbSuspect){0};
    belief->rate = 0;
    for (unsigned s = 0; s < belief->cells->len; s++) {
        const OjbCell *cell = ojb_cell_at(belief, s);

        for (unsigned i = 0; i < OJB_NEVER; i++)
            belief->rate += cell->mass * cell->bad[i] * layout->grid.rate[i];
        if (cell->mass > ojb_cell_at(belief, belief->heaviest)->mass)
            belief->heaviest = s;
        if (cell->mass <= belief->leader.probability)
            continue;
        const unsigned at = ojb_layout_heaviest(layout, cell->chain, cell->first, cell->last);
        const double mass = cell->mass * (ojb_layout_prior(layout, cell->chain, at) / cell->prior);
        if (mass > belief->leader.probability) {
            belief->leader = (OjbSuspect){cell->chain, at, mass};
            belief->leader_cell = s;
        }
    }
}

const OjbBelief *ojb_belief(OjbSearch *search)
{
    OjbBelief *belief = &search->belief;

    if (search->fresh.belief)
        return belief;
    g_array_set_size(belief->tested, 0);
    for (unsigned i = 0; i < search->marks->len; i++) {
        if (ojb_mark_is_tested(ojb_mark_at(search, i)))
            g_array_append_vals(belief->tested, ojb_mark_at(search, i), 1);
    }
    g_array_set_size(belief->cells, 0);
    add_cell(search, 0, 0, 0);
    for (unsigned c = 0; c < search->layout->problem.n_chains; c++)
        cut_chain(search, c);
    for (unsigned s = 0; s < belief->cells->len; s++)
        fill_cell(search, ojb_cell_at(belief, s));
    normalize(belief);
    sum_up(search->layout, belief);
    ojb_hosts_judge(search);
    search->fresh.belief = true;
    return belief;
}

double ojb_belief_base_odds(OjbSearch *search)
{
    const OjbLayout *layout = search->layout;
    const OjbCell *base = ojb_cell_at(ojb_belief(search), 0);
    const double odds = base->prior / (1 - base->prior);
    double without = 0;

    if (!layout->problem.one_good_run)
        return odds;
    for (unsigned i = 0; i < OJB_NEVER; i++)
        without += base->bad[i] / older_at(layout->grid.rate[i]);
    return odds / without;
}

double ojb_belief_mass(OjbSearch *search, const OjbPoint *point)
{
    const OjbBelief *belief = ojb_belief(search);
    double mass = 0;

    for (unsigned s = 0; s < belief->cells->len; s++) {
        const OjbCell *cell = ojb_cell_at(belief, s);

        mass += cell->mass * ojb_cell_share(search->layout, cell, point);
    }
    return mass;
}
