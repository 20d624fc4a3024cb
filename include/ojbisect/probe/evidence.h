#pragma once

/* Between stored records and a search. */

#include "ojbisect/search/search.h"
#include "ojbisect/store/records.h"

/* So many runs in a row that are no evidence skip a point. */
#define OJB_MAX_STREAK 10

/* "3,0,5", without the zeros at the end. */
char *ojb_point_text(const OjbPoint *point);
OjbPoint ojb_point_parse(const char *text);
bool ojb_point_equal(const OjbPoint *a, const OjbPoint *b);

/* Adds the runs, entries, skips and broken builds of one question. `vital` is never skipped. */
void ojb_evidence_feed(const OjbRecords *records, const OjbPoint *vital, OjbSearch *search);
/* The passes and failures, reported ones too, at a point. */
OjbTally ojb_evidence_at(const OjbRecords *records, const OjbPoint *point);

/* The recipe's costs, or else the measured ones, or else a guess. */
OjbCosts ojb_evidence_costs(const OjbRecipe *recipe, const OjbTotals *totals);
/* A problem with the recipe's confidence, rate and limit on reproducing, and no chains yet. */
OjbProblem ojb_evidence_problem(const OjbRecipe *recipe);
