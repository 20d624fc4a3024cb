#pragma once

/* A variant is a point of a search with single suspects put on or taken off. */

#include "ojbisect/search/search.h"

#define OJB_MAX_CAUSES 6

typedef struct {
    OjbPoint point;
    OjbSuspect applied; /* unless it is at position 0 */
    OjbSuspect removed[OJB_MAX_CAUSES];
    unsigned n_removed;
    bool forced[OJB_MAX_CAUSES]; /* see ojb_variant_purged() */
} OjbVariant;

static inline bool ojb_suspect_equal(OjbSuspect a, OjbSuspect b)
{
    return a.chain == b.chain && a.position == b.position;
}

/* These two give a plain point wherever one has the same suspects, so that its build is shared. */
OjbVariant ojb_variant_with(OjbVariant variant, OjbSuspect suspect);
OjbVariant ojb_variant_without(OjbVariant variant, OjbSuspect suspect);
/*
 * The same, but later edits that stand in the way are undone too. If that build fails, the cause
 * is another commit. If it passes, the cause may be one of those edits, so it proves no blame.
 */
OjbVariant ojb_variant_purged(OjbVariant variant, OjbSuspect suspect);

bool ojb_variant_holds(const OjbVariant *variant, OjbSuspect suspect);
/* Whether nothing is put on or taken off. */
bool ojb_variant_is_plain(const OjbVariant *variant);
bool ojb_variant_equal(const OjbVariant *a, const OjbVariant *b);
/* Such as "3,5", "0+1.4" or "8,5-0.2". It is the same for equal variants. */
char *ojb_variant_text(const OjbVariant *variant);
