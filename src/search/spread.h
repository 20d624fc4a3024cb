#pragma once

/*
 * A model in which each build has a failure rate of its own, as with a fault that depends on the
 * layout of the code. However often one build is run, it counts as one draw.
 */

#include "ojbisect/search/search.h"

typedef struct OjbSpreadModel OjbSpreadModel;

typedef enum {
    OJB_DRAWN_FREELY,
    OJB_DRAWN_FAILING, /* The bad end was picked because it fails, so that proves nothing. */
    OJB_DRAWN_PASSING, /* The good end was picked because it passed. */
} OjbDrawn;

OjbSpreadModel *ojb_spread_new(void);
void ojb_spread_free(OjbSpreadModel *spread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSpreadModel, ojb_spread_free)

/* `spoilage` is the chance that the build's runs say nothing about its sources. */
void ojb_spread_add(OjbSpreadModel *spread, OjbTally tally, OjbDrawn drawn, double spoilage);
/*
 * The log of the chance of the runs, up to a constant. `faults` has the chance that each build has
 * the fault. The builds without it fail less often, or never.
 */
double ojb_spread_log_likelihood(const OjbSpreadModel *spread, const double *faults);
