#pragma once

#include "rates.h"

#include "ojbisect/search/variant.h"

#include <math.h>

/* What never changes. Shared by the copies of a search. */
typedef struct {
    OjbProblem problem; /* without its pointers */
    OjbGrid grid;
    unsigned length; /* of the timeline */
    OjbPoint end;
    bool needs_build[OJB_MAX_CHAINS];
    bool any_build;
    bool all_build;
    double *reached[OJB_MAX_CHAINS];    /* the prior of the suspects up to each position */
    unsigned *heaviest[OJB_MAX_CHAINS]; /* per block of positions, the one of the largest prior */
    bool *skipped[OJB_MAX_CHAINS];      /* by position; NULL if none is */
    unsigned *timeline;                 /* (length + 1) rows of n_chains positions */
    double doubt;                       /* the probability that an answer may leave to the others */
} OjbLayout;

#define OJB_BLOCK 64

/* All that is known of one point. */
typedef struct {
    OjbPoint point;
    OjbTally tally;
    int verdict; /* those for "bad" less those for "good" */
    int pending;
    OjbBuildState state;
    bool skipped;
    bool can_fail; /* It is the bad end, or holds a point that has failed. Set once it has runs. */
} OjbMark;

/* A build that trials have run. It need not be a point of the search. */
typedef struct {
    OjbVariant variant;
    OjbPoint origin; /* the search's good end, in the variant's positions */
    OjbTally tally;
    int verdict;
    double logs[OJB_RATES]; /* of the tally's likelihood at each rate */
} OjbTried;

typedef struct {
    char *name;
    unsigned failures;
    GArray *passes;   /* of unsigned, by mark; may be shorter than the marks */
    double blindness; /* the probability that the failure cannot show here; part of the belief */
} OjbHost;

/* Neighbouring suspects that no tested point separates. The first cell is the base, at 0. */
typedef struct {
    unsigned chain;
    unsigned first;
    unsigned last;
    double prior;
    double mass;
    double bad[OJB_RATES];  /* given the cell, the distribution of the bad points' rate */
    double good[OJB_RATES]; /* and that of the good points */
    OjbPoint company;       /* with several chains, the last commits that can be its partner */
    double partner;         /* the probability that passes of points which lack them mean nothing */
    bool grouped;           /* see ojb_group_find() */
} OjbCell;

typedef struct {
    GArray *tested; /* copies of the marks with evidence, which can be few among many */
    GArray *cells;
    unsigned heaviest; /* a cell */
    unsigned leader_cell;
    OjbSuspect leader; /* at position 0 for the base */
    double rate;       /* of the bad points: the mean */
} OjbBelief;

/* A point that can be tested. */
typedef struct {
    OjbPoint point;
    OjbBuildState state;
    double chance; /* that it builds and gives evidence */
    double mass;   /* the probability that it is bad */
    bool tested;
} OjbExperiment;

/* Tests of up to 2^lowest runs, and of twice as many, and so on. */
#define OJB_WINDOW 8
typedef struct {
    unsigned lowest;
    /* Private to gain.c. */
    unsigned levels;
    double failure_worth;
    GArray *cells;
} OjbOutlook;

struct OjbSearch {
    OjbLayout *layout;
    OjbCosts costs;
    unsigned reproduce_runs; /* as in the problem, but an estimate lifts the limit */
    GArray *marks;
    GArray *tried;
    GPtrArray *hosts;
    OjbTally heard;   /* the runs of points that can fail, up to the last failure */
    unsigned silence; /* their passes since then */

    /* Derived from the above when first asked for. */
    OjbBelief belief;
    GArray *options;
    OjbOutlook outlook;
    OjbStatus status;
    struct {
        bool belief;
        bool options;
        bool outlook;
        bool status;
    } fresh;
};

static inline OjbMark *ojb_mark_at(const OjbSearch *search, unsigned i)
{
    return &g_array_index(search->marks, OjbMark, i);
}

static inline OjbTried *ojb_tried_at(const OjbSearch *search, unsigned i)
{
    return &g_array_index(search->tried, OjbTried, i);
}

static inline const OjbMark *ojb_tested_at(const OjbSearch *search, unsigned i)
{
    return &g_array_index(search->belief.tested, OjbMark, i);
}

static inline OjbCell *ojb_cell_at(const OjbBelief *belief, unsigned i)
{
    return &g_array_index(belief->cells, OjbCell, i);
}

static inline bool ojb_mark_is_tested(const OjbMark *mark)
{
    return ojb_tally_runs(mark->tally) > 0 || mark->verdict != 0;
}

static inline bool ojb_mark_is_dead(const OjbMark *mark)
{
    return mark->skipped || mark->state == OJB_BUILD_BROKEN;
}

/* Whether the point has reached all the cell's suspects. A tested point has all or none. */
static inline bool ojb_cell_is_in(const OjbCell *cell, const OjbPoint *point)
{
    return point->at[cell->chain] >= cell->last;
}

/* The share of the cell's suspects that the point has reached. */
static inline double ojb_cell_share(const OjbLayout *layout, const OjbCell *cell,
                                    const OjbPoint *point)
{
    const unsigned at = point->at[cell->chain];
    const double *reached = layout->reached[cell->chain];

    if (at >= cell->last)
        return 1;
    return at < cell->first ? 0 : (reached[at] - reached[cell->first - 1]) / cell->prior;
}

/* The entropy of a biased coin, in nats. */
static inline double ojb_entropy(double p)
{
    return p > 0 && p < 1 ? -p * log(p) - (1 - p) * log(1 - p) : 0;
}

/* search.c */

/* In the copy nothing is under way: runs are dropped, and builds have ended well. */
OjbSearch *ojb_search_copy(const OjbSearch *search);
OjbPoint ojb_layout_point(const OjbLayout *layout, unsigned step);
/* How many suspects the point has reached. */
unsigned ojb_layout_step(const OjbLayout *layout, const OjbPoint *point);
/* The step at which the timeline reaches that position. */
unsigned ojb_layout_step_to(const OjbLayout *layout, unsigned chain, unsigned position);
bool ojb_layout_is_on_timeline(const OjbLayout *layout, const OjbPoint *point);
double ojb_layout_prior(const OjbLayout *layout, unsigned chain, unsigned position);
/* The position of the largest prior within first to last. */
unsigned ojb_layout_heaviest(const OjbLayout *layout, unsigned chain, unsigned first,
                             unsigned last);
bool ojb_layout_same(const OjbLayout *layout, const OjbPoint *a, const OjbPoint *b);
/* Whether b has reached all that a has. */
bool ojb_layout_precedes(const OjbLayout *layout, const OjbPoint *a, const OjbPoint *b);
/* The point's mark, or what it would be. */
OjbMark ojb_search_look_up(const OjbSearch *search, const OjbPoint *point);
bool ojb_search_is_testable(const OjbSearch *search, const OjbMark *mark);

unsigned ojb_search_failures(const OjbSearch *search);
bool ojb_search_has_dead(const OjbSearch *search);
/* Whether some points cannot be built or tested. */
bool ojb_search_has_obstacles(const OjbSearch *search);
/* A probability so small that it does not stand in the way of an answer, for all suspects. */
double ojb_layout_mistake(const OjbLayout *layout);

/* belief.c */

const OjbBelief *ojb_belief(OjbSearch *search);
/* The odds that the good end has the failure, before any evidence but that of its rate. */
double ojb_belief_base_odds(OjbSearch *search);
/* The probability that the point is bad. */
double ojb_belief_mass(OjbSearch *search, const OjbPoint *point);

/* findings.c */

/* Puts the likeliest OjbSuspect first. */
void ojb_suspects_sort(GArray *suspects);

/* tried.c */

void ojb_tried_add(OjbSearch *search, const OjbVariant *variant, const OjbPoint *origin,
                   OjbTally tally, int verdict);
/* The last suspect, up to `last`, that no tried build separates from `first`. */
unsigned ojb_tried_cut(const OjbSearch *search, unsigned chain, unsigned first, unsigned last);
/* Adds to the cell's log likelihoods by rate, and returns the log of the verdicts' chance. */
double ojb_tried_weigh(const OjbSearch *search, const OjbCell *cell, double *bad, double *good);
/* Adds the runs of the builds that hold the suspect, and of those that do not. */
void ojb_tried_sides(const OjbSearch *search, OjbSuspect suspect, OjbTally *bad, OjbTally *good);

/* partner.c */

/* Sets the cell's `company`. */
void ojb_partner_locate(const OjbSearch *search, OjbCell *cell);
/* Whether the point holds the cell, but not all that its failure may need. */
bool ojb_partner_may_lack(const OjbLayout *layout, const OjbCell *cell, const OjbPoint *point);
/* That a failure needs a partner, before any evidence. */
double ojb_partner_odds(const OjbSearch *search);

/* hosts.c */

void ojb_host_free(OjbHost *host);
OjbHost *ojb_host_copy(const OjbHost *host);
void ojb_hosts_add(OjbSearch *search, const char *name, unsigned mark, OjbTally tally);
/* Corrects log likelihoods, by rate, for the hosts that may be unable to fail. */
void ojb_hosts_discount(const OjbSearch *search, const OjbCell *cell, double *log_likelihood);
/* Sets each host's blindness from the cells. */
void ojb_hosts_judge(OjbSearch *search);
/* The mark's runs without those of hosts that are probably blind. */
OjbTally ojb_hosts_tally(const OjbSearch *search, const OjbMark *mark);
/* Whether much rests on the passes of a host that has not yet had its chance to fail. */
bool ojb_hosts_need_proof(OjbSearch *search);

/* Whether nearly all runs land on blind hosts, so that the search gets nowhere. */
bool ojb_hosts_are_hopeless(OjbSearch *search);

/* group.c */

/* The heaviest cell, and all that no point which was and can be tested separates from it. */
typedef struct {
    double mass;
    unsigned size; /* the base counts */
    bool mixed;    /* of several chains */
} OjbGroup;

/* Sets `grouped` in the cells, which the other two functions read. */
OjbGroup ojb_group_find(OjbSearch *search);
bool ojb_group_is_split(const OjbSearch *search, const OjbPoint *point);
/* Whether so many points within the group were dead that no more are tried. */
bool ojb_group_is_hopeless(const OjbSearch *search, OjbGroup group, bool only_skipped);

/* breakage.c */

bool ojb_mark_has_worked(const OjbLayout *layout, const OjbMark *mark);
/* The likely causes of the dead points. */
GArray *ojb_breakage_find(const OjbSearch *search);
/* The chance that none of them affects the point. */
double ojb_breakage_spares(const GArray *troubles, const OjbMark *mark);

/* candidates.c */

/* Of OjbOption: a few dozen points that are worth weighing, and all that are at hand. */
const GArray *ojb_options(OjbSearch *search);
/* Where the failure is first looked for: the bad end, or what comes closest. False if nowhere. */
bool ojb_options_bad_end(OjbSearch *search, OjbMark *mark);

/* gain.c */

typedef struct {
    double nats;  /* the information about the culprit */
    double proof; /* what it adds, beyond that, to the proof which only runs can give */
    double runs;
} OjbGain;

const OjbOutlook *ojb_outlook(OjbSearch *search);
GArray *ojb_outlook_cells_new(void);
/* The expected result of up to 2^(lowest + level) runs; level is below OJB_WINDOW. */
OjbGain ojb_gain(OjbSearch *search, const OjbPoint *point, unsigned level);

/* fixed.c */

/* The most runs that the point's verdict can still take; 0 once it is settled. */
unsigned ojb_fixed_lacking(const OjbSearch *search, const OjbMark *mark);
/* A point that has to be settled before any other is chosen. */
bool ojb_fixed_due(OjbSearch *search, OjbMark *mark);
/* The next point to settle, if another one can help. */
bool ojb_fixed_choose(OjbSearch *search, OjbMark *mark);

/* contrast.c */

/* At the tally's own rate. */
double ojb_tally_log_likelihood(OjbTally tally);
/* The log of the likelihood ratio for two rates against one. */
double ojb_tallies_contrast(OjbTally a, OjbTally b);
/* Whether the belief is sure of a commit whose runs do not yet differ from its parent's. */
bool ojb_contrast_lacks(OjbSearch *search, OjbMark *next);

/* misfit.c */

/* *strength is the log of the likelihood ratio by which the evidence misfits. */
OjbMisfit ojb_misfit(OjbSearch *search, double *strength);

/* silence.c */

/* To be called once the tally is added to the mark. */
void ojb_silence_add(OjbSearch *search, OjbMark *mark, const char *host, OjbTally tally);
bool ojb_silence_is_too_long(const OjbSearch *search);

/* status.c */

bool ojb_status_is_reproduced(const OjbSearch *search);
