#pragma once

/* The failure rates that the belief ranges over, and their prior. */

#include "ojbisect/search/search.h"

#define OJB_RATES 24 /* falling from 1; the last is 0 */
#define OJB_NEVER (OJB_RATES - 1)
#define OJB_NOISES 6 /* rates of the good points for each rate of the bad ones */
#define OJB_LEVELS 20

/* Level k stands for "up to 2^k runs, stopping at the first failure". */
typedef struct {
    double rate[OJB_RATES];
    double log_fail[OJB_RATES];
    double log_pass[OJB_RATES];
    double fails[OJB_RATES][OJB_LEVELS]; /* the chance that a failure shows */
    double runs[OJB_RATES][OJB_LEVELS];  /* how many runs are made, on average */
    unsigned noise[OJB_NEVER][OJB_NOISES];
    double prior[OJB_NEVER][OJB_NOISES];
} OjbGrid;

void ojb_grid_init(OjbGrid *grid, const OjbProblem *problem);
/* Sums up a distribution over the grid. */
OjbInterval ojb_grid_interval(const OjbGrid *grid, const double *mass);
