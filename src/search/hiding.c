/*
 * A fault that depends on the layout of the code shows in some builds and not in others. A search
 * seeks out builds that pass, so it can piece a false story together from those that hide it. An
 * answer that rests on passes therefore has to predict builds that the search has not seen.
 */

#include "inquiry.h"

#include "internal.h"

/* The new builds that must pass, and the most that are tried, since some cannot be made. */
#define WITNESSES 4
#define MOST_WITNESSES 10
/* The builds of the good end with an innocent commit that must pass. */
#define CONTROLS 3
/* Once builds are known to hide the failure, so many suspects are tried alone. */
#define MOST_TRIED_ALONE 8

typedef struct {
    OjbInquiry *inquiry;
    const OjbCauses *found;
    OjbCause cause;    /* the oldest that is to be named */
    OjbPoint mended;   /* where the last line started */
    OjbVariant parent; /* of that cause */
    GArray *older;     /* of OjbSuspect: those that the parent holds, in the timeline's order */
    GArray *newer;     /* the others, but for the causes */
} Review;

typedef enum {
    BUILD_UNTESTED,
    BUILD_PASSES,
    BUILD_FAILS
} Finding;

static OjbTrialOutcome try(const Review *review, OjbVariant with, OjbVariant without)
{
    const OjbTrialPair pair = ojb_trial_pair(with, without);

    return ojb_inquiry_try(review->inquiry, &pair, OJB_RIGOUR_GLANCE);
}

/* A failure counts only if the good end does not fail like that too. */
static Finding look_at(const Review *review, OjbVariant build)
{
    const OjbVariant good_end = {0};
    const OjbTrialOutcome outcome =
        try(review, review->cause.proof.pair.sides[OJB_SIDE_WITH], build);

    if (!ojb_inquiry_has_failed(review->inquiry, &build) && outcome != OJB_TRIAL_ALIKE)
        return outcome == OJB_TRIAL_DIFFER ? BUILD_PASSES : BUILD_UNTESTED;
    const OjbTrialOutcome beside = try(review, build, good_end);
    if (beside == OJB_TRIAL_SILENT && !ojb_inquiry_has_failed(review->inquiry, &good_end))
        return BUILD_FAILS;
    return beside == OJB_TRIAL_DIFFER ? BUILD_FAILS : BUILD_PASSES;
}

/* An older fault fails as often without the cause. Stray failures have some other reason. */
static Finding look_at_control(const Review *review, OjbVariant build)
{
    const OjbTrialPair pair = ojb_trial_pair(review->cause.proof.pair.sides[OJB_SIDE_WITH], build);
    const OjbTrialOutcome outcome = ojb_inquiry_try(review->inquiry, &pair, OJB_RIGOUR_USUAL);

    if (outcome == OJB_TRIAL_ALIKE || outcome == OJB_TRIAL_REVERSED)
        return BUILD_FAILS;
    return outcome == OJB_TRIAL_DIFFER ? BUILD_PASSES : BUILD_UNTESTED;
}

static bool is_among(const OjbCauses *found, OjbSuspect suspect)
{
    for (unsigned i = 0; i < found->n_causes; i++) {
        if (ojb_suspect_equal(found->causes[i].suspect, suspect))
            return true;
    }
    return false;
}

static void sort_suspects(Review *review)
{
    OjbPoint point = {0};

    g_array_set_size(review->older, 0);
    g_array_set_size(review->newer, 0);
    for (unsigned step = 0; step < ojb_point_depth(&review->inquiry->end); step++) {
        const unsigned chain = ojb_inquiry_next_chain(review->inquiry, &point, step);
        const OjbSuspect suspect = {chain, ++point.at[chain]};

        if (ojb_variant_holds(&review->parent, suspect))
            g_array_append_val(review->older, suspect);
        else if (!is_among(review->found, suspect))
            g_array_append_val(review->newer, suspect);
    }
}

/* Whether the suspect may be what mended an earlier cause, so that a build fails without it. */
static bool may_have_mended(const Review *review, OjbSuspect suspect)
{
    const OjbVariant mended = {review->mended};

    for (unsigned i = 0; i < review->found->n_causes; i++) {
        const OjbCause *cause = &review->found->causes[i];

        if (cause->superseded && suspect.position > cause->failing.at[suspect.chain] &&
            (ojb_point_depth(&review->mended) == 0 || ojb_variant_holds(&mended, suspect)))
            return true;
    }
    return false;
}

/* Builds that differ from the parent in one innocent commit. By the answer, all of them pass. */
static GArray *witnesses_of(const Review *review)
{
    GArray *witnesses = g_array_new(FALSE, FALSE, sizeof(OjbVariant));

    for (unsigned i = 0; i < review->newer->len && witnesses->len < MOST_WITNESSES; i++) {
        const OjbVariant build =
            ojb_variant_with(review->parent, g_array_index(review->newer, OjbSuspect, i));

        g_array_append_val(witnesses, build);
    }
    for (unsigned i = 0; i + 1 < review->older->len && witnesses->len < MOST_WITNESSES; i++) {
        const OjbSuspect suspect = g_array_index(review->older, OjbSuspect, i);
        const OjbVariant build = ojb_variant_without(review->parent, suspect);

        if (!is_among(review->found, suspect) && !may_have_mended(review, suspect))
            g_array_append_val(witnesses, build);
    }
    return witnesses;
}

static bool a_witness_fails(const Review *review, unsigned wanted,
                            Finding (*look)(const Review *, OjbVariant))
{
    g_autoptr(GArray) witnesses = witnesses_of(review);
    unsigned passed = 0;

    for (unsigned i = 0; i < witnesses->len && passed < wanted; i++) {
        const Finding finding = look(review, g_array_index(witnesses, OjbVariant, i));

        if (finding == BUILD_FAILS)
            return true;
        passed += finding == BUILD_PASSES;
    }
    return false;
}

/* Whether that many of the older suspects bring the failure, in either of two builds. */
static bool fails_up_to(const Review *review, unsigned count)
{
    const OjbVariant build = {
        ojb_inquiry_point_of(review->inquiry, g_array_index(review->older, OjbSuspect, count - 1))};

    if (look_at(review, build) == BUILD_FAILS)
        return true;
    return look_at(review, ojb_variant_with(build, review->cause.suspect)) == BUILD_FAILS;
}

/* Only a failure proves anything now: that of the good end with a single suspect. */
static bool prove_alone(const Review *review, OjbSuspect suspect, OjbCause *cause)
{
    OjbInquiry *inquiry = review->inquiry;
    const OjbVariant applied = ojb_variant_with((OjbVariant){0}, suspect);

    if (try(review, applied, ojb_variant_without((OjbVariant){inquiry->end}, suspect)) !=
        OJB_TRIAL_DIFFER)
        return false;
    *cause = (OjbCause){suspect,
                        OJB_BASIS_BOTH,
                        inquiry->last,
                        ojb_inquiry_point_of(inquiry, suspect),
                        .bad = inquiry->last.tallies[OJB_SIDE_WITH],
                        .good = inquiry->last.tallies[OJB_SIDE_WITHOUT]};
    cause->suspect.probability = inquiry->last.confidence;
    cause->passing = cause->failing;
    cause->passing.at[suspect.chain]--;
    return true;
}

static bool find_true_cause(const Review *review, OjbCause *cause)
{
    unsigned passing = 0;
    unsigned failing = review->older->len;

    for (unsigned i = 0; i < review->found->n_causes; i++) {
        const OjbCause *earlier = &review->found->causes[i];

        if (earlier->superseded && prove_alone(review, earlier->suspect, cause))
            return true;
    }
    while (failing - passing > 2) {
        const unsigned middle = (passing + failing) / 2;

        *(fails_up_to(review, middle) ? &failing : &passing) = middle;
    }
    for (unsigned tried = 0; tried < MIN(failing, MOST_TRIED_ALONE); tried++) {
        if (prove_alone(review, g_array_index(review->older, OjbSuspect, failing - 1 - tried),
                        cause))
            return true;
    }
    return false;
}

static const OjbCause *oldest_named(const OjbCauses *found)
{
    for (unsigned i = 0; i < found->n_causes; i++) {
        if (!found->causes[i].superseded)
            return &found->causes[i];
    }
    return NULL;
}

static bool rests_on_passes(const Review *review)
{
    const OjbCause *cause = &review->cause;
    const OjbVariant applied = ojb_variant_with((OjbVariant){0}, cause->suspect);

    if (ojb_variant_equal(&cause->proof.pair.sides[OJB_SIDE_WITH], &applied))
        return false;
    /* After a mending, the cause has not been tried on the good end of the whole range. */
    return ojb_point_depth(&review->mended) == 0 ||
           try(review, applied, cause->proof.pair.sides[OJB_SIDE_WITHOUT]) != OJB_TRIAL_DIFFER;
}

static void revise(const Review *review, OjbCauses *found)
{
    OjbCause cause;

    if (!find_true_cause(review, &cause)) {
        *found = (OjbCauses){OJB_STATUS_INCONCLUSIVE, .ending = OJB_ENDING_HIDDEN};
        return;
    }
    *found = (OjbCauses){OJB_STATUS_FOUND, .causes = {cause}, .n_causes = 1};
    ojb_inquiry_tell(review->inquiry, &(OjbInquiryEvent){OJB_EVENT_HIDDEN, cause.suspect});
}

/* If the fault is older than the range, any commit may seem to bring it to the good end. */
static bool an_innocent_fails_too(Review *review)
{
    review->cause = *oldest_named(review->found);
    review->parent = (OjbVariant){0};
    sort_suspects(review);
    return a_witness_fails(review, CONTROLS, look_at_control);
}

void ojb_hiding_review(OjbInquiry *inquiry, OjbCauses *found)
{
    const OjbCause *cause = oldest_named(found);

    if (!cause || cause->basis == OJB_BASIS_SEARCH)
        return;
    g_autoptr(GArray) older = g_array_new(FALSE, FALSE, sizeof(OjbSuspect));
    g_autoptr(GArray) newer = g_array_new(FALSE, FALSE, sizeof(OjbSuspect));
    Review review = {inquiry,
                     found,
                     *cause,
                     inquiry->line.origin,
                     ojb_variant_without((OjbVariant){cause->failing}, cause->suspect),
                     older,
                     newer};

    /* A hunt that met nothing odd is spared the controls. */
    bool odd = found->n_causes > 1 || inquiry->line.clean;

    inquiry->line = (OjbLine){0};
    ojb_inquiry_start_line(inquiry, cause);
    inquiry->carried_bad = cause->bad;
    inquiry->carried_good = cause->good;
    sort_suspects(&review);
    const bool proven_alone = !rests_on_passes(&review);
    if (!proven_alone) {
        odd = a_witness_fails(&review, WITNESSES, look_at);
        if (odd)
            revise(&review, found);
    }
    if (odd && found->n_causes > 0 && an_innocent_fails_too(&review))
        *found = (OjbCauses){OJB_STATUS_INCONCLUSIVE, .ending = OJB_ENDING_ANY_CHANGE};
    if (inquiry->stopped && !proven_alone)
        *found = (OjbCauses){OJB_STATUS_RUNNING};
    found->stopped = inquiry->stopped;
}
