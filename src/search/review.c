/*
 * A fault that depends on the layout of the code shows more in some builds than in others, and a
 * search seeks out the builds that suit a story. So two builds prove enough only if both
 * interventions agree and no run goes against them. Any other answer has to hold in further builds,
 * until it is sure even though each build may have a failure rate of its own.
 */

#include "fit.h"
#include "internal.h"
#include "replication.h"

/* A hunt that is asked to be surer than this reviews even a plain answer. */
#define PLAIN_CONFIDENCE 0.99
/* The log of the likelihood ratio by which a build that used to pass must now fail. */
#define CHANGE 4.0
/* A suspect of a hunt without an answer is worth naming from this probability on. */
#define WORTH_NAMING 0.03

typedef struct {
    OjbInquiry *inquiry;
    OjbCauses *found;
    OjbLine last; /* before the review */
    OjbStory story;
    bool more_causes; /* than those that hold */
    OjbEnding ending; /* if none holds */
} Review;

/* Whether the cause explains every build, so that only a coincidence could overturn it. */
static bool explains_all(const OjbBlame *blame, OjbSuspect cause)
{
    g_autoptr(GArray) theories = ojb_blame_theories(blame, cause);
    /* A few stray failures fit nearly any cause as noise, so that is allowed only to the leader. */
    const OjbFit needed = ojb_suspect_equal(blame->target, cause) ? OJB_FIT_NOISY : OJB_FIT_EXACT;

    if (blame->older > OJB_LIKELIER)
        return ojb_fit_is_plain(blame->builds, cause);
    for (unsigned i = 0; i < theories->len; i++) {
        const OjbTheory *theory = &g_array_index(theories, OjbTheory, i);
        const bool is_vague = theory->needs_several || theory->unknown > 0;

        if (!is_vague && (theory->mending.position == 0 || blame->story.hints.mending) &&
            ojb_fit_theory(blame->builds, theory) >= needed)
            return true;
    }
    return false;
}

/* Whether the build that has passed most often, and never failed, now fails like the bad end. */
static bool fails_everywhere_now(OjbInquiry *inquiry, const OjbBlame *blame)
{
    const OjbSeen *calmest = NULL;

    for (unsigned i = 0; i < blame->builds->len; i++) {
        const OjbSeen *seen = &g_array_index(blame->builds, OjbSeen, i);

        if (!ojb_seen_fails(seen) && seen->tally.passes > (calmest ? calmest->tally.passes : 0))
            calmest = seen;
    }
    if (!calmest)
        return false;
    /* No other trial has the bad end on this side, so this one has none of the old runs. */
    const OjbTrialPair pair = ojb_trial_pair(calmest->variant, (OjbVariant){inquiry->end});
    return ojb_inquiry_try(inquiry, &pair, OJB_RIGOUR_USUAL) == OJB_TRIAL_ALIKE &&
           ojb_tallies_contrast(calmest->tally, inquiry->last.tallies[OJB_SIDE_WITH]) > CHANGE;
}

static void clear_range(Review *review, const OjbBlame *blame)
{
    OjbInquiry *inquiry = review->inquiry;
    const bool everywhere = fails_everywhere_now(inquiry, blame);

    review->ending = everywhere ? OJB_ENDING_EVERYWHERE : OJB_ENDING_ENDS_ALIKE;
    review->found->ends = everywhere ? inquiry->last : inquiry->ends;
}

static void give_up(Review *review, const OjbBlame *blame)
{
    g_autoptr(GArray) suspects = g_array_copy(blame->suspects);
    OjbCauses *found = review->found;

    review->ending = blame->older > OJB_LIKELIER ? OJB_ENDING_ANY_CHANGE : OJB_ENDING_HIDDEN;
    ojb_suspects_sort(suspects);
    found->n_likeliest = 0;
    for (unsigned i = 0; i < MIN(suspects->len, OJB_MAX_LIKELIEST); i++) {
        if (g_array_index(suspects, OjbSuspect, i).probability >= WORTH_NAMING)
            found->likeliest[found->n_likeliest++] = g_array_index(suspects, OjbSuspect, i);
    }
}

static bool prove(OjbInquiry *inquiry, const OjbBlame *blame, OjbCause *cause)
{
    const OjbVariant *with = ojb_replication_best(inquiry, blame, OJB_SIDE_WITH);
    const OjbVariant *without = ojb_replication_best(inquiry, blame, OJB_SIDE_WITHOUT);

    /* Two builds that differ in much else may prove only a cause that needs no help. */
    if (!with || !without || ojb_blame_chance(blame, ojb_theory_acts_alone) < OJB_LIKELIER)
        return ojb_examine_prove(inquiry, blame->target, NULL, cause);
    const OjbTrialPair best = ojb_trial_pair(*with, *without);
    return ojb_examine_prove(inquiry, blame->target, &best, cause);
}

/* Starts a line that takes the other causes off the whole range. False if no build on it fails. */
static bool isolate(const Review *review, const OjbCause *cause)
{
    OjbInquiry *inquiry = review->inquiry;
    OjbLine line = {.clean = review->last.clean};

    for (unsigned i = 0; i < review->found->n_causes; i++) {
        const OjbCause *other = &review->found->causes[i];

        if (other == cause || other->superseded)
            continue;
        line.forced[line.n_removed] = ojb_line_forces(&review->last, other->suspect);
        line.removed[line.n_removed++] = other->suspect;
    }
    inquiry->line = line;
    ojb_inquiry_start_line(inquiry, cause);
    inquiry->carried_bad = ojb_blame_failing_runs(inquiry);
    inquiry->carried_good = cause->good;
    return inquiry->carried_bad.failures > 0;
}

/* Whether the cause holds, or another has taken its place. It may start out empty. */
static bool review_cause(Review *review, OjbCause *cause)
{
    OjbInquiry *inquiry = review->inquiry;
    const bool empty = cause->suspect.position == 0;
    bool ends_alike = false;

    if (!isolate(review, cause))
        return false;
    g_auto(OjbBlame) blame = ojb_replication_run(inquiry, &review->story, &ends_alike);
    const bool sure = blame.target.probability >= inquiry->problem->confidence;

    if (inquiry->stopped)
        return sure && ojb_suspect_equal(blame.target, cause->suspect);
    if (ends_alike) {
        clear_range(review, &blame);
        return false;
    }
    review->more_causes |=
        sure && ojb_blame_chance(&blame, ojb_theory_has_more_causes) > OJB_LIKELIER;
    if (!empty && (sure ? ojb_suspect_equal(blame.target, cause->suspect)
                        : explains_all(&blame, cause->suspect)))
        return true;
    if (!sure || !prove(inquiry, &blame, cause)) {
        give_up(review, &blame);
        return false;
    }
    if (!review->more_causes && !ojb_fit_is_plain(blame.builds, blame.target))
        ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_HIDDEN, blame.target});
    return true;
}

/* Adds the causes that the searches could not pin down. */
static void find_more_causes(Review *review)
{
    OjbCauses *found = review->found;

    review->story.odd = true;
    while (review->more_causes && found->n_causes < OJB_MAX_CAUSES) {
        OjbCause cause = {0};

        review->more_causes = false;
        if (!review_cause(review, &cause)) {
            review->more_causes = ojb_blame_failing_runs(review->inquiry).failures > 0;
            return;
        }
        found->causes[found->n_causes++] = cause;
    }
}

static void drop(OjbCauses *found, unsigned index)
{
    memmove(&found->causes[index], &found->causes[index + 1],
            (--found->n_causes - index) * sizeof *found->causes);
}

/* A cause that seemed mended, and is no older than the last true one, was builds that hid it. */
static void drop_false_mendings(OjbCauses *found)
{
    OjbVariant own[OJB_MAX_CAUSES];
    OjbSuspect newest = {0};

    for (unsigned i = 0; i < found->n_causes; i++) {
        own[i] = (OjbVariant){found->causes[i].failing};
        if (!found->causes[i].superseded)
            newest = found->causes[i].suspect;
    }
    for (unsigned i = found->n_causes; i-- > 0;) {
        if (found->causes[i].superseded && ojb_variant_holds(&own[i], newest))
            drop(found, i);
    }
}

static OjbStory story_of(const OjbInquiry *inquiry, const OjbCauses *found)
{
    g_autoptr(GArray) builds = ojb_ledger_builds(inquiry->ledger);

    return (OjbStory){
        found->n_causes != 1 || ojb_causes_count_named(found) != 1 || inquiry->line.clean ||
            inquiry->problem->confidence > PLAIN_CONFIDENCE ||
            !ojb_fit_is_plain(builds, found->causes[0].suspect),
        {ojb_causes_count_named(found) < found->n_causes, found->ending == OJB_ENDING_MORE_CAUSES},
    };
}

static void sum_up(const Review *review)
{
    OjbCauses *found = review->found;

    found->stopped = review->inquiry->stopped;
    if (ojb_causes_count_named(found) > 0) {
        found->status = OJB_STATUS_FOUND;
        found->ending = review->more_causes ? OJB_ENDING_MORE_CAUSES : OJB_ENDING_PLAIN;
        drop_false_mendings(found);
        return;
    }
    found->status =
        review->ending == OJB_ENDING_ENDS_ALIKE ? OJB_STATUS_NOT_IN_RANGE : OJB_STATUS_INCONCLUSIVE;
    if (found->stopped)
        found->status = OJB_STATUS_RUNNING;
    found->ending = review->ending;
    found->n_causes = 0;
}

void ojb_review(OjbInquiry *inquiry, OjbCauses *found)
{
    const OjbBasis basis = found->causes[0].basis;
    Review review = {inquiry,
                     found,
                     inquiry->line,
                     story_of(inquiry, found),
                     .more_causes = ojb_causes_count_named(found) == 0 ||
                                    found->ending == OJB_ENDING_MORE_CAUSES,
                     .ending = OJB_ENDING_REFUTED};

    if (ojb_causes_count_named(found) > 0 && basis == OJB_BASIS_SEARCH)
        return;
    review.story.odd = review.story.odd || !ojb_control_passes(inquiry, &found->causes[0]);
    /* Without commits of our own, further builds could hardly add to a plain answer. */
    if (!review.story.odd && (basis == OJB_BASIS_BOTH || inquiry->lab->published_only))
        return;
    for (unsigned i = found->n_causes; i-- > 0;) {
        if (!found->causes[i].superseded && !review_cause(&review, &found->causes[i]))
            drop(found, i);
    }
    if (ojb_causes_count_named(found) > 0 || review.ending == OJB_ENDING_REFUTED)
        find_more_causes(&review);
    sum_up(&review);
}
