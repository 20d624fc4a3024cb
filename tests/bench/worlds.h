#pragma once

/* Simulated hunts to a confirmed culprit, in worlds that need not fit the search's model. */

#include "ojbisect/search/causes.h"

typedef struct {
    const char *name;
    unsigned commits;
    double bad_rate;
    double good_rate;
    double second;      /* a second culprit adds this many times the bad rate */
    double burst;       /* minutes. The failure shows a fifth of the time, five times as often */
    double drift;       /* the rates change by this factor at a random time */
    double weak;        /* this share of the builds fails twenty times less often */
    double hidden;      /* this share never fails, although it has the fault. The bad end does */
    double sigma;       /* the spread of the builds' log-normal rates */
    double conflicts;   /* the chance that a commit cannot be put on, or taken off */
    bool no_culprit;    /* the good end has the fault already */
    bool spreads;       /* from a random time on, every build fails */
    bool needs_earlier; /* the culprit fails only together with an earlier commit */
    bool returns;       /* an earlier commit brought the failure, and another mended that */
    bool stale;         /* a build that is not clean keeps a passing build's output */
    bool reported;
    OjbTally start;    /* the runs that the bad end has had already, which are not charged */
    double build;      /* minutes; 0 for 20 */
    double run;        /* 0 for 5 */
    double confidence; /* 0 for the default */
} World;

typedef struct {
    double right;  /* shares of the hunts. Right is all the culprits, or not-in-range without one */
    double wrong;  /* an innocent commit was named */
    double denied; /* the culprit was said to be outside the range */
    double unanswered; /* nobody was named for any other reason */
    double builds;     /* means */
    double runs;
    double minutes;
    double error; /* the standard error of the mean minutes */
} Score;

/* A plain world. The floor is the bound that docs/benchmarks.md explains. */
typedef struct {
    World world;
    double floor;
    double most_minutes;
} Target;

#define SHORT_TARGETS 5
/* Those of 8 commits, whose cost is held to a limit. */
extern const Target short_targets[SHORT_TARGETS];

/* One hunt with one worker. The seed also places the culprit, evenly. */
Score hunt_in(const World *world, unsigned seed, OjbCauses *found);
Score hunts_in(const World *world, unsigned hunts);
