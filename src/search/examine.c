/*
 * The trials of one nominee. The first sets the good end with it against the bad end without it.
 * Any other culprit would make the wrong one of these fail, so two builds test all rivals at once,
 * and a build that happens to hide the failure cannot pass for a proof.
 */

#include "inquiry.h"

#include "internal.h"

/* The log of the likelihood ratio by which two tallies of one candidate contradict each other. */
#define CONTRADICTION 3.0
/* How many builds in a row may hide the failure. */
#define HIDING_BUILDS 2
/* After so many refuted nominees, the true one may have been among them. */
#define HASTY_REFUTATIONS 3

/* The builds that can bear on a suspect. */
typedef struct {
    OjbVariant applied; /* these three hold it */
    OjbVariant own;
    OjbVariant bad_end;
    OjbVariant removed; /* and these do not */
    OjbVariant parent;
    OjbVariant good_end;
} Builds;

static Builds builds_of(const OjbInquiry *inquiry, const OjbCause *cause)
{
    Builds builds = {.own = ojb_inquiry_variant(inquiry, &cause->failing),
                     .bad_end = ojb_inquiry_variant(inquiry, &inquiry->end),
                     .good_end = ojb_inquiry_variant(inquiry, &inquiry->line.origin)};

    builds.applied = ojb_variant_with(builds.good_end, cause->suspect);
    builds.removed = ojb_variant_without(builds.bad_end, cause->suspect);
    builds.parent = ojb_variant_without(builds.own, cause->suspect);
    return builds;
}

static OjbTrialOutcome try(OjbInquiry *inquiry, const OjbVariant *with, const OjbVariant *without,
                           OjbRigour rigour)
{
    const OjbTrialPair pair = ojb_trial_pair(*with, *without);

    return ojb_inquiry_try(inquiry, &pair, rigour);
}

static OjbTrialOutcome try_applied(OjbInquiry *inquiry, const Builds *builds, OjbRigour rigour)
{
    const OjbVariant *controls[] = {&builds->removed, &builds->parent, &builds->good_end};
    OjbTrialOutcome outcome = OJB_TRIAL_UNTESTABLE;

    for (size_t i = 0; i < G_N_ELEMENTS(controls) && outcome == OJB_TRIAL_UNTESTABLE; i++)
        outcome = try(inquiry, &builds->applied, controls[i], rigour);
    return outcome;
}

static OjbTrialOutcome try_removed(OjbInquiry *inquiry, const Builds *builds, OjbRigour rigour)
{
    const OjbTrialOutcome outcome = try(inquiry, &builds->own, &builds->removed, rigour);

    return outcome == OJB_TRIAL_UNTESTABLE
               ? try(inquiry, &builds->bad_end, &builds->removed, rigour)
               : outcome;
}

static OjbExamined uphold(OjbCause *cause, const Builds *builds, const OjbProof *proof)
{
    const bool applied = ojb_variant_equal(&proof->pair.sides[OJB_SIDE_WITH], &builds->applied);
    const bool removed = ojb_variant_equal(&proof->pair.sides[OJB_SIDE_WITHOUT], &builds->removed);

    if (applied)
        cause->basis = removed ? OJB_BASIS_BOTH : OJB_BASIS_APPLIED;
    else
        cause->basis = removed ? OJB_BASIS_REMOVED : OJB_BASIS_NEIGHBOURS;
    cause->proof = *proof;
    cause->suspect.probability = proof->confidence;
    ojb_tally_add(&cause->bad, proof->tallies[OJB_SIDE_WITH]);
    ojb_tally_add(&cause->good, proof->tallies[OJB_SIDE_WITHOUT]);
    return OJB_EXAMINED_UPHELD;
}

/* What the search had for a side of the last trial, and how far the trial is from that. */
static double compare_side(const OjbInquiry *inquiry, OjbSide side, OjbInquiryEvent *event)
{
    *event = (OjbInquiryEvent){OJB_EVENT_SPOILED, .variant = inquiry->last.pair.sides[side],
                               .tried = inquiry->last.tallies[side]};
    for (unsigned i = 0; i < inquiry->search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(inquiry->search, i);
        const OjbVariant searched = ojb_line_variant(&inquiry->line, &mark->point);

        if (ojb_variant_equal(&searched, &event->variant)) {
            ojb_tally_add(&event->searched, mark->tally);
            event->verdict += mark->verdict;
        }
    }
    const bool fails = event->tried.failures > 0 || inquiry->last.called[side] > 0;
    if (event->verdict != 0 && (event->verdict < 0) == fails)
        return INFINITY;
    return ojb_tallies_contrast(event->searched, event->tried);
}

/*
 * Stale output, a damaged product and a busy machine spoil builds without a trace, and seldom just
 * one. So no run of that search is trusted any longer.
 */
void ojb_examine_search(OjbInquiry *inquiry, bool anyway)
{
    OjbInquiryEvent events[2];

    if (inquiry->stopped || inquiry->line.clean)
        return;
    const double without = compare_side(inquiry, OJB_SIDE_WITHOUT, &events[OJB_SIDE_WITHOUT]);
    const double with = compare_side(inquiry, OJB_SIDE_WITH, &events[OJB_SIDE_WITH]);
    if (!anyway && MAX(without, with) < CONTRADICTION)
        return;
    inquiry->line.clean = true;
    ojb_inquiry_tell(inquiry, &events[with > without]);
}

/* The suspect that the timeline takes just before the one at that point. False if there is none. */
static bool step_back(const OjbInquiry *inquiry, OjbCause *cause)
{
    OjbPoint point = ojb_inquiry_point_of(inquiry, cause->suspect);
    const OjbVariant end = ojb_inquiry_variant(inquiry, &inquiry->end);

    point.at[cause->suspect.chain]--;
    for (unsigned c = 0; c < inquiry->problem->n_chains; c++) {
        const OjbSuspect before = {c, point.at[c]};

        if (point.at[c] <= inquiry->line.origin.at[c] || !ojb_variant_holds(&end, before))
            continue;
        const OjbPoint own = ojb_inquiry_point_of(inquiry, before);
        if (ojb_point_equal(&own, &point)) {
            cause->suspect = before;
            cause->failing = cause->passing = own;
            cause->passing.at[c]--;
            return true;
        }
    }
    return false;
}

/* If the true culprit's own build hides the failure, the commit after it gets the blame. */
static bool find_hidden(OjbInquiry *inquiry, OjbCause *cause, bool contradicted)
{
    OjbCause earlier = *cause;

    for (unsigned i = 0; i < (contradicted ? HIDING_BUILDS : 1) && step_back(inquiry, &earlier);
         i++) {
        const Builds builds = builds_of(inquiry, &earlier);
        OjbTrialOutcome outcome = try(inquiry, &builds.applied, &builds.removed, OJB_RIGOUR_USUAL);

        /* Where that has the hiding build itself, or cannot be made, the bad end stands in. */
        if (contradicted &&
            (outcome == OJB_TRIAL_UNTESTABLE ||
             (outcome == OJB_TRIAL_SILENT && ojb_variant_equal(&builds.applied, &builds.own))))
            outcome = try(inquiry, &builds.bad_end, &builds.removed, OJB_RIGOUR_USUAL);
        if (outcome != OJB_TRIAL_DIFFER)
            continue;
        uphold(&earlier, &builds, &inquiry->last);
        ojb_inquiry_tell(inquiry,
                         &(OjbInquiryEvent){OJB_EVENT_HIDDEN, earlier.suspect, builds.own});
        *cause = earlier;
        return true;
    }
    return false;
}

static OjbExamined doubt(OjbInquiry *inquiry, const OjbCause *cause)
{
    inquiry->doubts++;
    ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_DOUBTED, cause->suspect});
    return OJB_EXAMINED_REJECTED;
}

static OjbExamined refute(OjbInquiry *inquiry, OjbTrialOutcome neighbours)
{
    if (neighbours == OJB_TRIAL_SILENT)
        return OJB_EXAMINED_CHECK_ENDS;
    ojb_examine_search(inquiry, inquiry->refutations++ > 0);
    return OJB_EXAMINED_REJECTED;
}

/*
 * Whether the side WITHOUT of a proof has the fault too. Unless the good end fails at times, one
 * failure shows that, and the suspects that the build lacks are out.
 */
static bool has_fault(OjbInquiry *inquiry, const Builds *builds, const OjbProof *proof)
{
    const OjbVariant *without = &proof->pair.sides[OJB_SIDE_WITHOUT];

    if (!ojb_inquiry_has_failed(inquiry, without) || ojb_variant_equal(without, &builds->good_end))
        return false;
    const OjbTrialOutcome outcome = try(inquiry, without, &builds->good_end, OJB_RIGOUR_GLANCE);
    if (outcome != OJB_TRIAL_DIFFER &&
        (outcome != OJB_TRIAL_SILENT || ojb_inquiry_has_failed(inquiry, &builds->good_end)))
        return false;
    g_array_append_vals(inquiry->faulty, without, 1);
    return true;
}

static bool failed_in_search(const OjbInquiry *inquiry, const OjbVariant *variant)
{
    for (unsigned i = 0; i < inquiry->search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(inquiry->search, i);
        const OjbVariant searched = ojb_line_variant(&inquiry->line, &mark->point);

        if (ojb_variant_equal(&searched, variant) &&
            (mark->tally.failures > 0 || mark->verdict > 0))
            return true;
    }
    return false;
}

/* The commit alone did not bring the failure. It may need an earlier one, or be innocent. */
static OjbExamined examine_in_place(OjbInquiry *inquiry, OjbCause *cause, const Builds *builds,
                                    OjbTrialOutcome applied, OjbRigour rigour)
{
    const OjbTrialOutcome removed =
        applied == OJB_TRIAL_REVERSED ? applied : try_removed(inquiry, builds, rigour);
    const OjbProof removal = inquiry->last;
    const bool cures = removed == OJB_TRIAL_DIFFER;

    if (rigour == OJB_RIGOUR_GLANCE && ojb_trial_goes_against(removed))
        return doubt(inquiry, cause);
    if (removed == OJB_TRIAL_SILENT)
        return OJB_EXAMINED_CHECK_ENDS;
    inquiry->ends_differ |= cures;

    /* Showing that two builds are alike takes long, and both interventions say so already. */
    const bool refuted = applied == OJB_TRIAL_REVERSED && inquiry->refutations < HASTY_REFUTATIONS;
    const OjbRigour beside_parent = refuted ? OJB_RIGOUR_GLANCE : rigour;
    const OjbTrialOutcome neighbours =
        try(inquiry, &builds->own, &builds->parent,
            cures && rigour == OJB_RIGOUR_GLANCE ? OJB_RIGOUR_VETO : beside_parent);
    const OjbProof contrast = inquiry->last;
    if (neighbours == OJB_TRIAL_UNTESTABLE && removed == OJB_TRIAL_UNTESTABLE)
        return OJB_EXAMINED_UNTESTABLE;
    /* If its own build has never failed, silence only says that the culprit comes later. */
    if (rigour == OJB_RIGOUR_GLANCE &&
        (ojb_trial_goes_against(neighbours) ||
         (neighbours == OJB_TRIAL_SILENT && !failed_in_search(inquiry, &builds->own))))
        return doubt(inquiry, cause);
    if (neighbours != OJB_TRIAL_DIFFER && !(neighbours == OJB_TRIAL_UNTESTABLE && cures))
        return refute(inquiry, neighbours);

    /* These proofs rest on builds that pass, and such a build may only hide the failure. */
    if (has_fault(inquiry, builds, &contrast))
        return OJB_EXAMINED_REJECTED;
    const bool agree =
        !ojb_trial_goes_against(removed) && !(cures && has_fault(inquiry, builds, &removal));
    if ((applied != OJB_TRIAL_UNTESTABLE || !agree) && find_hidden(inquiry, cause, !agree))
        return OJB_EXAMINED_UPHELD;
    uphold(cause, builds, cures ? &removal : &contrast);
    return agree ? OJB_EXAMINED_UPHELD : OJB_EXAMINED_UNPROVEN;
}

OjbExamined ojb_examine(OjbInquiry *inquiry, OjbCause *cause, bool may_doubt)
{
    const Builds builds = builds_of(inquiry, cause);
    const OjbRigour rigour = may_doubt ? OJB_RIGOUR_GLANCE : OJB_RIGOUR_USUAL;
    OjbTrialOutcome applied = try_applied(inquiry, &builds, rigour);

    /* Both builds fail: either all do, or the bad end has a second cause. */
    if (applied == OJB_TRIAL_ALIKE) {
        inquiry->alikes++;
        inquiry->seemed_alike |= !may_doubt;
        if ((!may_doubt || inquiry->alikes > 1) &&
            ojb_trial_goes_against(ojb_inquiry_try_ends(inquiry, OJB_RIGOUR_THOROUGH)))
            return OJB_EXAMINED_CHECK_ENDS;
    }
    /* A good end that never fails settles that much sooner than more runs of these two would. */
    if (applied == OJB_TRIAL_ALIKE &&
        (!may_doubt ||
         (inquiry->ends_differ && !ojb_inquiry_has_failed(inquiry, &builds.good_end)))) {
        applied = try(inquiry, &builds.applied, &builds.good_end, rigour);
        if (applied == OJB_TRIAL_REVERSED)
            applied = OJB_TRIAL_ALIKE;
    }
    if (may_doubt && ojb_trial_goes_against(applied))
        return doubt(inquiry, cause);
    if (applied == OJB_TRIAL_DIFFER)
        return uphold(cause, &builds, &inquiry->last);
    return examine_in_place(inquiry, cause, &builds, applied, rigour);
}

bool ojb_examine_prove(OjbInquiry *inquiry, OjbSuspect suspect, const OjbTrialPair *last_resort,
                       OjbCause *cause)
{
    OjbCause other = {suspect, .failing = ojb_inquiry_point_of(inquiry, suspect)};
    const Builds builds = builds_of(inquiry, &other);
    const OjbTrialPair pairs[] = {
        ojb_trial_pair(builds.applied, builds.removed),
        ojb_trial_pair(builds.bad_end, builds.removed),
        ojb_trial_pair(builds.applied, builds.good_end),
        ojb_trial_pair(builds.own, builds.parent),
        last_resort ? *last_resort : ojb_trial_pair(builds.own, builds.removed),
    };

    other.passing = other.failing;
    other.passing.at[suspect.chain]--;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (ojb_inquiry_try(inquiry, &pairs[i], OJB_RIGOUR_USUAL) == OJB_TRIAL_DIFFER) {
            uphold(&other, &builds, &inquiry->last);
            *cause = other;
            return true;
        }
    }
    return false;
}
