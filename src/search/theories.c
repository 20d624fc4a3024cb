#include "theories.h"

#include <math.h>

/* The odds of each kind of theory, against that of a suspect which acts alone. */
#define PARTNER_ODDS 0.12
#define SEVERAL_ODDS 0.035
#define RETURN_ODDS 0.12
#define SECOND_ODDS 0.06
#define UNKNOWN_ODDS 0.01
/* A hint raises the odds of its theories by this factor. */
#define HINT 10.0
/* The chance that a build holds the several commits, if it lacks some that came before. */
#define MAY_HOLD 0.5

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
    const double further = -expm1(-theory->unknown * ojb_point_depth(&build->point));

    if (theory->other.position > 0 && ojb_variant_holds(build, theory->other) &&
        (theory->mending.position == 0 || !ojb_variant_holds(build, theory->mending)))
        return 1;
    if (!ojb_variant_holds(build, theory->suspect) || !ojb_variant_holds(build, theory->partner))
        return further;
    return theory->needs_several && !holds_all(build, &theory->parent) ? MAY_HOLD : 1;
}

bool ojb_theory_acts_alone(const OjbTheory *theory)
{
    return !theory->needs_several && theory->partner.position == 0 && theory->mending.position == 0;
}

bool ojb_theory_has_more_causes(const OjbTheory *theory)
{
    return theory->unknown > 0 || (theory->other.position > 0 && theory->mending.position == 0);
}

static OjbBlock *block_at(const GArray *blocks, unsigned i)
{
    return &g_array_index(blocks, OjbBlock, i);
}

static bool is_separated(const GArray *builds, OjbSuspect one, OjbSuspect other)
{
    for (unsigned i = 0; i < builds->len; i++) {
        const OjbVariant *build = &g_array_index(builds, OjbSeen, i).variant;

        if (ojb_variant_holds(build, one) != ojb_variant_holds(build, other))
            return true;
    }
    return false;
}

GArray *ojb_theories_blocks(const GArray *suspects, const GArray *builds)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(OjbBlock));
    unsigned last[OJB_MAX_CHAINS] = {0};
    OjbPoint reached = {0};

    for (unsigned i = 0; i < suspects->len; i++) {
        const OjbSuspect suspect = g_array_index(suspects, OjbSuspect, i);

        if (suspect.position == 1 ||
            is_separated(builds, suspect, block_at(blocks, last[suspect.chain])->first)) {
            last[suspect.chain] = blocks->len;
            g_array_append_vals(blocks, &(OjbBlock){suspect, reached}, 1);
        }
        block_at(blocks, last[suspect.chain])->size++;
        reached.at[suspect.chain]++;
    }
    return blocks;
}

unsigned ojb_theories_block_of(const GArray *blocks, OjbSuspect suspect)
{
    unsigned i = blocks->len - 1;

    while (block_at(blocks, i)->first.chain != suspect.chain ||
           block_at(blocks, i)->first.position > suspect.position)
        i--;
    return i;
}

typedef struct {
    const GArray *blocks;
    const GArray *builds;
    unsigned own;  /* the suspect's block */
    double before; /* the suspects in the blocks before that one */
    double after;  /* and in those after it */
    OjbTheory alone;
    GArray *list;
} Listing;

static void add(const Listing *listing, OjbTheory theory, double odds)
{
    theory.probability = odds;
    g_array_append_val(listing->list, theory);
}

/* Whether a build has failed without the suspect, and holds the other commit or lacks it. */
static bool has_stray(const Listing *listing, OjbSuspect other, bool held)
{
    for (unsigned i = 0; i < listing->builds->len; i++) {
        const OjbSeen *seen = &g_array_index(listing->builds, OjbSeen, i);

        if (ojb_seen_fails(seen) && !ojb_variant_holds(&seen->variant, listing->alone.suspect) &&
            ojb_variant_holds(&seen->variant, other) == held)
            return true;
    }
    return false;
}

static void add_mendings(const Listing *listing, OjbTheory theory, unsigned first, double odds)
{
    for (unsigned i = first; i < listing->own; i++) {
        const OjbBlock *block = block_at(listing->blocks, i);

        theory.mending = block->first;
        if (has_stray(listing, theory.mending, true))
            continue;
        /* A return often undoes the mending, and does nothing where that is missing. */
        for (unsigned several = 0; several < 2; several++) {
            theory.needs_several = several;
            add(listing, theory, odds * block->size / (listing->before - 1));
        }
    }
}

/* Only a cause that explains all the failures without the suspect is worth weighing. */
static void add_other_causes(const Listing *listing, OjbHints hints)
{
    const double returns = RETURN_ODDS * (hints.mending ? HINT : 1);
    const double further = hints.further_cause ? HINT : 1;
    OjbTheory theory = listing->alone;

    for (unsigned i = 0; i < listing->blocks->len; i++) {
        const OjbBlock *block = block_at(listing->blocks, i);

        theory.other = block->first;
        if (has_stray(listing, theory.other, false))
            continue;
        if (i < listing->own)
            add_mendings(listing, theory, i + 1, returns * block->size / listing->before);
        else
            add(listing, theory, SECOND_ODDS * further * block->size / listing->after);
    }
    theory = listing->alone;
    theory.unknown = 2 / (listing->before + listing->after + 1);
    add(listing, theory, UNKNOWN_ODDS * further);
}

GArray *ojb_theories_list(const GArray *blocks, const GArray *builds, OjbSuspect suspect,
                          OjbHints hints)
{
    const unsigned own = ojb_theories_block_of(blocks, suspect);
    Listing listing = {blocks, builds, own, .alone = {suspect, block_at(blocks, own)->parent},
                       .list = g_array_new(FALSE, FALSE, sizeof(OjbTheory))};
    OjbTheory theory = listing.alone;

    for (unsigned i = 0; i < blocks->len; i++) {
        listing.before += i < own ? block_at(blocks, i)->size : 0;
        listing.after += i > own ? block_at(blocks, i)->size : 0;
    }
    add(&listing, theory, 1);
    for (unsigned i = 0; i < own; i++) {
        theory.partner = block_at(blocks, i)->first;
        add(&listing, theory, PARTNER_ODDS * block_at(blocks, i)->size / listing.before);
    }
    theory = listing.alone;
    theory.needs_several = true;
    add(&listing, theory, SEVERAL_ODDS);
    if (has_stray(&listing, (OjbSuspect){0}, true))
        add_other_causes(&listing, hints);
    return listing.list;
}
