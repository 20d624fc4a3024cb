/* An entry is the folder KEY, with about.json, product/, extras/ and tree/, and an inventory of
 * these. Its lock is .locks/KEY. */

#include "ojbisect/builds/cache.h"

#include "ojbisect/base/files.h"
#include "ojbisect/builds/archive.h"
#include "ojbisect/builds/inventory.h"
#include "ojbisect/store/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ABOUT "about.json"
#define DRAFTS ".drafts"
/* Kept products expire too, or a nightly bot's hand-offs would fill any disk. */
#define KEPT_SECONDS (30L * 24 * 3600)

void ojb_product_free(OjbProduct *product)
{
    if (!product)
        return;
    g_free(product->key);
    g_free(product->dir);
    g_free(product->path);
    g_free(product->url);
    g_free(product->test_image_url);
    g_free(product->origin);
    g_free(product->recipe);
    g_free(product->clean_in);
    json_decref(product->inventory);
    ojb_candidate_free(product->candidate);
    ojb_lock_free(product->lock);
    g_free(product);
}

char *ojb_product_urls(const OjbProduct *product)
{
    return g_strjoin(" ", product->url, product->test_image_url, NULL);
}

static OjbProduct *read_entry(const char *cache, const char *key)
{
    g_autofree char *about = g_build_filename(cache, key, ABOUT, NULL);
    g_autofree char *kept = g_build_filename(cache, key, "kept", NULL);
    g_autoptr(json_t) json = ojb_json_read(about, NULL);
    g_autoptr(OjbProduct) product = g_new0(OjbProduct, 1);
    struct stat info;

    if (!ojb_json_get_text(json, "origin") || stat(about, &info) != 0)
        return NULL;
    product->key = g_strdup(key);
    product->dir = g_build_filename(cache, key, NULL);
    product->path = g_build_filename(cache, key, "product", NULL);
    if (!g_file_test(product->path, G_FILE_TEST_IS_DIR))
        g_clear_pointer(&product->path, g_free);
    product->url = g_strdup(ojb_json_get_text(json, "url"));
    product->test_image_url = g_strdup(ojb_json_get_text(json, "test_image_url"));
    product->candidate = ojb_candidate_from_json(json_object_get(json, "candidate"));
    product->origin = g_strdup(ojb_json_get_text(json, "origin"));
    product->recipe = g_strdup(ojb_json_get_text(json, "recipe"));
    product->clean_in = g_strdup(ojb_json_get_text(json, "clean_in"));
    if (ojb_json_get_text(json, "cache")) {
        g_autofree char *real = realpath(cache, NULL);
        g_autoptr(json_t) place = ojb_json_text(real);

        product->displaced = !json_equal(place, json_object_get(json, "cache"));
    }
    product->size = (uint64_t)ojb_json_get_number(json, "size");
    product->used = info.st_mtime;
    product->kept =
        g_file_test(kept, G_FILE_TEST_EXISTS) && time(NULL) - product->used < KEPT_SECONDS;
    return product->path || product->url ? g_steal_pointer(&product) : NULL;
}

static int by_last_use(const void *a, const void *b)
{
    const gint64 first = (*(const OjbProduct *const *)a)->used;
    const gint64 second = (*(const OjbProduct *const *)b)->used;

    return (first < second) - (first > second);
}

GPtrArray *ojb_cache_list(const char *cache)
{
    GPtrArray *products = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_product_free);
    g_auto(GStrv) keys = ojb_folder_list(cache);

    for (char **key = keys; *key; key++) {
        OjbProduct *product = read_entry(cache, *key);

        if (product)
            g_ptr_array_add(products, product);
    }
    g_ptr_array_sort(products, by_last_use);
    return products;
}

/* Lock files are never removed: a waiter would be left holding one that nobody else sees. */
static bool lock_entry(const char *cache, const char *key, OjbLockMode mode, OjbLock **lock,
                       GError **error)
{
    g_autofree char *folder = g_build_filename(cache, ".locks", NULL);
    g_autofree char *path = g_build_filename(folder, key, NULL);

    return ojb_folder_make(folder, error) &&
           ojb_lock_take(path, mode, mode == OJB_LOCK_SHARED ? INFINITY : 0, lock, error);
}

bool ojb_cache_acquire(const char *cache, const char *key, OjbProduct **product, GError **error)
{
    g_autofree char *about = g_build_filename(cache, key, ABOUT, NULL);
    g_autoptr(OjbLock) lock = NULL;

    *product = NULL;
    if (!g_file_test(about, G_FILE_TEST_EXISTS))
        return true;
    if (!lock_entry(cache, key, OJB_LOCK_SHARED, &lock, error))
        return false;
    utimensat(AT_FDCWD, about, NULL, 0);
    *product = read_entry(cache, key);
    if (*product)
        (*product)->lock = g_steal_pointer(&lock);
    return true;
}

bool ojb_product_keep(const OjbProduct *product, GError **error)
{
    g_autofree char *path = g_build_filename(product->dir, "kept", NULL);

    return ojb_file_write(path, "", error);
}

OjbDraft *ojb_draft_new(const char *cache, GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    g_autoptr(OjbDraft) draft = g_new0(OjbDraft, 1);
    g_autoptr(OjbLock) sweeping = NULL;

    draft->dir = g_build_filename(cache, DRAFTS, name, NULL);
    draft->product = g_build_filename(draft->dir, "entry", "product", NULL);
    draft->extras = g_build_filename(draft->dir, "entry", "extras", NULL);
    draft->tree = g_build_filename(draft->dir, "entry", "tree", NULL);
    draft->scratch = g_build_filename(draft->dir, "scratch", NULL);

    g_autofree char *entry = g_path_get_dirname(draft->product);
    g_autofree char *lock = g_build_filename(draft->dir, "lock", NULL);
    /* The sweep is held off, because it would remove a draft that is not locked yet. */
    return lock_entry(cache, DRAFTS, OJB_LOCK_SHARED, &sweeping, error) &&
                   ojb_folder_make(entry, error) && ojb_folder_make(draft->scratch, error) &&
                   ojb_lock_take(lock, OJB_LOCK_EXCLUSIVE, 0, &draft->lock, error)
               ? g_steal_pointer(&draft)
               : NULL;
}

void ojb_draft_free(OjbDraft *draft)
{
    if (!draft)
        return;
    ojb_tree_remove(draft->dir, NULL);
    ojb_lock_free(draft->lock);
    g_free(draft->dir);
    g_free(draft->product);
    g_free(draft->extras);
    g_free(draft->tree);
    g_free(draft->scratch);
    g_free(draft);
}

bool ojb_draft_unpack(OjbDraft *draft, const char *archive, GError **error)
{
    g_autofree char *folder = g_build_filename(draft->dir, "unpacked", NULL);

    if (!ojb_archive_unpack(archive, folder, error))
        return false;
    g_autofree char *product = ojb_archive_find_product(folder);
    return rename(product, draft->product) == 0 ||
           ojb_fail_errno(error, "cannot move '%s'", product);
}

OjbProduct *ojb_draft_publish(OjbDraft *draft, const char *cache, const OjbProduct *about,
                              GError **error)
{
    g_autofree char *entry = g_path_get_dirname(draft->product);
    g_autofree char *about_path = g_build_filename(entry, ABOUT, NULL);
    g_autofree char *place = g_build_filename(cache, about->key, NULL);
    g_autoptr(json_t) json =
        json_pack("{so so so so so sI}", "candidate", ojb_candidate_to_json(about->candidate),
                  "origin", ojb_json_text(about->origin), "recipe", ojb_json_text(about->recipe),
                  "url", ojb_json_text(about->url), "test_image_url",
                  ojb_json_text(about->test_image_url), "size", (json_int_t)ojb_tree_size(entry));
    g_autoptr(OjbLock) lock = NULL;
    OjbProduct *product = NULL;

    g_autofree char *real = draft->relocated ? realpath(cache, NULL) : NULL;
    json_object_set_new(json, "cache", ojb_json_text(real));
    json_object_set_new(json, "clean_in", ojb_json_text(about->clean_in));
    if (!ojb_inventory_take(entry, error) || !ojb_json_write(about_path, json, error) ||
        !lock_entry(cache, about->key, OJB_LOCK_SHARED, &lock, error) ||
        !ojb_cache_acquire(cache, about->key, &product, error) || product)
        return product;
    if (rename(entry, place) != 0 && errno != ENOTEMPTY) {
        ojb_fail_errno(error, "cannot publish '%s'", place);
        return NULL;
    }
    if (ojb_cache_acquire(cache, about->key, &product, error) && !product)
        ojb_fail_machine(error, "the cache entry '%s' is damaged: remove it", place);
    return product;
}

static bool sweep_drafts(const char *cache, GError **error)
{
    g_autofree char *folder = g_build_filename(cache, DRAFTS, NULL);
    g_autoptr(OjbLock) sweeping = NULL;

    if (!lock_entry(cache, DRAFTS, OJB_LOCK_EXCLUSIVE, &sweeping, error))
        return false;
    g_auto(GStrv) names = ojb_folder_list(folder);
    for (char **name = names; sweeping && *name; name++) {
        g_autofree char *dir = g_build_filename(folder, *name, NULL);
        g_autofree char *path = g_build_filename(dir, "lock", NULL);
        g_autoptr(OjbLock) lock = NULL;

        /* Its owner may be removing it just now. What stays is tried again next time. */
        if (ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, 0, &lock, NULL) && lock)
            ojb_tree_remove(dir, NULL);
    }
    return true;
}

/* The entry is first renamed to a draft, so that a kill cannot leave half a product. */
bool ojb_product_discard(const OjbProduct *product, GError **error)
{
    g_autofree char *cache = g_path_get_dirname(product->dir);
    g_autoptr(OjbDraft) bin = ojb_draft_new(cache, error);

    return bin && (rename(product->dir, bin->product) == 0 || errno == ENOENT ||
                   ojb_fail_errno(error, "cannot remove '%s'", product->dir));
}

char *ojb_cache_tree_name(const char *key)
{
    g_autofree char *cache = ojb_path_cache("");

    return g_build_filename(cache, key, "tree", NULL);
}

static bool evict(const char *cache, const OjbProduct *product, bool *evicted, GError **error)
{
    g_autoptr(OjbLock) lock = NULL;

    if (!lock_entry(cache, product->key, OJB_LOCK_EXCLUSIVE, &lock, error))
        return false;
    if (!lock)
        return true;
    *evicted = ojb_product_discard(product, error);
    return *evicted;
}

bool ojb_cache_drop_link(const char *cache, const OjbProduct *product, GError **error)
{
    /* Another holder may have replaced it by a new build already. */
    g_autoptr(OjbProduct) current = read_entry(cache, product->key);

    if (!current || g_strcmp0(current->url, product->url) != 0)
        return true;
    return ojb_product_discard(product, error);
}

GPtrArray *ojb_cache_prune(const char *cache, uint64_t limit, bool kept_too, GError **error)
{
    g_autoptr(GPtrArray) products = ojb_cache_list(cache);
    g_autoptr(GPtrArray) gone = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_product_free);
    uint64_t total = 0;

    if (!sweep_drafts(cache, error))
        return NULL;
    for (unsigned i = 0; i < products->len; i++)
        total += ((const OjbProduct *)products->pdata[i])->size;
    for (unsigned i = products->len; i > 0 && (total > limit || limit == 0); i--) {
        const OjbProduct *product = products->pdata[i - 1];
        bool evicted = false;

        if ((kept_too || !product->kept) && !evict(cache, product, &evicted, error))
            return NULL;
        if (evicted) {
            total -= product->size;
            g_ptr_array_add(gone, g_ptr_array_steal_index(products, i - 1));
        }
    }
    return g_steal_pointer(&gone);
}
