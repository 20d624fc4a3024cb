#pragma once

/* The scores of two clean builds, measured in turns. */

#include "../hunter.h"

#include "ojbisect/search/causes.h"
#include "ojbisect/search/stats.h"

typedef enum {
    OJB_GAP_UNFINISHED, /* the budget ran out */
    OJB_GAP_UNTESTABLE,
    OJB_GAP_SMALL,
    OJB_GAP_LARGE, /* the side WITH scores worse, beyond chance and by at least what was asked */
} OjbGapKind;

typedef struct {
    OjbGapKind kind;
    OjbTrialPair pair;
    OjbSpread scores[2]; /* by OjbSide */
    OjbTally tallies[2]; /* as the cut judged them */
    double size;         /* by how much the side WITH is worse */
} OjbGap;

/* With zeros, the runs go on until the scores differ or the limit on them is reached. */
typedef struct {
    double least;     /* a smaller gap is never LARGE */
    double sought;    /* the runs go on until a gap of this size would have shown */
    unsigned sitting; /* another number gives new runs of the same two builds */
} OjbGapScale;

OJB_MUST_CHECK bool ojb_gap_measure(const OjbHunter *hunter, OjbVariant with, OjbVariant without,
                                    OjbGapScale scale, OjbGap *gap, GError **error);
/* The scores of the runs at a point, as doubles. */
GArray *ojb_scores_at(const OjbRecords *records, const OjbPoint *point);
