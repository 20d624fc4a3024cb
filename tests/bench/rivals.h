#pragma once

/* Simulated hunts by the product's search and by the methods that it is compared with. */

#include <stdbool.h>

typedef struct {
    const char *name;
    unsigned commits;
    double bad_rate;
    double good_rate;
    double build; /* minutes */
    double run;
} Case;

typedef struct {
    double right;  /* the share of hunts that named the culprit */
    double builds; /* this and the rest are means */
    double runs;
    double minutes; /* of wall time */
} Result;

/* Plain bisection that runs a commit up to `runs` times, and calls it bad at so many failures. */
typedef struct {
    unsigned runs;
    unsigned failures;
} Repeats;

/* The fewest runs that are right 99 times in 100, knowing the case's rates. */
Repeats repeats_told(const Case *verdict);
Result hunt_by_repeats(const Case *verdict, Repeats repeats, unsigned hunts);
/* If `cost_blind`, the search is told that builds take no time, and pays for them all the same. */
Result hunt_by_search(const Case *verdict, unsigned workers, bool cost_blind, unsigned hunts);
