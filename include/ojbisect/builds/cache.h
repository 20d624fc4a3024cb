#pragma once

/* The products of a state folder, shared by its sessions and by several processes. */

#include "ojbisect/base/candidate.h"
#include "ojbisect/base/lock.h"

#include <stdint.h>

/* Products that the recipe's own command made. */
#define OJB_ORIGIN_BUILT "built"
/* Products that were downloaded from build.prebuilt. */
#define OJB_ORIGIN_LISTED "listed in the recipe"

/* The extra that holds a JDK's native test libraries. */
#define OJB_EXTRA_TEST_IMAGE "test_image"

typedef struct {
    char *key;
    char *dir;               /* its entry in the cache */
    char *path;              /* the product's folder; NULL if it exists only at `url` */
    char *url;               /* where it was downloaded from, or can be; or NULL */
    char *test_image_url;    /* the same for its test image */
    OjbCandidate *candidate; /* an import's SHAs may be short, and some may be missing */
    char *origin;            /* OJB_ORIGIN_BUILT, or "imported" and who made it */
    char *recipe;            /* a hash of how it was built; NULL for an import */
    char *clean_in;          /* NULL, or the session that built it from clean */
    bool displaced;          /* it holds paths to where the cache was before it moved */
    json_t *inventory;       /* once builds/inventory.h has read it */
    uint64_t size;
    gint64 used; /* Unix time */
    bool kept;   /* a hand-off refers to it */
    OjbLock *lock;
} OjbProduct;

void ojb_product_free(OjbProduct *product);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbProduct, ojb_product_free)
/* Its URL and that of any test image, with a blank between them, as a Grinder takes them. */
char *ojb_product_urls(const OjbProduct *product);

/* `cache` is ojb_path_cache(). All products, the last used first. None is in use. */
GPtrArray *ojb_cache_list(const char *cache);
/* *product is NULL if there is none. It is in use, and so never evicted, until it is freed. */
OJB_MUST_CHECK bool ojb_cache_acquire(const char *cache, const char *key, OjbProduct **product,
                                      GError **error);
/* Exempts it from the size limit, until it has not been used for 30 days. */
OJB_MUST_CHECK bool ojb_product_keep(const OjbProduct *product, GError **error);
/* Removes a product that is only a link, although it is in use: the link has expired. */
OJB_MUST_CHECK bool ojb_cache_drop_link(const char *cache, const OjbProduct *product,
                                        GError **error);
/* Removes it from the cache, although it is in use. */
OJB_MUST_CHECK bool ojb_product_discard(const OjbProduct *product, GError **error);
/* Where an entry has what it needs of its workspace, relative to the state folder. */
char *ojb_cache_tree_name(const char *key);

/*
 * A product that is being made. It is invisible until it is published, and freeing it removes it.
 */
typedef struct {
    char *dir;
    char *product;  /* a folder that does not exist yet: put the product there */
    char *extras;   /* the same, for a folder for each extra */
    char *tree;     /* the same, for what else it needs of its workspace */
    bool relocated; /* its files name its place in the cache */
    char *scratch;  /* a folder that exists, on the same file system; dropped at publishing */
    OjbLock *lock;
} OjbDraft;

OjbDraft *ojb_draft_new(const char *cache, GError **error);
void ojb_draft_free(OjbDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbDraft, ojb_draft_free)

/* Fills the draft's product from an archive. */
OJB_MUST_CHECK bool ojb_draft_unpack(OjbDraft *draft, const char *archive, GError **error);
/*
 * Publishes it by rename, with the key, URLs, candidate, origin, recipe and clean_in of `about`,
 * and acquires it. If the key is taken, the product that is there wins.
 */
OjbProduct *ojb_draft_publish(OjbDraft *draft, const char *cache, const OjbProduct *about,
                              GError **error);

/*
 * Evicts the longest unused products until the cache holds at most `limit` bytes, and drafts that
 * were abandoned. Returns those evicted, as OjbProduct.
 */
GPtrArray *ojb_cache_prune(const char *cache, uint64_t limit, bool kept_too, GError **error);
