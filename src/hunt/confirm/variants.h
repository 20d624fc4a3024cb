#pragma once

/* From the search's variants to commits, and to words. */

#include "../hunter.h"

#include "ojbisect/git/change.h"
#include "ojbisect/search/causes.h"

/* Whether the hunt can by itself build commits that it makes, such as the bad end without one. */
bool ojb_variants_can_be_built(const OjbHunter *hunter);
/* *candidate is NULL if it is skipped, if a change conflicts, or if the farm cannot fetch it. */
OJB_MUST_CHECK bool ojb_variant_candidate(const OjbHunter *hunter, const OjbVariant *variant,
                                          OjbCandidate **candidate, GError **error);
/* A quiet run of a clean build of that candidate, which may be NULL as above. */
OJB_MUST_CHECK bool ojb_variant_describe_clean(const OjbHunter *hunter, const OjbVariant *variant,
                                               OjbRunSpec *spec, GError **error);
/* Skips the positions of the line that the user skips, or that a cause cannot be taken off. */
OJB_MUST_CHECK bool ojb_line_skip_unmakeable(const OjbHunter *hunter, const OjbLine *line,
                                             OjbSearch *search, GError **error);

const OjbStep *ojb_suspect_step(const OjbTimeline *timeline, OjbSuspect suspect);
OjbChange ojb_suspect_change(const OjbTimeline *timeline, OjbSuspect suspect, bool take_off);
/* Such as "omr 1bcf969825". */
char *ojb_suspect_phrase(const OjbTimeline *timeline, OjbSuspect suspect);
/*
 * Such as "the good end with only omr 1bcf969825 applied". `subject`, if given, is "this commit".
 */
char *ojb_variant_phrase(const OjbTimeline *timeline, const OjbVariant *variant,
                         const OjbSuspect *subject);
/* Such as "failed 3 of 8 runs". */
char *ojb_tally_phrase(OjbTally tally);
