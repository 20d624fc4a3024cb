#pragma once

/* Between stored records and a search. */

#include "ojbisect/search/search.h"
#include "ojbisect/store/records.h"

/* So many runs in a row that are no evidence skip a point. */
#define OJB_MAX_STREAK 10

/* A point's runs in a row that were no evidence, after one more run. OJB_MAX_STREAK is final. */
unsigned ojb_streak_after(unsigned streak, const OjbRun *run);

/* Adds the runs, entries, skips and broken builds of one question. `required` is never skipped. */
void ojb_evidence_feed(const OjbRecords *records, const OjbPoint *required, OjbSearch *search);
typedef void (*OjbEvidenceFunc)(const OjbPoint *point, OjbTally tally, void *data);
/* Visits every run that is evidence, and every reported tally. */
void ojb_evidence_each(const OjbRecords *records, OjbEvidenceFunc func, void *data);
/* The passes and failures, reported ones too, at a point. */
OjbTally ojb_evidence_at(const OjbRecords *records, const OjbPoint *point);

/* Whether it has a build command, or a farm that needs none. */
bool ojb_recipe_can_build(const OjbRecipe *recipe);
/* The runs at once that were asked for. */
unsigned ojb_recipe_jobs(const OjbRecipe *recipe);
/* The recipe's costs, or else the measured ones, or else a guess. */
OjbCosts ojb_evidence_costs(const OjbRecipe *recipe, const OjbTotals *totals);
/* A problem with the recipe's confidence, rate and limit on reproducing, and no chains yet. */
OjbProblem ojb_evidence_problem(const OjbRecipe *recipe);
