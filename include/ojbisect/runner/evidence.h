#pragma once

/* Turns stored records into the input of a search. */

#include "ojbisect/search/search.h"
#include "ojbisect/store/records.h"

/* A point is skipped after this many unusable runs in a row. */
#define OJB_MAX_STREAK 10

/* Decides from a question's runs, in their order, which of its points to skip. */
typedef struct {
    bool early; /* three runs are enough, until some point has had both usable and unusable ones */
    bool counts_others; /* other failures are usable */
    GHashTable *points; /* private; starts as NULL */
} OjbSkipRule;

/* True for the one run after which its point is skipped. Lost runs do not count. */
bool ojb_skip_rule_add(OjbSkipRule *rule, const OjbRun *run);
void ojb_skip_rule_clear(OjbSkipRule *rule);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbSkipRule, ojb_skip_rule_clear)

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
