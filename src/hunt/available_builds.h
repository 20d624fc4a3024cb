#pragma once

/* The products that cost no build: cached, imported, or listed in the recipe. */

#include "ojbisect/git/timeline.h"
#include "ojbisect/runner/runner.h"

typedef struct {
    const OjbRecipe *recipe; /* lent */
    char *cache;
    GPtrArray *products; /* of OjbProduct, our own builds first */
    unsigned foreign;    /* how many were made elsewhere */
} OjbAvailableBuilds;

OjbAvailableBuilds *ojb_available_builds_new(const OjbRecipe *recipe, const char *state);
/* Looks at the cache again. Products that were lent become invalid. */
void ojb_available_builds_refresh(OjbAvailableBuilds *available);
void ojb_available_builds_free(OjbAvailableBuilds *available);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbAvailableBuilds, ojb_available_builds_free)

/* The best product of a candidate, or NULL. */
const OjbProduct *ojb_available_builds_find(const OjbAvailableBuilds *available,
                                            const OjbCandidate *candidate);
/* The same for a point. One from elsewhere may have any commit of a component held by date. */
const OjbProduct *ojb_available_builds_at(const OjbAvailableBuilds *available,
                                          const OjbTimeline *timeline, const OjbPoint *point);
/* Makes the run use that product, unless we built it ourselves. The product may be NULL. */
void ojb_available_builds_assign(const OjbProduct *product, OjbRunSpec *subject);
/* Whether the product is that of a point. Lines that need no build are set to their failing end. */
bool ojb_available_builds_place(const OjbAvailableBuilds *available, const OjbProduct *product,
                                const OjbTimeline *timeline, OjbPoint *point);
