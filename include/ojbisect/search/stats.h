#pragma once

/* Statistics of one or two subjects. Pure, like the search. */

#include "ojbisect/search/search.h"

/* The measured failure rate with its exact 95% interval. No runs give 0 within 0 to 1. */
OjbInterval ojb_stats_rate(OjbTally tally);

/*
 * How many passes in a row show, at that confidence, that a subject no longer fails as the `bad`
 * runs did. It allows for the rate being uncertain. `bad` holds at least one failure.
 */
unsigned ojb_stats_runs_to_clear(OjbTally bad, double confidence);

typedef struct {
    unsigned count;
    double median;
    double low; /* low and high are the quartiles */
    double high;
    double error; /* the standard error of the median */
} OjbSpread;

/* All is NAN without scores. */
OjbSpread ojb_stats_spread(const double *scores, unsigned count);

/* Where scores turn from passing to failing. */
typedef struct {
    double cut;
    bool high_is_bad;
} OjbCut;

/*
 * Whether the scores of the two ends differ at that confidence, and if so where to cut. Meant to
 * be asked again after every few runs: it allows for that, and for outliers.
 */
bool ojb_stats_cut(const double *good, unsigned n_good, const double *bad, unsigned n_bad,
                   double confidence, OjbCut *cut);
