#include "variants.h"

#include "ojbisect/base/text.h"
#include "ojbisect/exec/executor.h"

const OjbStep *ojb_suspect_step(const OjbTimeline *timeline, OjbSuspect suspect)
{
    return &timeline->chains[suspect.chain].steps[suspect.position - 1];
}

OjbChange ojb_suspect_change(const OjbTimeline *timeline, OjbSuspect suspect, bool take_off)
{
    const OjbCommitChain *chain = &timeline->chains[suspect.chain];
    const char *before = ojb_chain_tested(chain, suspect.position - 1);
    const char *after = ojb_chain_tested(chain, suspect.position);

    return take_off ? (OjbChange){after, before} : (OjbChange){before, after};
}

static bool can_fetch_made_commits(const OjbRecipe *recipe, const OjbCommitChain *chain)
{
    return ojb_executor_for(chain->needs_build ? &recipe->build_executor : &recipe->test_executor)
        ->takes_files;
}

bool ojb_variants_can_be_built(const OjbHunter *hunter)
{
    for (unsigned i = 0; i < hunter->timeline->n_chains; i++) {
        if (!can_fetch_made_commits(hunter->recipe, &hunter->timeline->chains[i]))
            return false;
    }
    return !hunter->names_only;
}

/* Leaves *commit NULL if the chain's part of the variant cannot be made. */
static bool make_commit(const OjbHunter *hunter, const OjbVariant *variant, unsigned index,
                        char **commit, GError **error)
{
    const OjbCommitChain *chain = &hunter->timeline->chains[index];
    const char *onto = ojb_chain_tested(chain, variant->point.at[index]);
    OjbChange changes[OJB_MAX_CAUSES + 1];
    g_auto(OjbApplied) applied = {0};
    unsigned count = 0;

    for (unsigned i = 0; i < variant->n_removed; i++) {
        if (variant->removed[i].chain != index)
            continue;
        changes[count] = ojb_suspect_change(hunter->timeline, variant->removed[i], true);
        changes[count++].forced = variant->forced[i];
    }
    if (variant->applied.position > 0 && variant->applied.chain == index)
        changes[count++] = ojb_suspect_change(hunter->timeline, variant->applied, false);
    if (count == 0)
        *commit = g_strdup(onto);
    if (count == 0 || hunter->names_only || !can_fetch_made_commits(hunter->recipe, chain))
        return true;
    if (!ojb_history_apply(ojb_runner_history(hunter->runner), chain->component, onto, changes,
                           count, &applied, error))
        return false;
    *commit = g_steal_pointer(&applied.commit);
    return true;
}

bool ojb_variant_candidate(const OjbHunter *hunter, const OjbVariant *variant,
                           OjbCandidate **candidate, GError **error)
{
    const OjbTimeline *timeline = hunter->timeline;
    g_autoptr(OjbCandidate) made = ojb_timeline_candidate(timeline, &variant->point);

    *candidate = NULL;
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        g_autofree char *commit = NULL;

        if (ojb_chain_is_skipped(&timeline->chains[i], variant->point.at[i]))
            return true;
        if (!make_commit(hunter, variant, i, &commit, error))
            return false;
        if (!commit)
            return true;
        ojb_candidate_set(made, timeline->chains[i].component, commit);
    }
    *candidate = g_steal_pointer(&made);
    return true;
}

bool ojb_variant_describe_clean(const OjbHunter *hunter, const OjbVariant *variant,
                                OjbRunSpec *spec, GError **error)
{
    spec->clean = true;
    spec->placement.quiet = true;
    if (!ojb_variant_is_plain(variant))
        spec->label = ojb_variant_phrase(hunter->timeline, variant, NULL);
    return ojb_variant_candidate(hunter, variant, &spec->candidate, error);
}

bool ojb_line_skip_unmakeable(const OjbHunter *hunter, const OjbLine *line, OjbSearch *search,
                              GError **error)
{
    for (unsigned c = 0; c < hunter->timeline->n_chains; c++) {
        const OjbCommitChain *chain = &hunter->timeline->chains[c];

        for (OjbPoint point = {0}; line->origin.at[c] + point.at[c] <= chain->length;
             point.at[c]++) {
            const OjbVariant variant = ojb_line_variant(line, &point);
            g_autofree char *commit = NULL;

            if (!make_commit(hunter, &variant, c, &commit, error))
                return false;
            if (!commit || ojb_chain_is_skipped(chain, variant.point.at[c]))
                ojb_search_skip_position(search, c, point.at[c]);
        }
    }
    return true;
}

char *ojb_suspect_phrase(const OjbTimeline *timeline, OjbSuspect suspect)
{
    return g_strdup_printf("%s %.10s", timeline->chains[suspect.chain].component,
                           ojb_suspect_step(timeline, suspect)->commit);
}

static void say_suspect(GString *text, const OjbTimeline *timeline, OjbSuspect suspect,
                        const OjbSuspect *subject)
{
    g_autofree char *name = ojb_suspect_phrase(timeline, suspect);

    g_string_append(text, subject && ojb_suspect_equal(suspect, *subject) ? "this commit" : name);
}

static void say_point(GString *text, const OjbTimeline *timeline, const OjbPoint *point)
{
    const OjbPoint end = ojb_timeline_end(timeline);

    if (ojb_point_depth(point) == 0) {
        g_string_append(text, timeline->find_fix ? "the passing end" : "the good end");
        return;
    }
    if (ojb_point_equal(point, &end)) {
        g_string_append(text, timeline->find_fix ? "the failing end" : "the bad end");
        return;
    }
    for (unsigned i = 0; i < timeline->n_chains; i++)
        g_string_append_printf(text, "%s%s %.10s", i ? " with " : "", timeline->chains[i].component,
                               ojb_chain_head(&timeline->chains[i], point->at[i]));
}

/* The same build as a change to one of the ends, if it is a single step away from it. */
static OjbVariant seen_from_an_end(const OjbTimeline *timeline, OjbVariant variant,
                                   OjbSuspect subject)
{
    const OjbVariant end = {ojb_timeline_end(timeline)};
    const OjbVariant applied = ojb_variant_with((OjbVariant){0}, subject);
    const OjbVariant removed = ojb_variant_without(end, subject);

    if (ojb_variant_equal(&variant, &applied))
        return (OjbVariant){.applied = subject};
    if (ojb_variant_equal(&variant, &removed))
        return (OjbVariant){end.point, .removed = {subject}, .n_removed = 1};
    return variant;
}

char *ojb_variant_phrase(const OjbTimeline *timeline, const OjbVariant *variant,
                         const OjbSuspect *subject)
{
    const OjbVariant seen = subject ? seen_from_an_end(timeline, *variant, *subject) : *variant;
    GString *text = g_string_new(NULL);

    say_point(text, timeline, &seen.point);
    if (seen.applied.position > 0) {
        g_string_append(text, " with only ");
        say_suspect(text, timeline, seen.applied, subject);
        g_string_append(text, ojb_suspect_step(timeline, seen.applied)->removes ? " reverted"
                                                                                : " applied");
    }
    for (unsigned i = 0; i < seen.n_removed; i++) {
        const bool removes = ojb_suspect_step(timeline, seen.removed[i])->removes;

        if (i == 0 || removes != ojb_suspect_step(timeline, seen.removed[i - 1])->removes)
            g_string_append(text, removes ? " plus " : " without ");
        else
            g_string_append(text, " and ");
        say_suspect(text, timeline, seen.removed[i], subject);
    }
    return g_string_free(text, FALSE);
}

char *ojb_tally_phrase(OjbTally tally)
{
    const unsigned runs = ojb_tally_runs(tally);

    if (tally.failures > 0)
        return g_strdup_printf("failed %u of %u run%s", tally.failures, runs,
                               ojb_text_plural(runs));
    if (runs <= 2)
        return g_strdup(runs == 1 ? "passed its one run" : "passed both runs");
    return g_strdup_printf("passed all %u runs", runs);
}
