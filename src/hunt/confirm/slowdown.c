/* Puts the steps of a slowdown into the result. */

#include "slowdown.h"

#include "conclusion.h"
#include "steps.h"
#include "variants.h"

static char *side_phrase(const OjbHunter *hunter, const OjbGap *gap, OjbSide side,
                         const OjbSuspect *subject)
{
    const OjbSpread *scores = &gap->scores[side];
    g_autofree char *build = ojb_variant_phrase(hunter->timeline, &gap->pair.sides[side], subject);

    return g_strdup_printf("%s scored %g (the middle half of %u runs: %g to %g)", build,
                           scores->median, scores->count, scores->low, scores->high);
}

static char *gap_phrase(const OjbHunter *hunter, const OjbGap *gap, const OjbSuspect *subject)
{
    g_autofree char *with = side_phrase(hunter, gap, OJB_SIDE_WITH, subject);
    g_autofree char *without = side_phrase(hunter, gap, OJB_SIDE_WITHOUT, subject);

    return g_strdup_printf("In clean builds, run in turns, %s, and %s.", with, without);
}

static void store_scores(OjbProofSide *side, const OjbSpread *scores)
{
    side->score = scores->median;
    side->score_low = scores->low;
    side->score_high = scores->high;
}

static void store_step(const OjbHunter *hunter, const OjbSteps *steps, unsigned index,
                       OjbCulprit *culprit)
{
    const OjbGap *gap = &steps->gaps[index];
    const OjbCause *cause = &steps->work.found.causes[index];
    g_autofree char *scores = gap_phrase(hunter, gap, &cause->suspect);

    culprit->step = gap->scores[OJB_SIDE_WITH].median - gap->scores[OJB_SIDE_WITHOUT].median;
    store_scores(culprit->proof->failing, &gap->scores[OJB_SIDE_WITH]);
    store_scores(culprit->proof->passing, &gap->scores[OJB_SIDE_WITHOUT]);
    g_free(culprit->notes[OJB_STAGE_CONFIRM]);
    culprit->notes[OJB_STAGE_CONFIRM] = g_strdup_printf(
        "%s That is a step of %+g, which is %.0f%% of the change between the ends.%s", scores,
        culprit->step, 100 * gap->size / steps->whole.size,
        cause->basis == OJB_BASIS_NEIGHBOURS ? " The answer rests on these two builds." : "");
}

static void store_no_step(const OjbHunter *hunter, const OjbSteps *steps)
{
    const bool same = steps->whole.kind == OJB_GAP_SMALL;
    g_autofree char *ends = gap_phrase(hunter, &steps->whole, NULL);
    g_autofree char *why = NULL;

    if (same)
        why = g_strdup_printf("The scores of the two ends do not differ. %s", ends);
    else if (steps->crept > 0)
        why = g_strdup_printf("The score creeps gradually over many commits. Of those that were "
                              "measured, none changes it by more than %g. %s",
                              steps->largest, ends);
    else
        why = g_strdup_printf("Clean builds confirmed none of the suspected commits. %s", ends);
    ojb_result_overrule(hunter->result, same ? OJB_STATUS_NOT_REPRODUCED : OJB_STATUS_INCONCLUSIVE,
                        why);
    hunter->result->decided = hunter->recipe->search.confidence;
}

static void warn_of_rest(const OjbHunter *hunter, const OjbSteps *steps)
{
    if (steps->crept > 0)
        ojb_runner_warn(hunter->runner,
                        "another %.0f%% of the change in the score creeps in gradually, over many "
                        "commits",
                        100 * steps->crept / steps->whole.size);
    if (steps->unexplained > 0)
        ojb_runner_warn(hunter->runner,
                        "another %.0f%% of the change in the score comes from other commits, which "
                        "were not found",
                        100 * steps->unexplained / steps->whole.size);
}

static OjbStatus status_of(const OjbSteps *steps)
{
    const OjbCauses *found = &steps->work.found;

    for (unsigned i = 0; i < found->n_causes; i++) {
        if (!found->causes[i].superseded)
            return OJB_STATUS_FOUND;
    }
    if (found->stopped)
        return OJB_STATUS_RUNNING;
    return steps->ambiguous && steps->work.on_timeline ? OJB_STATUS_AMBIGUOUS
                                                       : OJB_STATUS_INCONCLUSIVE;
}

bool ojb_slowdown_inquire(OjbHunter *hunter, GError **error)
{
    g_autofree OjbSteps *steps = g_new(OjbSteps, 1);
    OjbCauses *found = &steps->work.found;

    if (!ojb_steps_find(hunter, steps, error))
        return false;
    if (steps->whole.kind == OJB_GAP_UNTESTABLE)
        return ojb_fail_machine(error, "cannot build the two ends from clean and measure them; "
                                       "see 'ojbisect log'");
    found->status = status_of(steps);
    ojb_conclusion_store(hunter, &steps->work);
    for (unsigned i = 0, named = 0; i < found->n_causes; i++) {
        if (!found->causes[i].superseded)
            store_step(hunter, steps, i, hunter->result->culprits->pdata[named++]);
    }
    hunter->result->metric->creeps = steps->crept > 0 && !found->stopped;
    if (found->status == OJB_STATUS_INCONCLUSIVE)
        store_no_step(hunter, steps);
    else if (found->status == OJB_STATUS_FOUND && !found->stopped)
        warn_of_rest(hunter, steps);
    return true;
}
