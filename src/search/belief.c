/*
 * The posterior over the culprit and the two rates. Suspects that no tested point separates have
 * the same likelihood, so the work grows with the points tested and not with the suspects.
 */

#include "internal.h"

/* Keeps a product of two likelihoods within the range of a double. */
#define LOG_FLOOR (-300.0)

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

        for (unsigned i = 0; i < search->marks->len; i++) {
            const OjbMark *mark = ojb_mark_at(search, i);
            const unsigned at = mark->point.at[chain];

            if (at >= first && at < last && ojb_mark_is_tested(mark))
                last = at;
        }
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

typedef struct {
    OjbTally bad;
    OjbTally good;
    unsigned denials;       /* verdicts that must be mistaken */
    unsigned lonely_passes; /* of bad points that may lack a partner */
    unsigned lonely_denials;
} Evidence;

/* As it looks if the cell holds the culprit. */
static Evidence evidence_for(const OjbSearch *search, const OjbCell *cell)
{
    const OjbLayout *layout = search->layout;
    Evidence evidence = {layout->problem.known_bad, layout->problem.known_good};

    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);
        const bool is_bad = ojb_cell_is_in(cell, &mark->point);
        const unsigned denials = MAX(is_bad ? -mark->verdict : mark->verdict, 0);
        OjbTally *tally = is_bad ? &evidence.bad : &evidence.good;

        if (layout->problem.n_chains > 1 && ojb_partner_may_lack(layout, cell, &mark->point)) {
            evidence.lonely_passes += mark->tally.passes;
            evidence.lonely_denials += denials;
            continue;
        }
        tally->passes += mark->tally.passes;
        tally->failures += mark->tally.failures;
        evidence.denials += denials;
    }
    return evidence;
}

/* Corrects the log likelihoods, and gives the probability of a partner for each rate. */
static void allow_for_partner(const OjbSearch *search, const Evidence *evidence, double *logs,
                              double *partner)
{
    const double prior = ojb_partner_prior(search);
    const double denied = evidence->lonely_denials * log(ojb_layout_mistake(search->layout));

    for (unsigned i = 0; i < OJB_NEVER; i++) {
        const double alone = evidence->lonely_passes * search->layout->grid.log_pass[i] + denied;
        const double chance = prior + (1 - prior) * exp(MAX(alone, LOG_FLOOR));

        logs[i] += log(chance);
        partner[i] = prior / chance;
    }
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

/* Fills in the cell but for its mass, and returns the log of its likelihood. */
static double weigh(const OjbSearch *search, OjbCell *cell)
{
    const OjbLayout *layout = search->layout;
    double bad[OJB_RATES];
    double good[OJB_RATES];
    double partner[OJB_NEVER];

    ojb_partner_locate(search, cell);
    const Evidence evidence = evidence_for(search, cell);
    const bool lonely = evidence.lonely_passes > 0 || evidence.lonely_denials > 0;
    fill_logs(&layout->grid, evidence.bad, bad);
    fill_logs(&layout->grid, evidence.good, good);
    ojb_hosts_discount(search, cell, bad);
    if (lonely)
        allow_for_partner(search, &evidence, bad, partner);

    const double scale = exponentiate(bad, OJB_NEVER) + exponentiate(good, OJB_RATES);
    const double sum = combine(&layout->grid, bad, good, cell);
    for (unsigned i = 0; lonely && i < OJB_NEVER; i++)
        cell->partner += cell->bad[i] * partner[i];
    /* One verdict outweighs all the suspects that it rules out, as in a plain bisection. */
    return scale + log(sum) +
           (evidence.denials ? evidence.denials * log(ojb_layout_mistake(layout)) : 0);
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
    g_array_set_size(belief->cells, 0);
    add_cell(search, 0, 0, 0);
    for (unsigned c = 0; c < search->layout->problem.n_chains; c++)
        cut_chain(search, c);
    for (unsigned s = 0; s < belief->cells->len; s++)
        ojb_cell_at(belief, s)->mass = weigh(search, ojb_cell_at(belief, s));
    normalize(belief);
    sum_up(search->layout, belief);
    ojb_hosts_judge(search);
    search->fresh.belief = true;
    return belief;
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
