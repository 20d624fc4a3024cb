#pragma once

/*
 * A fault that depends on the layout of the code hides in some builds. A variation of a build has
 * one or two commits more or fewer that have nothing to do with the culprit. So it has the fault if
 * that build has, but another layout.
 */

#include "../hunter.h"

typedef struct OjbVariations OjbVariations;

/* The hunter must outlive it. */
OjbVariations *ojb_variations_new(const OjbHunter *hunter, GError **error);
void ojb_variations_free(OjbVariations *variations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbVariations, ojb_variations_free)

/* It is 0 where the commits that we make cannot be built. */
unsigned ojb_variations_count(const OjbVariations *variations);
/* Lines in conflict stay as they are, so the result may have the files of `build`. */
OjbCandidate *ojb_variations_make(const OjbVariations *variations, unsigned index,
                                  const OjbCandidate *build, GError **error);
bool ojb_variations_are_same(const OjbVariations *variations, const OjbCandidate *one,
                             const OjbCandidate *other);
