#pragma once

/* The products that cost no build: cached, imported, or listed in the recipe. */

#include "ojbisect/history/timeline.h"
#include "ojbisect/probe/probe.h"

typedef struct {
    const OjbRecipe *recipe; /* lent */
    char *cache;
    GPtrArray *products; /* of OjbProduct, our own builds first */
    unsigned foreign;    /* how many were made elsewhere */
} OjbShelf;

OjbShelf *ojb_shelf_new(const OjbRecipe *recipe, const char *state);
/* Looks at the cache again. Products that were lent become invalid. */
void ojb_shelf_restock(OjbShelf *shelf);
void ojb_shelf_free(OjbShelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbShelf, ojb_shelf_free)

/* The best product of a candidate, or NULL. */
const OjbProduct *ojb_shelf_find(const OjbShelf *shelf, const OjbCandidate *candidate);
/* The same for a point. One from elsewhere may have any commit of a component held by date. */
const OjbProduct *ojb_shelf_at(const OjbShelf *shelf, const OjbTimeline *timeline,
                               const OjbPoint *point);
/* Has the subject use that product, if it is one that we did not build. It may be NULL. */
void ojb_shelf_assign(const OjbProduct *product, OjbSubject *subject);
/* Whether the product is that of a point. Lines that need no build are set to their failing end. */
bool ojb_shelf_place(const OjbShelf *shelf, const OjbProduct *product, const OjbTimeline *timeline,
                     OjbPoint *point);
