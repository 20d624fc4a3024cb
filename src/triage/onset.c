#include "onset.h"

#include <stdbool.h>

/* Each is the chance that a faulty JDK passes so many times in a row. */
#define APART_BELOW 0.01 /* Earlier failures had a cause of their own. */
#define QUIET_BELOW 0.2  /* A flaky test has stopped failing. */
#define GOOD_BELOW 0.05  /* The fault was not there yet. */
#define UNKNOWN_ABOVE 0.5

/*
 * The chance of that many passes in a row, under a beta distribution of the failure rate. One of
 * the failures is what made us look, so it says nothing about the rate.
 */
static double chance_of_passes(OjbTally seen, unsigned passes)
{
    double chance = 1;

    for (unsigned i = 1; i <= passes; i++)
        chance *= (double)(seen.passes + i) / (seen.failures + seen.passes + i);
    return chance;
}

/* Of the nights from `from` up to `to`, without that one. */
static OjbTally sum(const OjbTally *nights, unsigned from, unsigned to)
{
    OjbTally total = {0};

    for (unsigned i = from; i < to; i++) {
        total.failures += nights[i].failures;
        total.passes += nights[i].passes;
    }
    return total;
}

/* These two return -1 if there is no such night before `night`. */
static int failure_before(const OjbTally *nights, unsigned night)
{
    while (night > 0 && nights[night - 1].failures == 0)
        night--;
    return (int)night - 1;
}

static int pass_before(const OjbTally *nights, unsigned night)
{
    while (night > 0 && nights[night - 1].passes == 0)
        night--;
    return (int)night - 1;
}

/* Whether the failures up to `earlier` have another cause than those from `first` to `last`. */
static bool stand_apart(const OjbTally *nights, unsigned earlier, unsigned first, unsigned last)
{
    const unsigned streak_start = (unsigned)(pass_before(nights, earlier + 1) + 1);
    OjbTally around = sum(nights, first, last + 1);

    around.failures += sum(nights, streak_start, earlier + 1).failures;
    /* Two lone failures are what a rare one looks like, however far apart they are. */
    return around.failures > 2 &&
           chance_of_passes(around, sum(nights, earlier + 1, first).passes) < APART_BELOW;
}

static unsigned first_of_episode(const OjbTally *nights, unsigned last)
{
    unsigned first = last;

    for (int earlier; (earlier = failure_before(nights, first)) >= 0; first = (unsigned)earlier) {
        if (stand_apart(nights, (unsigned)earlier, first, last))
            break;
    }
    return first;
}

static bool has_stopped(OjbTally episode, unsigned passes_since)
{
    if (passes_since == 0)
        return false;
    return episode.passes == 0 || episode.failures < 2 ||
           chance_of_passes(episode, passes_since) < QUIET_BELOW;
}

/* The pass before `night`, unless the test failed that night or since. */
static int clean_pass_before(const OjbTally *nights, unsigned night)
{
    const int pass = pass_before(nights, night);

    return pass > failure_before(nights, night) ? pass : -1;
}

OjbOnset ojb_onset_find(const OjbTally *nights, unsigned count)
{
    const int last = failure_before(nights, count);

    if (last < 0)
        return (OjbOnset){OJB_ONSET_NONE};
    const unsigned first = first_of_episode(nights, (unsigned)last);
    const unsigned after = (unsigned)last + 1;
    if (has_stopped(sum(nights, first, after), sum(nights, after, count).passes))
        return (OjbOnset){OJB_ONSET_NONE};

    OjbOnset onset = {OJB_ONSET_OLD, first, .since = sum(nights, first, count)};
    int pass = clean_pass_before(nights, first);
    if (pass < 0)
        return onset;
    onset.last_pass = onset.good = (unsigned)pass;

    /* A flaky test may have passed by luck, so its last pass is a poor good end. */
    double luck = onset.since.passes == 0 ? 0 : 1;
    for (; pass >= 0 && luck >= GOOD_BELOW; pass = clean_pass_before(nights, onset.good)) {
        onset.good = (unsigned)pass;
        luck = chance_of_passes(onset.since, sum(nights, onset.good, first).passes);
    }
    if (luck <= UNKNOWN_ABOVE)
        onset.kind = OJB_ONSET_NEW;
    return onset;
}

unsigned ojb_onset_widen(const OjbTally *nights, unsigned first_failure, unsigned good)
{
    const unsigned wanted = 2 * (first_failure - good);

    for (int pass; first_failure - good < wanted && (pass = clean_pass_before(nights, good)) >= 0;)
        good = (unsigned)pass;
    return good;
}
