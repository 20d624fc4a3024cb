#include "replicas.h"

#include "fit.h"

#include <math.h>

/* In a long range, only the commits so near to an end or to the target are used, and a sample. */
#define NEAR 10
#define SAMPLE 16
/* The target has to predict a build's outcome about this surely, or the build tells little. */
#define SURE 0.8
/* A commit that is made may conflict or not build, so it has to tell a little more. */
#define MADE_PENALTY 0.002
/* A build gets more runs while one with the fault would pass as often with this chance. */
#define LUCKY_PASSES 0.003
/* Such a build is no new draw, so it has to tell much more. */
#define SEEN_PENALTY 0.01

typedef struct {
    const OjbInquiry *inquiry;
    const OjbBlame *blame;
    OjbVariant own; /* the build of the target on the timeline */
    bool only_published;
    GArray *replicas;
} Listing;

/* Whether the build has failed, or has passed too often for the usual rate of the fault. */
static bool is_placed(const OjbInquiry *inquiry, const OjbSeen *seen)
{
    const OjbTally bad = inquiry->carried_bad;

    return seen->verdict != 0 || seen->tally.failures > 0 ||
           pow((bad.passes + 0.01) / (ojb_tally_runs(bad) + 0.01), seen->tally.passes) <
               LUCKY_PASSES;
}

/* Stale output or a busy machine may have spoiled the build, which a clean one will show. */
static bool may_be_spoiled(const OjbBlame *blame, const OjbSeen *seen)
{
    return !seen->clean && ojb_fit_stands_out(blame->builds, blame->target, seen);
}

static void offer(const Listing *listing, OjbVariant variant)
{
    variant = ojb_line_take_off(&listing->inquiry->line, variant);
    const OjbSeen *seen = ojb_seen_find(listing->blame->builds, &variant);

    if ((listing->only_published && !ojb_variant_is_plain(&variant)) ||
        (seen && is_placed(listing->inquiry, seen) && !may_be_spoiled(listing->blame, seen)) ||
        ojb_inquiry_is_dead(listing->inquiry, &variant))
        return;
    g_array_append_val(listing->replicas, variant);
}

static OjbVariant with(OjbVariant variant, OjbSuspect suspect)
{
    return ojb_variant_holds(&variant, suspect) ? variant : ojb_variant_with(variant, suspect);
}

/* The builds that can be made with another suspect, whose own build is at that point. */
static void offer_around(const Listing *listing, OjbSuspect other, OjbVariant own)
{
    const OjbSuspect target = listing->blame->target;
    const OjbVariant child = listing->own;
    const OjbVariant parent = ojb_variant_without(child, target);

    offer(listing, with(own, target));
    offer(listing, ojb_variant_without(own, target));
    offer(listing, own);
    if (ojb_suspect_equal(other, target) || ojb_line_takes_off(&listing->inquiry->line, other))
        return;
    offer(listing, with((OjbVariant){0}, other));
    offer(listing, ojb_variant_without((OjbVariant){listing->inquiry->end}, other));
    offer(listing, ojb_variant_without(parent, other));
    offer(listing, with(parent, other));
    offer(listing, with(child, other));
}

GArray *ojb_replicas_list(const OjbInquiry *inquiry, const OjbBlame *blame, bool only_published)
{
    const Listing listing = {inquiry,
                             blame,
                             {ojb_inquiry_point_of(inquiry, blame->target)},
                             only_published,
                             g_array_new(FALSE, FALSE, sizeof(OjbVariant))};
    const unsigned middle = ojb_point_depth(&listing.own.point);
    OjbPoint point = {0};

    offer(&listing, (OjbVariant){0});
    offer(&listing, with((OjbVariant){0}, blame->target));
    for (unsigned i = 0; i < blame->suspects->len; i++) {
        const OjbSuspect other = g_array_index(blame->suspects, OjbSuspect, i);

        point.at[other.chain]++;
        if (i < NEAR || i + NEAR >= blame->suspects->len ||
            (i + NEAR > middle && i < middle + NEAR) ||
            i % (blame->suspects->len / SAMPLE + 1) == 0)
            offer_around(&listing, other, (OjbVariant){point});
    }
    for (unsigned i = 0; i < blame->builds->len; i++)
        offer(&listing, g_array_index(blame->builds, OjbSeen, i).variant);
    return listing.replicas;
}

const OjbVariant *ojb_replicas_choose(const GArray *replicas, const OjbBlame *blame, OjbSide side)
{
    const OjbVariant *best = NULL;
    double least = INFINITY;

    for (unsigned i = 0; i < replicas->len; i++) {
        const OjbVariant *replica = &g_array_index(replicas, OjbVariant, i);

        if (ojb_variant_holds(replica, blame->target) != (side == OJB_SIDE_WITH))
            continue;
        const OjbSeen *seen = ojb_seen_find(blame->builds, replica);
        if (seen && may_be_spoiled(blame, seen))
            return replica;
        const double fault = ojb_blame_predict(blame, replica);
        const double sure = side == OJB_SIDE_WITH ? fault : 1 - fault;
        /* The best build halves the suspects, as in a bisection. */
        const double loss = fabs(ojb_blame_share(blame, replica) - 0.5) + 4 * MAX(SURE - sure, 0) +
                            (ojb_variant_is_plain(replica) ? 0 : MADE_PENALTY) +
                            (seen ? SEEN_PENALTY : 0);

        if (loss < least) {
            least = loss;
            best = replica;
        }
    }
    return best;
}

double ojb_replicas_reach(const GArray *replicas, const OjbBlame *blame)
{
    double reach = 0;

    for (unsigned s = 0; s < blame->suspects->len; s++) {
        const OjbSuspect suspect = g_array_index(blame->suspects, OjbSuspect, s);
        bool separated = false;

        for (unsigned i = 0; i < replicas->len && !separated; i++) {
            const OjbVariant *replica = &g_array_index(replicas, OjbVariant, i);

            separated =
                ojb_variant_holds(replica, suspect) != ojb_variant_holds(replica, blame->target);
        }
        reach += separated ? suspect.probability : 0;
    }
    return reach;
}
