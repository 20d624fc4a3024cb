#pragma once

/* The ways in which a suspect may be the oldest cause. Each says which builds have the fault. */

#include "ledger.h"

/* A suspect at position 0 stands for none. */
typedef struct {
    OjbSuspect suspect;
    OjbPoint parent;    /* of the suspect, on the timeline */
    OjbSuspect partner; /* an earlier commit without which it does not fail */
    bool needs_several; /* such commits, which are not known */
    OjbSuspect other;   /* another cause of the same failure: a later one, unless it was mended */
    OjbSuspect mending; /* of that cause */
    double unknown;     /* the chance for each commit to be a further cause */
    double probability;
} OjbTheory;

/* The chance that the build has the fault. */
double ojb_theory_predict(const OjbTheory *theory, const OjbVariant *build);
/* Whether the suspect needs no other commit, and follows no mending. */
bool ojb_theory_acts_alone(const OjbTheory *theory);
/* Whether the bad end fails without the suspect too. */
bool ojb_theory_has_more_causes(const OjbTheory *theory);

/* What the inquiry has seen, which makes some theories likelier. */
typedef struct {
    bool mending;
    bool further_cause;
} OjbHints;

/* Neighbouring suspects of a chain that no build separates, and that share their theories. */
typedef struct {
    OjbSuspect first;
    OjbPoint parent; /* of the first */
    unsigned size;
} OjbBlock;

/* Of OjbBlock, for suspects in the timeline's order and for builds of OjbSeen. */
GArray *ojb_theories_blocks(const GArray *suspects, const GArray *builds);
/* The index of the block that the suspect is in. */
unsigned ojb_theories_block_of(const GArray *blocks, OjbSuspect suspect);
/* Of OjbTheory: those about a suspect of that block, with their prior probabilities. */
GArray *ojb_theories_list(const GArray *blocks, const GArray *builds, OjbSuspect suspect,
                          OjbHints hints);
