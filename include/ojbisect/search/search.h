#pragma once

/*
 * Along ordered chains, where does the failure start? Pure: no I/O, no clock, no git.
 *
 * A chain of length n has the positions 0 (the good end) to n (the bad end), and the suspects 1
 * to n. A point is a position on every chain, and is bad if it has reached the culprit. The belief
 * depends on the evidence alone, never on the order in which it came. The order tells only that the
 * failure has stopped showing.
 */

#include "ojbisect/base/outcome.h"
#include "ojbisect/search/point.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const double *weights; /* of the suspects, above 0, on one scale for all chains; NULL: all 1 */
    unsigned length;       /* may be 0 */
    bool needs_build;      /* points that agree on all such chains share a build */
} OjbChain;

typedef struct {
    const OjbChain *chains;
    unsigned n_chains;
    const unsigned *timeline; /* the chain that each step advances; NULL: one after the other */
    double base_prior;        /* that the good end already has the failure; may be 0 */
    double confidence;
    double rate_hint;        /* a failure rate measured elsewhere, or 0 */
    OjbTally known_bad;      /* earlier runs of bad subjects, which tell only of the rates */
    OjbTally known_good;     /* the same for good subjects */
    bool reproduced;         /* the bad end is known to be bad, so it need not be run first */
    bool noisy;              /* good points certainly fail at times, as with a cut in a score */
    bool prebuilt_only;      /* nothing can be built: only points marked READY can be run */
    unsigned reproduce_runs; /* passes at the bad end before giving up; 0: no limit */
    unsigned fixed_runs;     /* runs for each point; 0: the search picks the counts */
    double pass_threshold;   /* with fixed_runs; 0: derived from the rates at the two ends */
    bool nominates;          /* a trial follows, so the search ends as soon as one is worth it */
    bool ladder;             /* the bad end was seen to fail elsewhere, so it need not come first */
    bool one_good_run;       /* the good end is known from one pass, which a rare failure allows */
} OjbProblem;

typedef struct {
    double build;      /* seconds; unused if no chain needs a build */
    double run;        /* seconds, above 0 */
    unsigned runners;  /* runs at once, at least 1 */
    unsigned builders; /* builds at once, at least 1. With one runner nothing overlaps */
    /* May be NULL. What the point's build would cost now, as a share of `build`. */
    double (*build_share)(const OjbPoint *point, void *data);
    void *data;
} OjbCosts;

typedef enum {
    OJB_BUILD_UNTRIED,
    OJB_BUILD_STARTED,
    OJB_BUILD_READY, /* built, cached or imported; on the timeline or not */
    OJB_BUILD_BROKEN,
} OjbBuildState;

typedef struct OjbSearch OjbSearch;

/* Copies the problem. If no chain needs a build, every point is READY. */
OjbSearch *ojb_search_new(const OjbProblem *problem);
void ojb_search_free(OjbSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSearch, ojb_search_free)

/* Cheap enough to call after every run. */
void ojb_search_set_costs(OjbSearch *search, const OjbCosts *costs);
/* Applies to all points that share the build. */
void ojb_search_set_build(OjbSearch *search, const OjbPoint *point, OjbBuildState state);
/* The point cannot be tested, although it may build. It is worked around like a broken build. */
void ojb_search_skip(OjbSearch *search, const OjbPoint *point);
void ojb_search_unskip(OjbSearch *search, const OjbPoint *point);
/* Skips every point that has the chain at that position. Only for a search without evidence. */
void ojb_search_skip_position(OjbSearch *search, unsigned chain, unsigned position);

/* Evidence from `host`, which may be NULL. It does not imply that the point is still READY. */
void ojb_search_add(OjbSearch *search, const OjbPoint *point, const char *host, OjbTally tally);
/* A person's verdict. It is strong evidence, but never proof. */
void ojb_search_add_verdict(OjbSearch *search, const OjbPoint *point, bool bad);
/* Runs under way: add them when they start and subtract them when they end, however they end. */
void ojb_search_add_pending(OjbSearch *search, const OjbPoint *point, int runs);

typedef enum {
    OJB_ACTION_RUN,   /* the point is READY */
    OJB_ACTION_BUILD, /* the point is UNTRIED */
    OJB_ACTION_WAIT,  /* until something that was started ends */
    OJB_ACTION_DONE,  /* ojb_search_status() is no longer RUNNING */
} OjbActionKind;

typedef struct {
    OjbActionKind kind;
    OjbPoint point;
    unsigned runs; /* worth doing before planning again, at least 1; the caller may start fewer */
} OjbAction;

/*
 * What to start now, given whether a runner and a builder are free. Call it again after each start
 * and each end: it plans afresh only when that is worth the time. Never WAIT if nothing is under
 * way and both are free.
 */
OjbAction ojb_search_next(OjbSearch *search, bool can_run, bool can_build);
/* For a person, who wants to test each candidate only once: `runs` is enough to move on from it. */
OjbAction ojb_search_advise(OjbSearch *search);

/* Never OUT_OF_BUDGET or NOT_JIT. NOT_IN_RANGE means that the base hypothesis won. */
OjbStatus ojb_search_status(OjbSearch *search);

typedef struct {
    unsigned chain;
    unsigned position; /* 1 to the chain's length */
    double probability;
} OjbSuspect;

/* All suspects, as OjbSuspect, the likeliest first. With the base's probability they sum to 1. */
GArray *ojb_search_suspects(OjbSearch *search);
double ojb_search_base_probability(OjbSearch *search);
/* How many of the first suspects to name: those that add up to the confidence, or the group. */
unsigned ojb_search_shortlist(OjbSearch *search);

typedef struct {
    double mean;
    double low; /* low and high hold 95% between them */
    double high;
} OjbInterval;

typedef struct {
    OjbInterval bad;
    OjbInterval good;
} OjbRates;

OjbRates ojb_search_rates(OjbSearch *search);

/*
 * The runs of the points with the likeliest suspect and without it, and the problem's known ones.
 */
void ojb_search_sides(OjbSearch *search, OjbTally *bad, OjbTally *good);
/* Two points on either side of a suspect: tested ones if there are any, or else the timeline's. */
void ojb_search_bracket(const OjbSearch *search, OjbSuspect suspect, OjbPoint *failing,
                        OjbPoint *passing);

/* Evidence that no single change explains. */
typedef enum {
    OJB_MISFIT_NONE,
    OJB_MISFIT_COMES_AND_GOES, /* fixed and broken again */
    OJB_MISFIT_TWO_STEPS,      /* the rate rises more than once */
    OJB_MISFIT_FOLLOWS_HOST,   /* the host decides, not the commit */
    OJB_MISFIT_STOPPED,        /* points that used to fail no longer do */
} OjbMisfit;

OjbMisfit ojb_search_misfit(OjbSearch *search);
/* The hosts on which the failure does not show: their passes do not count. Avoid them. */
GStrv ojb_search_blind_hosts(OjbSearch *search);
/* A rough figure for a progress display: the seconds still to come. */
double ojb_search_remaining(OjbSearch *search);

typedef struct {
    double builds; /* means */
    double runs;
    double seconds;      /* wall time */
    double seconds_high; /* nine hunts in ten end sooner */
} OjbEstimate;

/*
 * Simulates the rest of the hunt from the present state, for a failure of that rate. Seeded, and
 * bounded in effort: about 20 ms for a usual range. It ignores reproduce_runs.
 */
OjbEstimate ojb_search_estimate(OjbSearch *search, double rate);
