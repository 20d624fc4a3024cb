#include "theories.h"

#define PARTNER_PRIOR 0.1
#define SEVERAL_PRIOR 0.03
#define RETURN_PRIOR 0.1
/* The same, once the inquiry has seen a mending. */
#define RETURN_PRIOR_IF_SEEN 0.5
/* The chance that a build holds the several commits, if it lacks some that came before. */
#define UNKNOWN 0.5

/* Neighbouring suspects that no build separates. */
typedef struct {
    OjbSuspect first;
    unsigned size;
} Cell;

static bool holds_all(const OjbVariant *build, const OjbPoint *point)
{
    for (unsigned c = 0; c < OJB_MAX_CHAINS; c++) {
        if (build->point.at[c] < point->at[c])
            return false;
    }
    for (unsigned i = 0; i < build->n_removed; i++) {
        if (build->removed[i].position <= point->at[build->removed[i].chain])
            return false;
    }
    return true;
}

double ojb_theory_predict(const OjbTheory *theory, const OjbVariant *build)
{
    if (theory->earlier.position > 0 && ojb_variant_holds(build, theory->earlier) &&
        !ojb_variant_holds(build, theory->mending))
        return 1;
    if (!ojb_variant_holds(build, theory->suspect) || !ojb_variant_holds(build, theory->partner))
        return 0;
    return theory->needs_several && !holds_all(build, &theory->parent) ? UNKNOWN : 1;
}

OjbTheories ojb_theories_start(const GArray *builds, bool saw_mending)
{
    return (OjbTheories){builds, saw_mending, .cells = g_array_new(FALSE, FALSE, sizeof(Cell))};
}

void ojb_theories_clear(OjbTheories *theories)
{
    g_array_unref(theories->cells);
}

static Cell *cell_at(const OjbTheories *theories, unsigned i)
{
    return &g_array_index(theories->cells, Cell, i);
}

bool ojb_theories_differ(const OjbTheories *theories, unsigned chain)
{
    const OjbSuspect last = {chain, theories->reached.at[chain]};
    const OjbSuspect next = {chain, last.position + 1};

    for (unsigned i = 0; i < theories->builds->len; i++) {
        const OjbVariant *build = &g_array_index(theories->builds, OjbSeen, i).variant;

        if (ojb_variant_holds(build, last) != ojb_variant_holds(build, next))
            return true;
    }
    return last.position == 0;
}

void ojb_theories_advance(OjbTheories *theories, unsigned chain)
{
    unsigned end = theories->cells->len;

    if (ojb_theories_differ(theories, chain)) {
        const Cell cell = {{chain, theories->reached.at[chain] + 1}};

        g_array_append_val(theories->cells, cell);
        end++;
    }
    while (cell_at(theories, end - 1)->first.chain != chain)
        end--;
    cell_at(theories, end - 1)->size++;
    theories->reached.at[chain]++;
}

/* How many builds have failed without the suspect, and whether each of them holds the other. */
static unsigned count_strays(const GArray *builds, OjbSuspect suspect, OjbSuspect other, bool held)
{
    unsigned count = 0;

    for (unsigned i = 0; i < builds->len; i++) {
        const OjbSeen *seen = &g_array_index(builds, OjbSeen, i);

        count += ojb_seen_fails(seen) && !ojb_variant_holds(&seen->variant, suspect) &&
                 ojb_variant_holds(&seen->variant, other) == held;
    }
    return count;
}

/* Only an older cause that explains all the failures without the suspect is worth weighing. */
static void add_returns(const OjbTheories *theories, OjbTheory theory, double prior, GArray *list)
{
    const GArray *builds = theories->builds;
    const double before = ojb_point_depth(&theories->reached);

    if (count_strays(builds, theory.suspect, (OjbSuspect){0}, true) == 0)
        return;
    for (unsigned i = 0; i < theories->cells->len; i++) {
        theory.earlier = cell_at(theories, i)->first;
        if (count_strays(builds, theory.suspect, theory.earlier, false) > 0)
            continue;
        for (unsigned k = i + 1; k < theories->cells->len; k++) {
            theory.mending = cell_at(theories, k)->first;
            if (count_strays(builds, theory.suspect, theory.mending, true) > 0)
                continue;
            /* A pair's share of the prior is split, since a return often undoes the mending. */
            theory.probability = prior * cell_at(theories, i)->size * cell_at(theories, k)->size /
                                 (before * (before - 1));
            for (unsigned several = 0; several < 2; several++) {
                theory.needs_several = several;
                g_array_append_val(list, theory);
            }
        }
    }
}

GArray *ojb_theories_list(const OjbTheories *theories, unsigned chain)
{
    const double returns = theories->saw_mending ? RETURN_PRIOR_IF_SEEN : RETURN_PRIOR;
    const OjbTheory plain = {{chain, theories->reached.at[chain] + 1}, theories->reached};
    GArray *list = g_array_new(FALSE, FALSE, sizeof(OjbTheory));
    OjbTheory theory = plain;

    theory.probability = 1 - PARTNER_PRIOR - SEVERAL_PRIOR;
    g_array_append_val(list, theory);
    theory.needs_several = true;
    theory.probability = SEVERAL_PRIOR;
    g_array_append_val(list, theory);
    for (unsigned i = 0; i < theories->cells->len; i++) {
        theory = plain;
        theory.partner = cell_at(theories, i)->first;
        theory.probability =
            PARTNER_PRIOR * cell_at(theories, i)->size / ojb_point_depth(&theories->reached);
        g_array_append_val(list, theory);
    }
    add_returns(theories, plain, returns / (1 - returns), list);
    return list;
}
