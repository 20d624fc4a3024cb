#pragma once

/* The sums of a summary. Each takes time in proportion to the records. */

#include "ojbisect/render/summary.h"
#include "ojbisect/runner/evidence.h"

/* Fills in builds, runs, entered and tally. */
void ojb_count_totals(OjbSummary *summary);
GArray *ojb_count_hosts(const GArray *events);
GArray *ojb_count_symptoms(const GArray *runs);
GArray *ojb_count_tested(const GArray *events, const char *question);

/* The passes and failures of a run or an entry. */
OjbTally ojb_event_tally(const OjbEvent *event);
/* A name that the events of one point in one question share. */
char *ojb_event_subject(const OjbEvent *event);
