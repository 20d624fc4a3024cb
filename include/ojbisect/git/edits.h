#pragma once

/* Which lines a change adds and removes, to see how a later change deals with them. */

#include "ojbisect/git/change.h"

typedef struct OjbEdits OjbEdits;

OjbEdits *ojb_edits_read(OjbHistory *history, const char *component, OjbChange change,
                         GError **error);
void ojb_edits_free(OjbEdits *edits);

/* From the weakest to the strongest. */
typedef enum {
    OJB_OVERLAP_NONE,
    OJB_OVERLAP_SAME_FILE,
    OJB_OVERLAP_REWRITES, /* it removes a line that the earlier added, or puts one back */
    OJB_OVERLAP_UNDOES,   /* in one file, it takes back at least half of what the earlier did */
} OjbOverlap;

OjbOverlap ojb_edits_overlap(const OjbEdits *earlier, const OjbEdits *later);
