#pragma once

/* Does a build fail less often than an earlier one? Pure, like the search. */

#include "ojbisect/base/outcome.h"

#include <stdbool.h>

typedef enum {
    OJB_CHANGE_UNDECIDED,
    OJB_CHANGE_FIXED, /* There is no failure after, and that is no chance. */
    OJB_CHANGE_RARER,
    OJB_CHANGE_SAME, /* The rate has neither halved nor doubled. */
    OJB_CHANGE_WORSE,
} OjbChange;

extern const char *const ojb_change_names[];

/* How often equal rates give so few of the failures to `after`, by Fisher's exact test. */
double ojb_chance_of_so_few(OjbTally before, OjbTally after);
OjbChange ojb_change_of(OjbTally before, OjbTally after, double confidence);
/* Whether more runs are needless. It allows for being asked after every run. */
bool ojb_change_is_settled(OjbTally before, OjbTally after, double confidence);

/* The further runs that would decide, if the rates stay as seen. 0 where no number would. */
typedef struct {
    unsigned before; /* on that side alone */
    unsigned after;
    unsigned both; /* on each of the two */
} OjbMoreRuns;

OjbMoreRuns ojb_runs_to_decide(OjbTally before, OjbTally after, double confidence);
