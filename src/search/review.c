/*
 * A fault that depends on the layout of the code shows more in some builds than in others, and a
 * search seeks out the builds that suit a story. So two builds prove enough only if both
 * interventions agree and no run goes against them. Any other answer has to hold in further builds,
 * until it is sure even though each build may have a failure rate of its own.
 */

#include "fit.h"
#include "replicas.h"

/* The prior that the fault is older than the range, once some run has been odd. */
#define OLDER_IF_ODD 0.3
/* Worlds with odd builds are a small part of the prior, so they get a small part of the doubt. */
#define ODD_STRICTNESS 5.0
/* A hunt that is asked to be surer than this reviews even a plain answer. */
#define PLAIN_CONFIDENCE 0.99
/* A round is a trial of two builds. */
#define MOST_ROUNDS 20
/* After half the rounds, it is enough that the fault is older than the range with this chance. */
#define LIKELY_OLDER 0.9
#define LIKELIER 0.5
/* After so many builds could not be made, only the range's own commits are tried. */
#define MOST_DEAD 12
/* A suspect of a hunt without an answer is worth naming from this probability on. */
#define WORTH_NAMING 0.03

typedef struct {
    OjbInquiry *inquiry;
    OjbStory story;
    OjbCauses *found;
    OjbEnding ending;  /* if no cause holds */
    bool clears_range; /* The good end has failed, and no commit makes a difference. */
} Review;

static double doubt_of(const Review *review, const OjbBlame *blame)
{
    const bool odd =
        review->story.older >= OLDER_IF_ODD || !ojb_fit_is_plain(blame->builds, blame->target);

    return (1 - review->inquiry->problem->confidence) / (odd ? ODD_STRICTNESS : 1);
}

/* The build on that side of the target which has behaved most as it should, or NULL. */
static const OjbVariant *best_known(const OjbInquiry *inquiry, const OjbBlame *blame, OjbSide side)
{
    const OjbVariant *best = NULL;
    double most = -1;

    for (unsigned i = 0; i < blame->builds->len; i++) {
        const OjbSeen *seen = &g_array_index(blame->builds, OjbSeen, i);
        const double rate =
            (seen->tally.failures + (seen->verdict > 0)) / (ojb_tally_runs(seen->tally) + 1.0);
        const double fit = seen->clean + (side == OJB_SIDE_WITH ? 2 * (rate > 0) + rate : 1 - rate);

        if (ojb_variant_holds(&seen->variant, blame->target) == (side == OJB_SIDE_WITH) &&
            !ojb_inquiry_is_dead(inquiry, &seen->variant) && fit > most) {
            most = fit;
            best = &seen->variant;
        }
    }
    return best;
}

/* Tries a new build on each side of the target, or an old one where no new one would help. */
static OjbTrialOutcome replicate(const Review *review, const OjbBlame *blame,
                                 const GArray *replicas)
{
    const OjbVariant *with = ojb_replicas_choose(replicas, blame, OJB_SIDE_WITH);
    const OjbVariant *without = ojb_replicas_choose(replicas, blame, OJB_SIDE_WITHOUT);
    const OjbVariant *known = best_known(review->inquiry, blame, OJB_SIDE_WITH);

    if (!with || (without && known &&
                  blame->older + 1 - ojb_blame_share(blame, with) < doubt_of(review, blame) / 2))
        with = known;
    if (!without)
        without = best_known(review->inquiry, blame, OJB_SIDE_WITHOUT);
    if (!with || !without)
        return OJB_TRIAL_RUNNING;
    const OjbTrialPair pair = ojb_trial_pair(*with, *without);
    const bool again = ojb_seen_find(blame->builds, with) && ojb_seen_find(blame->builds, without);

    /* Two old builds may have had their trial, which only a higher stake sets going again. */
    return ojb_inquiry_try(review->inquiry, &pair, again ? OJB_RIGOUR_VETO : OJB_RIGOUR_SAMPLE);
}

/* Tries builds until none is worth trying, and returns what they have shown. */
static OjbBlame gather(const Review *review, OjbSuspect cause)
{
    OjbInquiry *inquiry = review->inquiry;
    OjbBlame blame = ojb_blame_weigh(inquiry, &review->story);

    for (unsigned rounds = 0, dead = 0; rounds < MOST_ROUNDS && dead < 2 * MOST_DEAD;) {
        g_autoptr(GArray) replicas =
            ojb_replicas_list(inquiry, &blame, inquiry->lab->published_only || dead >= MOST_DEAD);
        const double open = blame.older + ojb_replicas_reach(replicas, &blame);

        if (replicas->len == 0 || open <= doubt_of(review, &blame) * blame.target.probability ||
            blame.older >= (rounds < MOST_ROUNDS / 2 ? inquiry->problem->confidence : LIKELY_OLDER))
            break;
        if (rounds + dead == 0)
            ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_REVIEWED, cause});
        const OjbTrialOutcome outcome = replicate(review, &blame, replicas);
        if (outcome == OJB_TRIAL_RUNNING)
            break;
        if (outcome == OJB_TRIAL_UNTESTABLE) {
            dead++;
            continue;
        }
        rounds++;
        ojb_blame_clear(&blame);
        blame = ojb_blame_weigh(inquiry, &review->story);
    }
    return blame;
}

/* Whether the cause explains every build, so that only a coincidence could overturn it. */
static bool explains_all(const Review *review, const OjbBlame *blame, OjbSuspect cause)
{
    g_autoptr(GArray) theories = ojb_blame_theories(blame, cause);

    if (blame->older > LIKELIER)
        return ojb_fit_is_plain(blame->builds, cause);
    for (unsigned i = 0; i < theories->len; i++) {
        const OjbTheory *theory = &g_array_index(theories, OjbTheory, i);

        if (!theory->needs_several &&
            (theory->earlier.position == 0 || review->story.saw_mending) &&
            ojb_fit_theory(blame->builds, theory))
            return true;
    }
    return false;
}

static int by_probability(const void *a, const void *b)
{
    const double first = ((const OjbSuspect *)a)->probability;
    const double second = ((const OjbSuspect *)b)->probability;

    return (second > first) - (first > second);
}

/* Whether the build that passed in the cause's proof now fails like the other. */
static bool fails_everywhere_now(OjbInquiry *inquiry, const OjbCause *cause)
{
    const OjbVariant *sides = cause->proof.pair.sides;
    /* With the sides swapped it is a new trial, which has none of the old runs. */
    const OjbTrialPair again = ojb_trial_pair(sides[OJB_SIDE_WITHOUT], sides[OJB_SIDE_WITH]);

    if (cause->good.failures > 0)
        return false;
    const OjbTrialOutcome outcome = ojb_inquiry_try(inquiry, &again, OJB_RIGOUR_USUAL);
    return outcome == OJB_TRIAL_ALIKE || outcome == OJB_TRIAL_DIFFER;
}

static void give_up(Review *review, const OjbBlame *blame, const OjbCause *cause)
{
    const OjbSeen *good_end = ojb_seen_find(blame->builds, &(OjbVariant){0});
    g_autoptr(GArray) suspects = g_array_copy(blame->suspects);
    OjbCauses *found = review->found;

    review->ending = blame->older > LIKELIER ? OJB_ENDING_ANY_CHANGE : OJB_ENDING_HIDDEN;
    if (review->ending == OJB_ENDING_ANY_CHANGE && fails_everywhere_now(review->inquiry, cause)) {
        review->ending = OJB_ENDING_EVERYWHERE;
        found->ends = review->inquiry->last;
    }
    review->clears_range = review->ending == OJB_ENDING_ANY_CHANGE && good_end && good_end->clean &&
                           ojb_seen_fails(good_end) &&
                           blame->older >= review->inquiry->problem->confidence;
    g_array_sort(suspects, by_probability);
    found->n_likeliest = 0;
    for (unsigned i = 0; i < MIN(suspects->len, OJB_MAX_LIKELIEST); i++) {
        if (g_array_index(suspects, OjbSuspect, i).probability >= WORTH_NAMING)
            found->likeliest[found->n_likeliest++] = g_array_index(suspects, OjbSuspect, i);
    }
}

/* Whether the cause holds, or another one has taken its place. */
static bool review_cause(Review *review, OjbCause *cause)
{
    OjbInquiry *inquiry = review->inquiry;

    /* It has only seemed to matter beside a cause that the review has found since. */
    if (!ojb_blame_has_failure(inquiry))
        return false;
    g_auto(OjbBlame) blame = gather(review, cause->suspect);
    const bool sure = blame.target.probability >= inquiry->problem->confidence;

    if (inquiry->stopped)
        return false;
    if (sure ? ojb_suspect_equal(blame.target, cause->suspect)
             : explains_all(review, &blame, cause->suspect))
        return true;
    if (sure && ojb_examine_prove(inquiry, blame.target, cause)) {
        ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_HIDDEN, blame.target});
        return true;
    }
    give_up(review, &blame, cause);
    return false;
}

/* Starts a line over the whole range, on which only that cause is left. */
static void isolate(const Review *review, const OjbLine *last, const OjbCause *cause)
{
    OjbInquiry *inquiry = review->inquiry;
    OjbLine line = {.clean = last->clean};

    for (unsigned i = 0; i < review->found->n_causes; i++) {
        const OjbCause *other = &review->found->causes[i];

        if (other == cause || other->superseded)
            continue;
        line.forced[line.n_removed] = ojb_line_forces(last, other->suspect);
        line.removed[line.n_removed++] = other->suspect;
    }
    inquiry->line = line;
    ojb_inquiry_start_line(inquiry, cause);
    inquiry->carried_bad = cause->bad;
    inquiry->carried_good = cause->good;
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

static bool is_odd(const OjbInquiry *inquiry, const OjbCauses *found)
{
    g_autoptr(GArray) builds = ojb_ledger_builds(inquiry->ledger);

    return found->n_causes > 1 || inquiry->line.clean ||
           !ojb_fit_is_plain(builds, found->causes[0].suspect);
}

void ojb_review(OjbInquiry *inquiry, OjbCauses *found)
{
    if (found->status != OJB_STATUS_FOUND || found->causes[0].basis == OJB_BASIS_SEARCH)
        return;
    const bool odd = is_odd(inquiry, found) || inquiry->problem->confidence > PLAIN_CONFIDENCE;
    const OjbLine last = inquiry->line;
    Review review = {inquiry,
                     {odd ? OLDER_IF_ODD : inquiry->problem->base_prior,
                      .further_cause = found->ending == OJB_ENDING_MORE_CAUSES},
                     found};
    bool any = false;

    if (!odd && found->causes[0].basis == OJB_BASIS_BOTH)
        return;
    for (unsigned i = 0; i < found->n_causes; i++)
        review.story.saw_mending |= found->causes[i].superseded;
    for (unsigned i = found->n_causes; i-- > 0;) {
        if (found->causes[i].superseded)
            continue;
        isolate(&review, &last, &found->causes[i]);
        if (review_cause(&review, &found->causes[i]))
            any = true;
        else
            drop(found, i);
    }
    drop_false_mendings(found);
    found->stopped = inquiry->stopped;
    if (any)
        return;
    found->status = review.clears_range ? OJB_STATUS_NOT_IN_RANGE : OJB_STATUS_INCONCLUSIVE;
    if (inquiry->stopped)
        found->status = OJB_STATUS_RUNNING;
    found->ending = review.ending;
}
