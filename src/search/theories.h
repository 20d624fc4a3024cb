#pragma once

/* The ways in which a suspect may bring the failure. Each says which builds have the fault. */

#include "ledger.h"

/* A suspect at position 0 stands for none. */
typedef struct {
    OjbSuspect suspect;
    OjbPoint parent;    /* of the suspect, on the timeline */
    OjbSuspect partner; /* an earlier commit without which it does not fail */
    bool needs_several; /* such commits, which are not known */
    OjbSuspect earlier; /* an older cause of the same failure */
    OjbSuspect mending; /* of that cause */
    double probability;
} OjbTheory;

/* The chance that the build has the fault. */
double ojb_theory_predict(const OjbTheory *theory, const OjbVariant *build);

/* Goes along the timeline, and knows the suspects so far. */
typedef struct {
    const GArray *builds; /* of OjbSeen */
    bool saw_mending;
    OjbPoint reached;
    GArray *cells; /* private */
} OjbTheories;

/* The builds are borrowed. */
OjbTheories ojb_theories_start(const GArray *builds, bool saw_mending);
void ojb_theories_clear(OjbTheories *theories);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbTheories, ojb_theories_clear)

/* Whether some build tells the chain's next suspect from the one before it. */
bool ojb_theories_differ(const OjbTheories *theories, unsigned chain);
/* Of OjbTheory: those about the chain's next suspect, with their prior probabilities. */
GArray *ojb_theories_list(const OjbTheories *theories, unsigned chain);
void ojb_theories_advance(OjbTheories *theories, unsigned chain);
