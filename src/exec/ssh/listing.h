#pragma once

/* What a file or folder holds, in enough detail to tell what has changed since it was sent. */

#include "ojbisect/base/error.h"

typedef struct {
    char *root;
    GPtrArray *paths;  /* relative to the root, which is ""; each folder precedes its contents */
    GHashTable *marks; /* from each path to a text that changes when the file does */
    char *checksum;    /* of all paths and marks */
} OjbListing;

/*
 * Leaves out the folder `except`, and every `.git`, since ours refer to clones that the remote host
 * does not have.
 */
OjbListing *ojb_listing_scan(const char *root, const char *except, GError **error);
OJB_MUST_CHECK bool ojb_listing_save(const OjbListing *listing, const char *path, GError **error);
/* NULL if the file is missing. */
OjbListing *ojb_listing_load(const char *path);
/* The root of a saved listing, without reading the rest; NULL if the file is missing. */
char *ojb_listing_load_root(const char *path);
void ojb_listing_free(OjbListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbListing, ojb_listing_free)

/*
 * Whether some file is unchanged between the two. That is never so after a folder was emptied and
 * refilled.
 */
bool ojb_listings_share_a_file(const OjbListing *listing, const OjbListing *other);
/* The paths, lent, that `other` lacks or has in another state. It may be NULL for nothing. */
GPtrArray *ojb_listing_subtract(const OjbListing *listing, const OjbListing *other);
