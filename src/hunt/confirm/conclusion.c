#include "conclusion.h"

#include "variants.h"
#include "wording.h"

#include <math.h>

static OjbTally *copy_of(OjbTally tally)
{
    OjbTally *copy = ojb_struct_new(&ojb_tally_type);

    *copy = tally;
    return copy;
}

static void describe_side(const OjbHunter *hunter, const OjbCause *cause, OjbSide side,
                          OjbProofSide **stored)
{
    const OjbVariant *variant = &cause->proof.pair.sides[side];
    g_autoptr(OjbCandidate) candidate = NULL;

    *stored = ojb_struct_new(&ojb_proof_side_type);
    (*stored)->build = ojb_variant_phrase(hunter->timeline, variant, NULL);
    (*stored)->tally = cause->proof.tallies[side];
    /* The trial has made these commits already, so nothing is left that could fail. */
    if (ojb_variant_candidate(hunter, variant, &candidate, NULL) && candidate)
        (*stored)->candidate = ojb_candidate_text(candidate);
}

static OjbCulpritProof *proof_of(const OjbHunter *hunter, const OjbCause *cause)
{
    const OjbVariant *sides = cause->proof.pair.sides;
    const OjbVariant end = {ojb_timeline_end(hunter->timeline)};
    const OjbVariant applied = ojb_variant_with((OjbVariant){0}, cause->suspect);
    const OjbVariant removed = ojb_variant_without(end, cause->suspect);
    OjbCulpritProof *proof = ojb_struct_new(&ojb_culprit_proof_type);

    proof->applied = ojb_variant_equal(&sides[OJB_SIDE_WITH], &applied);
    proof->removed = ojb_variant_equal(&sides[OJB_SIDE_WITHOUT], &removed);
    describe_side(hunter, cause, OJB_SIDE_WITH, &proof->failing);
    describe_side(hunter, cause, OJB_SIDE_WITHOUT, &proof->passing);
    return proof;
}

static OjbCulprit *store_cause(OjbHunter *hunter, const OjbCause *cause, unsigned index)
{
    const OjbTimeline *timeline = hunter->timeline;
    OjbCulprit *culprit = ojb_result_take_culprit(
        hunter->result, index, &timeline->chains[cause->suspect.chain],
        ojb_suspect_step(timeline, cause->suspect), hunter->recipe->search.confidence);

    g_free(culprit->failing);
    g_free(culprit->passing);
    ojb_struct_free(culprit->bad);
    ojb_struct_free(culprit->good);
    ojb_struct_free(culprit->proof);
    culprit->failing = ojb_point_text(&cause->failing);
    culprit->passing = ojb_point_text(&cause->passing);
    culprit->bad = copy_of(cause->bad);
    culprit->good = copy_of(cause->good);
    culprit->confirmed = cause->basis != OJB_BASIS_SEARCH;
    culprit->proof = culprit->confirmed ? proof_of(hunter, cause) : NULL;
    culprit->probability = cause->suspect.probability;
    return culprit;
}

static void store_causes(OjbHunter *hunter, const OjbLabWork *work)
{
    const OjbCauses *found = &work->found;
    unsigned count = 0;

    for (unsigned i = 0; i < found->n_causes; i++) {
        const OjbCause *cause = &found->causes[i];

        if (cause->superseded)
            continue;
        OjbCulprit *culprit = store_cause(hunter, cause, count++);
        g_autofree char *note =
            ojb_wording_proof(hunter, cause, work->stored_only && hunter->session->request->manual);
        ojb_member_set_text(&culprit->notes[OJB_STAGE_CONFIRM], work->confirm ? note : NULL);
    }
    ojb_result_forget_culprits(hunter->result, count);
    for (unsigned i = 0; i < count && (count > 1 || found->ending == OJB_ENDING_MORE_CAUSES); i++)
        ((OjbCulprit *)hunter->result->culprits->pdata[i])->revert = OJB_REVERT_STILL_FAILS;
    if (found->ending == OJB_ENDING_MORE_CAUSES && !found->stopped)
        ojb_runner_warn(hunter->runner, "the end of the range still fails without these commits, "
                                        "so there is a further cause, which was not found");
    /* Scores fall on the wrong side of a cut by chance. */
    if (count == 1 && found->n_causes == 1 && found->causes[0].good.failures > 0 &&
        found->ending == OJB_ENDING_PLAIN && !hunter->recipe->test.metric)
        ojb_runner_warn(hunter->runner,
                        "the test also fails on the passing side, only less often: the commit "
                        "changes the failure rate, and the other failures have another cause");
}

static void warn_of_superseded(OjbHunter *hunter, const OjbCauses *found)
{
    for (unsigned i = 0; i < found->n_causes; i++) {
        if (!found->causes[i].superseded)
            continue;
        g_autofree char *warning = ojb_wording_superseded(hunter, &found->causes[i]);
        ojb_runner_warn(hunter->runner, "%s", warning);
    }
}

void ojb_conclusion_store(OjbHunter *hunter, const OjbLabWork *work)
{
    const OjbCauses *found = &work->found;
    OjbResult *result = hunter->result;
    g_autofree char *why = ojb_wording_ending(hunter, found);

    if (work->stop == OJB_LAB_OVERRULED) {
        result->confirming = false;
        return;
    }
    warn_of_superseded(hunter, found);
    if (found->status == OJB_STATUS_RUNNING) {
        ojb_result_set_search(result,
                              work->stored_only ? OJB_STATUS_RUNNING : OJB_STATUS_OUT_OF_BUDGET);
        result->confirming = work->stored_only ? work->contested : result->confirming;
        return;
    }
    ojb_result_set_search(result, found->status);
    result->unsettled = false;
    result->confirming = found->stopped;
    result->lapsed = found->ending == OJB_ENDING_GONE || found->ending == OJB_ENDING_EVERYWHERE;
    if (found->status == OJB_STATUS_FOUND)
        store_causes(hunter, work);
    else if (why)
        ojb_result_overrule(result, found->status, why);
    else if (!work->on_timeline)
        ojb_result_overrule(
            result, OJB_STATUS_INCONCLUSIVE,
            "The search for the commit that brings the failure now gave no answer.");

    const bool by_trials =
        found->status == OJB_STATUS_FOUND
            ? work->confirm || ojb_tally_runs(found->ends.tallies[OJB_SIDE_WITH]) > 0
            : result->overruled != NULL;
    result->decided = by_trials ? hunter->recipe->search.confidence : NAN;
}

void ojb_conclusion_take(OjbHunter *hunter, OjbCulprit *culprit)
{
    const OjbTimeline *timeline = hunter->timeline;

    hunter->culprit = culprit;
    hunter->failing = ojb_point_parse(culprit->failing);
    hunter->passing = ojb_point_parse(culprit->passing);
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        if (strcmp(timeline->chains[i].component, culprit->named.component) == 0)
            hunter->chain_index = i;
    }
    hunter->position = hunter->failing.at[hunter->chain_index];
    hunter->chain = &timeline->chains[hunter->chain_index];
    hunter->step = &hunter->chain->steps[hunter->position - 1];
    hunter->known = ojb_belief_problem(hunter->recipe);
    hunter->known.known_bad = *culprit->bad;
    hunter->known.known_good = *culprit->good;
    hunter->known.reproduced = culprit->confirmed && culprit->bad->failures > 0;
}
