#include "ojbisect/builds/format_1.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/relocate.h"
#include "ojbisect/builds/inventory.h"
#include "ojbisect/builds/key.h"

/* The old entry stays, since a manifest may name it. Links save the room of a copy. */
static bool link_folder(const OjbProduct *old, const char *name, const char *to, GError **error)
{
    g_autofree char *from = g_build_filename(old->dir, name, NULL);
    const OjbProcess link = {.argv = OJB_ARGV("cp", "-al", "--", from, to)};

    return !g_file_test(from, G_FILE_TEST_IS_DIR) || ojb_process_check(&link, NULL, error);
}

static bool enter_anew(const OjbRecipe *recipe, const char *cache, const OjbProduct *old,
                       GError **error)
{
    g_autofree char *workspace = g_strconcat("workspaces/", old->recipe, NULL);
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *recipe_key = ojb_key_of_recipe(recipe, NULL);

    if (!ojb_relocate(old->dir, &(OjbRelocation){workspace, NULL, true, named}, error))
        return false;
    if (named->len > 0 || !recipe_key)
        return true;

    g_autofree char *key = ojb_key_of_build(recipe, recipe_key, old->candidate, NULL);
    const OjbProduct about = {.key = key,
                              .url = old->url,
                              .candidate = old->candidate,
                              .origin = old->origin,
                              .recipe = recipe_key};
    g_autoptr(OjbDraft) draft = ojb_draft_new(cache, error);
    if (!draft || !link_folder(old, "product", draft->product, error) ||
        !link_folder(old, "extras", draft->extras, error))
        return false;
    g_autoptr(OjbProduct) product = ojb_draft_publish(draft, cache, &about, error);
    return product != NULL;
}

bool ojb_cache_migrate(const OjbSession *session, const OjbRecords *records, GError **error)
{
    g_autofree char *cache = ojb_path_cache(ojb_store_folder(session->store));

    for (unsigned i = 0; i < records->builds->len; i++) {
        const OjbBuildRecord *build = &g_array_index(records->builds, OjbBuildRecord, i);
        g_autofree char *entry = g_build_filename(cache, build->key, NULL);
        g_autoptr(OjbProduct) old = NULL;

        /* An entry of format 1 is one without an inventory. */
        if (build->outcome != OJB_BUILT || !build->key ||
            ojb_inventory_sound_since(&(OjbProduct){.dir = entry}) != 0)
            continue;
        if (!ojb_cache_acquire(cache, build->key, &old, error))
            return false;
        if (!old || !old->recipe)
            continue;
        if (!enter_anew(session->recipe, cache, old, error) || !ojb_inventory_take(entry, error))
            return false;
    }
    return true;
}
