#include "blame.h"

#include "spread.h"

#include <math.h>

/* The chance that a build's runs say nothing, for a clean build and for one of the search. */
#define CLEAN_SPOILAGE 0.0005
#define SPOILAGE 0.01
/* A verdict counts as the runs in which a bad build fails so often. */
#define VERDICT_FAILURES 5
/* The prior that the fault is older than the range, once some run has been odd. */
#define OLDER_IF_ODD 0.3
#define LARGEST_LOG 300.0

static bool tells_of_line(const OjbLine *line, const OjbSeen *seen)
{
    unsigned forced = 0;

    for (unsigned i = 0; i < seen->variant.n_removed; i++)
        forced += seen->variant.forced[i];
    for (unsigned i = 0; i < line->n_removed; i++) {
        if (ojb_variant_holds(&seen->variant, line->removed[i]))
            return false;
        forced -= forced > 0 && line->forced[i];
    }
    /* Where a suspect was taken off by force, a pass may be due to the edits that went with it. */
    return forced == 0 || ojb_seen_fails(seen);
}

static GArray *builds_of_line(const OjbInquiry *inquiry)
{
    GArray *builds = ojb_ledger_builds(inquiry->ledger);

    for (unsigned i = builds->len; i-- > 0;) {
        if (!tells_of_line(&inquiry->line, &g_array_index(builds, OjbSeen, i)))
            g_array_remove_index(builds, i);
    }
    return builds;
}

OjbTally ojb_blame_failing_runs(const OjbInquiry *inquiry)
{
    g_autoptr(GArray) builds = builds_of_line(inquiry);
    OjbTally sum = {0};

    for (unsigned i = 0; i < builds->len; i++) {
        const OjbSeen *seen = &g_array_index(builds, OjbSeen, i);

        if (ojb_seen_fails(seen))
            ojb_tally_add(&sum, (OjbTally){seen->tally.passes, MAX(seen->tally.failures, 1)});
    }
    return sum;
}

static OjbSpreadModel *spread_of(const OjbInquiry *inquiry, const GArray *builds)
{
    const OjbTally bad = inquiry->carried_bad;
    const unsigned gap = bad.passes / MAX(bad.failures, 1);
    OjbSpreadModel *spread = ojb_spread_new();

    for (unsigned i = 0; i < builds->len; i++) {
        const OjbSeen *seen = &g_array_index(builds, OjbSeen, i);
        OjbDrawn drawn = OJB_DRAWN_FREELY;
        OjbTally tally = seen->tally;

        if (seen->verdict != 0) {
            tally.passes += VERDICT_FAILURES * (gap + (seen->verdict < 0));
            tally.failures += VERDICT_FAILURES * (seen->verdict > 0);
        }
        if (ojb_variant_equal(&seen->variant, &(OjbVariant){inquiry->end}))
            drawn = OJB_DRAWN_FAILING;
        if (ojb_variant_equal(&seen->variant, &(OjbVariant){0}))
            drawn = OJB_DRAWN_PASSING;
        ojb_spread_add(spread, tally, drawn, seen->clean ? CLEAN_SPOILAGE : SPOILAGE);
    }
    return spread;
}

/* Many theories predict the same, so each prediction is weighed only once. */
typedef struct {
    OjbSpreadModel *spread;
    GHashTable *weighed; /* from the bytes of a prediction to its likelihood */
    double older;        /* the log likelihood if all builds have the fault */
} Scale;

/* As a multiple of the likelihood that the fault is older than the range. */
static double likelihood_of(const Scale *scale, const OjbBlame *blame, const OjbTheory *theory)
{
    double *faults = g_new(double, blame->builds->len);

    for (unsigned i = 0; i < blame->builds->len; i++)
        faults[i] = ojb_theory_predict(theory, &g_array_index(blame->builds, OjbSeen, i).variant);
    g_autoptr(GBytes) key = g_bytes_new_take(faults, blame->builds->len * sizeof *faults);
    double *likelihood = g_hash_table_lookup(scale->weighed, key);

    if (!likelihood) {
        likelihood = g_new(double, 1);
        *likelihood =
            exp(fmin(ojb_spread_log_likelihood(scale->spread, faults) - scale->older, LARGEST_LOG));
        g_hash_table_insert(scale->weighed, g_bytes_ref(key), likelihood);
    }
    return *likelihood;
}

/* Turns the theories' priors into probabilities, and returns the likelihood of their suspect. */
static double weigh_theories(const Scale *scale, const OjbBlame *blame, GArray *theories)
{
    double sum = G_MINDOUBLE;

    for (unsigned i = 0; i < theories->len; i++) {
        OjbTheory *theory = &g_array_index(theories, OjbTheory, i);

        theory->probability *= likelihood_of(scale, blame, theory);
        sum += theory->probability;
    }
    for (unsigned i = 0; i < theories->len; i++)
        g_array_index(theories, OjbTheory, i).probability /= sum;
    return sum;
}

static double weight_of(const OjbInquiry *inquiry, OjbSuspect suspect)
{
    const double *weights = inquiry->problem->chains[suspect.chain].weights;

    if (ojb_line_takes_off(&inquiry->line, suspect))
        return 0;
    return weights ? weights[suspect.position - 1] : 1;
}

static OjbSuspect *suspect_at(const OjbBlame *blame, unsigned step)
{
    return &g_array_index(blame->suspects, OjbSuspect, step);
}

static GArray *suspects_of(const OjbInquiry *inquiry)
{
    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(OjbSuspect));
    OjbPoint point = {0};

    for (unsigned step = 0; step < ojb_point_depth(&inquiry->end); step++) {
        const unsigned chain = ojb_inquiry_next_chain(inquiry, &point, step);
        const OjbSuspect suspect = {chain, ++point.at[chain]};

        g_array_append_val(suspects, suspect);
    }
    return suspects;
}

static void weigh_suspects(const OjbInquiry *inquiry, const Scale *scale, OjbBlame *blame)
{
    const unsigned length = blame->suspects->len;
    g_autofree double *likelihoods = g_new(double, blame->blocks->len);
    double weights = 0;
    double sum = 0;

    for (unsigned i = 0; i < blame->blocks->len; i++) {
        g_autoptr(GArray) theories =
            ojb_blame_theories(blame, g_array_index(blame->blocks, OjbBlock, i).first);

        likelihoods[i] = weigh_theories(scale, blame, theories);
    }
    for (unsigned step = 0; step < length; step++) {
        OjbSuspect *suspect = suspect_at(blame, step);
        const double weight = weight_of(inquiry, *suspect);

        suspect->probability = weight * likelihoods[ojb_theories_block_of(blame->blocks, *suspect)];
        weights += weight;
        sum += suspect->probability;
    }
    /* The other causes were picked from the whole range too, to suit the same builds. */
    const double picks = pow(length, MIN(inquiry->line.n_removed, 2) / 2.0);
    const double prior = blame->story.odd ? OLDER_IF_ODD : inquiry->problem->base_prior;
    const double older = weights * picks * prior / (1 - prior);

    blame->older = older / (older + sum);
    for (unsigned step = 0; step < length; step++)
        suspect_at(blame, step)->probability /= older + sum;
}

static OjbSuspect median_of(const OjbBlame *blame)
{
    double left = 0;
    unsigned step = 0;

    for (unsigned i = 0; i < blame->suspects->len; i++)
        left += suspect_at(blame, i)->probability / 2;
    while (step + 1 < blame->suspects->len && left > suspect_at(blame, step)->probability)
        left -= suspect_at(blame, step++)->probability;
    return *suspect_at(blame, step);
}

GArray *ojb_blame_theories(const OjbBlame *blame, OjbSuspect suspect)
{
    return ojb_theories_list(blame->blocks, blame->builds, suspect, blame->story.hints);
}

OjbBlame ojb_blame_weigh(const OjbInquiry *inquiry, const OjbStory *story)
{
    OjbBlame blame = {*story, builds_of_line(inquiry), suspects_of(inquiry)};
    g_autoptr(OjbSpreadModel) spread = spread_of(inquiry, blame.builds);
    g_autoptr(GHashTable) weighed =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    g_autofree double *all = g_new(double, blame.builds->len);

    for (unsigned i = 0; i < blame.builds->len; i++)
        all[i] = 1;
    const Scale scale = {spread, weighed, ojb_spread_log_likelihood(spread, all)};

    blame.blocks = ojb_theories_blocks(blame.suspects, blame.builds);
    weigh_suspects(inquiry, &scale, &blame);
    blame.target = median_of(&blame);
    blame.theories = ojb_blame_theories(&blame, blame.target);
    weigh_theories(&scale, &blame, blame.theories);
    return blame;
}

void ojb_blame_clear(OjbBlame *blame)
{
    g_array_unref(blame->builds);
    g_array_unref(blame->suspects);
    g_array_unref(blame->blocks);
    g_array_unref(blame->theories);
}

double ojb_blame_predict(const OjbBlame *blame, const OjbVariant *build)
{
    double chance = 0;

    for (unsigned i = 0; i < blame->theories->len; i++) {
        const OjbTheory *theory = &g_array_index(blame->theories, OjbTheory, i);

        chance += theory->probability * ojb_theory_predict(theory, build);
    }
    return chance;
}

double ojb_blame_chance(const OjbBlame *blame, bool (*test)(const OjbTheory *))
{
    double chance = 0;

    for (unsigned i = 0; i < blame->theories->len; i++) {
        const OjbTheory *theory = &g_array_index(blame->theories, OjbTheory, i);

        chance += test(theory) ? theory->probability : 0;
    }
    return chance;
}

double ojb_blame_share(const OjbBlame *blame, const OjbVariant *build)
{
    double all = G_MINDOUBLE;
    double held = 0;

    for (unsigned step = 0; step < blame->suspects->len; step++) {
        const OjbSuspect suspect = *suspect_at(blame, step);

        all += suspect.probability;
        held += ojb_variant_holds(build, suspect) ? suspect.probability : 0;
    }
    return held / all;
}
