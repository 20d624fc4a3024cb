#include "listing.h"

#include <errno.h>
#include <fts.h>
#include <stdint.h>
#include <sys/stat.h>

#define FOLDER_MARK "folder"

static OjbListing *listing_new(const char *root)
{
    OjbListing *listing = g_new0(OjbListing, 1);

    listing->root = g_strdup(root);
    listing->paths = g_ptr_array_new();
    listing->marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return listing;
}

void ojb_listing_free(OjbListing *listing)
{
    g_free(listing->root);
    g_ptr_array_unref(listing->paths);
    g_hash_table_unref(listing->marks);
    g_free(listing->checksum);
    g_free(listing);
}

/* Takes ownership of `mark`. */
static void add(OjbListing *listing, const char *path, char *mark)
{
    char *key = g_strdup(path);

    g_ptr_array_add(listing->paths, key);
    g_hash_table_insert(listing->marks, key, mark);
}

/* The root, and then each path and its mark, all ended by a zero byte. */
static GString *serialize(const OjbListing *listing)
{
    GString *bytes = g_string_append_c(g_string_new(listing->root), '\0');

    for (unsigned i = 0; i < listing->paths->len; i++) {
        const char *path = listing->paths->pdata[i];

        g_string_append_c(g_string_append(bytes, path), '\0');
        g_string_append_c(g_string_append(bytes, g_hash_table_lookup(listing->marks, path)), '\0');
    }
    return bytes;
}

static char *checksum(const char *bytes, size_t size)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, bytes, (gssize)size);
}

/* A folder's time changes with its contents, which have marks of their own. */
static char *mark_of(const struct stat *info)
{
    if (S_ISDIR(info->st_mode))
        return g_strdup(FOLDER_MARK);
    return g_strdup_printf("%o %jd %jd.%ld %ju", info->st_mode, (intmax_t)info->st_size,
                           (intmax_t)info->st_mtim.tv_sec, info->st_mtim.tv_nsec,
                           (uintmax_t)info->st_ino);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

OjbListing *ojb_listing_scan(const char *root, const char *except, GError **error)
{
    g_autoptr(OjbListing) listing = listing_new(root);
    FTS *walk = fts_open((char *[]){listing->root, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);

    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_errno != 0) {
            errno = entry->fts_errno;
            ojb_fail_errno(error, "cannot read '%s'", entry->fts_path);
            fts_close(walk);
            return NULL;
        }
        if (strcmp(entry->fts_name, ".git") == 0 || strcmp(entry->fts_path, except) == 0)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_DP && entry->fts_info != FTS_DEFAULT)
            add(listing, entry->fts_path + strlen(root), mark_of(entry->fts_statp));
    }
    fts_close(walk);

    g_autoptr(GString) bytes = serialize(listing);
    listing->checksum = checksum(bytes->str, bytes->len);
    return g_steal_pointer(&listing);
}

bool ojb_listing_save(const OjbListing *listing, const char *path, GError **error)
{
    g_autoptr(GString) bytes = serialize(listing);

    return g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

OjbListing *ojb_listing_load(const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;

    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    OjbListing *listing = listing_new(bytes);
    for (size_t at = strlen(bytes) + 1, mark; at < size; at = mark + strlen(bytes + mark) + 1) {
        mark = MIN(at + strlen(bytes + at) + 1, size);
        add(listing, bytes + at, g_strdup(bytes + mark));
    }
    listing->checksum = checksum(bytes, size);
    return listing;
}

char *ojb_listing_load_root(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    return file ? g_strndup(g_mapped_file_get_contents(file),
                            MIN(g_mapped_file_get_length(file), PATH_MAX))
                : NULL;
}

bool ojb_listings_share_a_file(const OjbListing *listing, const OjbListing *other)
{
    for (unsigned i = 0; i < listing->paths->len; i++) {
        const char *path = listing->paths->pdata[i];
        const char *mark = g_hash_table_lookup(listing->marks, path);

        if (strcmp(mark, FOLDER_MARK) != 0 &&
            g_strcmp0(mark, g_hash_table_lookup(other->marks, path)) == 0)
            return true;
    }
    return false;
}

GPtrArray *ojb_listing_subtract(const OjbListing *listing, const OjbListing *other)
{
    GPtrArray *paths = g_ptr_array_new();

    for (unsigned i = 0; i < listing->paths->len; i++) {
        char *path = listing->paths->pdata[i];

        if (!other || g_strcmp0(g_hash_table_lookup(listing->marks, path),
                                g_hash_table_lookup(other->marks, path)) != 0)
            g_ptr_array_add(paths, path);
    }
    return paths;
}
