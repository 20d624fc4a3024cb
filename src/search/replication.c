#include "replication.h"

#include "fit.h"
#include "replicas.h"

/* Worlds with odd builds are a small part of the prior, so they get a small part of the doubt. */
#define ODD_STRICTNESS 5.0
/* A round is a trial of two builds. Each doubling of the range allows two more. */
#define MOST_ROUNDS 10
/* After half the rounds, it is enough that the fault is older than the range with this chance. */
#define LIKELY_OLDER 0.9
/* After so many builds could not be made, only the range's own commits are tried. */
#define MOST_DEAD 12

static double doubt_of(const OjbInquiry *inquiry, const OjbBlame *blame)
{
    const bool odd = blame->story.odd || !ojb_fit_is_plain(blame->builds, blame->target);

    return (1 - inquiry->problem->confidence) / (odd ? ODD_STRICTNESS : 1);
}

const OjbVariant *ojb_replication_best(const OjbInquiry *inquiry, const OjbBlame *blame,
                                       OjbSide side)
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
static OjbTrialOutcome replicate(OjbInquiry *inquiry, const OjbBlame *blame, const GArray *replicas)
{
    const OjbVariant *with = ojb_replicas_choose(replicas, blame, OJB_SIDE_WITH);
    const OjbVariant *without = ojb_replicas_choose(replicas, blame, OJB_SIDE_WITHOUT);
    const OjbVariant *known = ojb_replication_best(inquiry, blame, OJB_SIDE_WITH);

    if (!with || (without && known &&
                  blame->older + 1 - ojb_blame_share(blame, with) < doubt_of(inquiry, blame) / 2))
        with = known;
    if (!without)
        without = ojb_replication_best(inquiry, blame, OJB_SIDE_WITHOUT);
    if (!with || !without)
        return OJB_TRIAL_RUNNING;
    const OjbTrialPair pair = ojb_trial_pair(*with, *without);
    const bool again = ojb_seen_find(blame->builds, with) && ojb_seen_find(blame->builds, without);

    /* Two old builds may have had their trial, which only a higher stake sets going again. */
    return ojb_inquiry_try(inquiry, &pair, again ? OJB_RIGOUR_VETO : OJB_RIGOUR_SAMPLE);
}

static void weigh_again(const OjbInquiry *inquiry, OjbBlame *blame)
{
    const OjbBlame fresh = ojb_blame_weigh(inquiry, &blame->story);

    ojb_blame_clear(blame);
    *blame = fresh;
}

OjbBlame ojb_replication_run(OjbInquiry *inquiry, const OjbStory *story, bool *ends_alike)
{
    OjbBlame blame = ojb_blame_weigh(inquiry, story);
    const unsigned most = MOST_ROUNDS + 2 * g_bit_storage(blame.suspects->len);
    bool tried_ends = inquiry->line.n_removed > 0;

    *ends_alike = false;
    for (unsigned rounds = 0, dead = 0; rounds < most && dead < 2 * MOST_DEAD && !*ends_alike;) {
        if (blame.older > OJB_LIKELIER && !tried_ends) {
            tried_ends = true;
            /* If the good end fails as often, no further build can bring a culprit back. */
            *ends_alike =
                ojb_trial_goes_against(ojb_inquiry_try_ends(inquiry, OJB_RIGOUR_THOROUGH));
            weigh_again(inquiry, &blame);
            continue;
        }
        g_autoptr(GArray) replicas =
            ojb_replicas_list(inquiry, &blame, inquiry->lab->published_only || dead >= MOST_DEAD);
        const double open = blame.older + ojb_replicas_reach(replicas, &blame);

        if (replicas->len == 0 || open <= doubt_of(inquiry, &blame) * blame.target.probability ||
            blame.older >= (rounds < most / 2 ? inquiry->problem->confidence : LIKELY_OLDER))
            break;
        if (rounds + dead == 0)
            ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_REVIEWED, blame.target});
        const OjbTrialOutcome outcome = replicate(inquiry, &blame, replicas);
        if (outcome == OJB_TRIAL_RUNNING)
            break;
        if (outcome == OJB_TRIAL_UNTESTABLE) {
            dead++;
            continue;
        }
        rounds++;
        weigh_again(inquiry, &blame);
    }
    return blame;
}
