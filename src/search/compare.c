#include "ojbisect/search/compare.h"

#include <glib.h>
#include <math.h>

#define MOST_MORE_RUNS 1000000
/* Each look at growing counts is a new chance of error, so these looks ask for more. */
#define LOOKS 15

const char *const ojb_change_names[] = {"undecided", "fixed", "rarer", "same", "worse", NULL};

static double log_choose(double n, double k)
{
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
}

double ojb_chance_of_so_few(OjbTally before, OjbTally after)
{
    const double failures = (double)before.failures + after.failures;
    const double early = ojb_tally_runs(before);
    const double late = ojb_tally_runs(after);
    double chance = 0;

    /* Above the mean the terms first grow, and from there on they only shrink. */
    for (unsigned k = after.failures + 1; k > 0 && failures - (k - 1) <= early; k--) {
        const double term = exp(log_choose(late, k - 1) + log_choose(early, failures - (k - 1)) -
                                log_choose(early + late, failures));

        chance += term;
        if (k - 1 < failures * late / (early + late) && term <= 1e-12 * chance)
            break;
    }
    return MIN(chance, 1);
}

/* The logarithm of the ratio of two rates is close to normal. */
static bool is_within_twice(OjbTally before, OjbTally after, double error)
{
    const OjbTally sides[] = {before, after};
    double logs[2];
    double variance = 0;

    for (int i = 0; i < 2; i++) {
        const double failures = sides[i].failures + 0.5;

        logs[i] = log(failures / (ojb_tally_runs(sides[i]) + 1.0));
        variance += 1 / failures - 1 / (ojb_tally_runs(sides[i]) + 2.0);
    }
    return before.failures > 0 && after.failures > 0 &&
           erfc((G_LN2 - fabs(logs[0] - logs[1])) / sqrt(2 * variance)) / 2 <= error;
}

OjbChange ojb_change_of(OjbTally before, OjbTally after, double confidence)
{
    /* A chance of exactly the limit must not be lost to rounding. */
    const double error = (1 - confidence) * (1 + 1e-9);

    if (ojb_chance_of_so_few(before, after) <= error)
        return after.failures == 0 ? OJB_CHANGE_FIXED : OJB_CHANGE_RARER;
    if (ojb_chance_of_so_few(after, before) <= error)
        return OJB_CHANGE_WORSE;
    return is_within_twice(before, after, error) ? OJB_CHANGE_SAME : OJB_CHANGE_UNDECIDED;
}

bool ojb_change_is_settled(OjbTally before, OjbTally after, double confidence)
{
    const double error = 1 - confidence;

    /* A single failure after ends the hope of "fixed", so asking again gives it no new chance. */
    return ojb_change_of(before, after, 1 - error / 2) == OJB_CHANGE_FIXED ||
           ojb_change_of(before, after, 1 - error / 2 / LOOKS) != OJB_CHANGE_UNDECIDED;
}

static OjbTally grown(OjbTally tally, unsigned more)
{
    const unsigned runs = ojb_tally_runs(tally);
    const unsigned failures = runs ? (unsigned)((double)more * tally.failures / runs) : 0;

    return (OjbTally){tally.passes + more - failures, tally.failures + failures};
}

static unsigned least_runs(OjbTally before, OjbTally after, double confidence, bool on_before,
                           bool on_after)
{
    unsigned low = 0;
    unsigned high = 1;
    bool found = false;

    /* The number of runs doubles until it would decide, and is then found by bisection. */
    while (low < MOST_MORE_RUNS && (!found || high - low > 1)) {
        const unsigned more = found ? (low + high) / 2 : high;
        const bool decides =
            ojb_change_of(grown(before, on_before ? more : 0), grown(after, on_after ? more : 0),
                          confidence) != OJB_CHANGE_UNDECIDED;

        found |= decides;
        low = decides ? low : more;
        high = decides ? more : found ? high : 2 * more;
    }
    return found ? high : 0;
}

OjbMoreRuns ojb_runs_to_decide(OjbTally before, OjbTally after, double confidence)
{
    return (OjbMoreRuns){least_runs(before, after, confidence, true, false),
                         least_runs(before, after, confidence, false, true),
                         least_runs(before, after, confidence, true, true)};
}
