#include "available_builds.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/builds/key.h"
#include "ojbisect/builds/prebuilt.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/net/http.h"
#include "ojbisect/recipe/listed_build.h"

/* A candidate's clean build has another key, and is only for the stage that asks for it. */
static bool is_ours(const OjbRecipe *recipe, const char *recipe_key, const OjbProduct *product)
{
    if (!recipe_key || g_strcmp0(product->recipe, recipe_key) != 0)
        return false;
    g_autofree char *key = ojb_key_of_build(recipe, recipe_key, product->candidate, NULL);
    return strcmp(key, product->key) == 0;
}

static OjbProduct *listed_product(const OjbRecipe *recipe, const char *entry)
{
    g_autoptr(OjbListedBuild) build = ojb_listed_build_parse(entry, NULL);

    if (!build)
        return NULL;
    OjbProduct *product = g_new0(OjbProduct, 1);
    product->url = g_strdup(build->url);
    product->test_image_url = g_strdup(ojb_pairs_get(build->extras, OJB_EXTRA_TEST_IMAGE));
    product->key = ojb_key_of_url(recipe, product->url);
    product->candidate = g_steal_pointer(&build->commits);
    product->origin = g_strdup(OJB_ORIGIN_LISTED);
    return product;
}

/* A farm that fetches its products cannot test one that exists only here. */
static bool can_be_tested(const OjbRecipe *recipe, const OjbProduct *product)
{
    return ojb_executor_for(&recipe->test_executor)->takes_files ||
           (product->url && ojb_url_is_http(product->url));
}

void ojb_available_builds_refresh(OjbAvailableBuilds *available)
{
    const OjbRecipe *recipe = available->recipe;
    /*
     * A session can be shown although its build scripts are gone. Only building reports that as an
     * error.
     */
    g_autofree char *recipe_key = ojb_key_of_recipe(recipe, NULL);
    g_autoptr(GPtrArray) cached = ojb_cache_list(available->cache);
    unsigned ours = 0;

    g_ptr_array_set_size(available->products, 0);
    for (unsigned i = 0; i < cached->len; i++) {
        const OjbProduct *product = cached->pdata[i];

        if (!can_be_tested(recipe, product))
            continue;
        if (is_ours(recipe, recipe_key, product))
            g_ptr_array_insert(available->products, (int)ours++,
                               g_steal_pointer(&cached->pdata[i]));
        else if (!product->recipe && strcmp(product->origin, OJB_ORIGIN_LISTED) != 0)
            g_ptr_array_add(available->products, g_steal_pointer(&cached->pdata[i]));
    }
    for (char **entry = recipe->build.prebuilt; *entry; entry++) {
        OjbProduct *product = listed_product(recipe, *entry);

        if (product)
            g_ptr_array_add(available->products, product);
    }
    ojb_prebuilt_drop_other_jdks(available->products, ojb_pairs_get(recipe->vars, "jdk"));
    available->foreign = available->products->len - ours;
}

OjbAvailableBuilds *ojb_available_builds_new(const OjbRecipe *recipe, const char *state)
{
    OjbAvailableBuilds *available = g_new(OjbAvailableBuilds, 1);

    *available =
        (OjbAvailableBuilds){recipe, ojb_path_cache(state),
                             g_ptr_array_new_with_free_func((GDestroyNotify)ojb_product_free)};
    ojb_available_builds_refresh(available);
    return available;
}

void ojb_available_builds_free(OjbAvailableBuilds *available)
{
    if (!available)
        return;
    g_ptr_array_unref(available->products);
    g_free(available->cache);
    g_free(available);
}

/* A prebuilt product need not name the commit of every component, but must name at least one. */
static bool is_product_of(const OjbRecipe *recipe, const OjbProduct *product,
                          const OjbCandidate *candidate, GStrv loose)
{
    bool named = false;

    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];
        const char *has = ojb_candidate_get(product->candidate, component->name);
        const char *wanted = ojb_candidate_get(candidate, component->name);

        if (component->role != OJB_ROLE_BUILD || !has || !wanted ||
            (!product->recipe && loose &&
             g_strv_contains((const char *const *)loose, component->name)))
            continue;
        if (!ojb_sha_matches(wanted, has))
            return false;
        named = true;
    }
    return named || product->recipe;
}

const OjbProduct *ojb_available_builds_find(const OjbAvailableBuilds *available,
                                            const OjbCandidate *candidate)
{
    for (unsigned i = 0; i < available->products->len; i++) {
        const OjbProduct *product = available->products->pdata[i];

        if (is_product_of(available->recipe, product, candidate, NULL))
            return product;
    }
    return NULL;
}

void ojb_available_builds_assign(const OjbProduct *product, OjbRunSpec *subject)
{
    if (!product || product->recipe)
        return;
    subject->key = g_strdup(product->key);
    subject->url = product->dir ? NULL : g_strdup(product->url);
}

bool ojb_available_builds_place(const OjbAvailableBuilds *available, const OjbProduct *product,
                                const OjbTimeline *timeline, OjbPoint *point)
{
    *point = (OjbPoint){0};
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];
        const char *commit = ojb_candidate_get(product->candidate, chain->component);
        const int position = commit ? ojb_chain_find(chain, commit) : -1;

        if (chain->needs_build && position < 0)
            return false;
        point->at[i] = chain->needs_build ? (unsigned)position : chain->length;
    }
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(timeline, point);
    return is_product_of(available->recipe, product, candidate, timeline->dated);
}

const OjbProduct *ojb_available_builds_at(const OjbAvailableBuilds *available,
                                          const OjbTimeline *timeline, const OjbPoint *point)
{
    OjbPoint wanted = *point;

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        if (!timeline->chains[i].needs_build)
            wanted.at[i] = timeline->chains[i].length;
    }
    for (unsigned i = 0; i < available->products->len; i++) {
        OjbPoint place;

        if (ojb_available_builds_place(available, available->products->pdata[i], timeline,
                                       &place) &&
            ojb_point_equal(&place, &wanted))
            return available->products->pdata[i];
    }
    return NULL;
}
