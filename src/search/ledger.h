#pragma once

/* All the runs of an inquiry by build, whichever search or trial made them. */

#include "ojbisect/search/causes.h"

typedef struct OjbLedger OjbLedger;

typedef struct {
    OjbVariant variant;
    OjbTally tally;
    int verdict; /* above 0 if a person called it bad, and below 0 if good */
    bool clean;  /* some of the evidence is of a clean build */
} OjbSeen;

OjbLedger *ojb_ledger_new(void);
void ojb_ledger_free(OjbLedger *ledger);

/* These two replace what an earlier call gave for the same search or pair. */
void ojb_ledger_note_search(OjbLedger *ledger, const OjbLine *line, const OjbSearch *search);
void ojb_ledger_note_trial(OjbLedger *ledger, const OjbTrialPair *pair, const OjbTrial *trial);

/* Of OjbSeen. Once a search has used clean builds, the others are left out as spoiled. */
GArray *ojb_ledger_builds(const OjbLedger *ledger);
/* NULL if the variant is not among those builds. */
OjbSeen *ojb_seen_find(const GArray *builds, const OjbVariant *variant);

static inline bool ojb_seen_fails(const OjbSeen *seen)
{
    return seen->tally.failures > 0 || seen->verdict > 0;
}
