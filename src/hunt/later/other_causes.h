#pragma once

/* A build that has another of the hunt's culprits fails anyway, so the later stages take it off. */

#include "../hunter.h"

#include "ojbisect/search/variant.h"

/* The point without the culprits that it holds, except for the hunter's own. */
OjbVariant ojb_other_causes_variant(const OjbHunter *hunter, const OjbPoint *point);
/* Whether the point holds any. */
bool ojb_other_causes_reach(const OjbHunter *hunter, const OjbPoint *point);
/* Takes those that the point holds off a candidate that was derived from it. */
OJB_MUST_CHECK bool ojb_other_causes_remove(const OjbHunter *hunter, const OjbPoint *point,
                                            OjbCandidate *candidate, GError **error);
/* The candidate at a point, without the other causes. */
OjbCandidate *ojb_other_causes_candidate(const OjbHunter *hunter, const OjbPoint *point,
                                         GError **error);
