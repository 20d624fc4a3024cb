#include "shelf.h"

#include "ojbisect/prebuilt/prebuilt.h"
#include "ojbisect/product/key.h"

/* A candidate's clean build has another key, and is only for the stage that asks for it. */
static bool is_ours(const OjbRecipe *recipe, const char *recipe_key, const OjbProduct *product)
{
    if (!recipe_key || g_strcmp0(product->recipe, recipe_key) != 0)
        return false;
    g_autofree char *key = ojb_key_of_build(recipe, recipe_key, product->candidate, false);
    return strcmp(key, product->key) == 0;
}

/* The recipe has checked the form "URL NAME=SHA,NAME=SHA". */
static OjbProduct *listed_product(const OjbRecipe *recipe, const char *entry)
{
    const char *blank = strrchr(entry, ' ');
    OjbCandidate *candidate = blank ? ojb_candidate_parse(blank + 1, NULL) : NULL;

    if (!candidate)
        return NULL;
    OjbProduct *product = g_new0(OjbProduct, 1);
    product->url = g_strchomp(g_strndup(entry, (size_t)(blank - entry)));
    product->key = ojb_key_of_url(recipe, product->url);
    product->candidate = candidate;
    product->origin = g_strdup(OJB_ORIGIN_LISTED);
    return product;
}

void ojb_shelf_restock(OjbShelf *shelf)
{
    const OjbRecipe *recipe = shelf->recipe;
    /* Looking at a session must work without its build scripts. Building reports their lack. */
    g_autofree char *recipe_key = ojb_key_of_recipe(recipe, NULL);
    g_autoptr(GPtrArray) cached = ojb_cache_list(shelf->cache);
    unsigned ours = 0;

    g_ptr_array_set_size(shelf->products, 0);
    for (unsigned i = 0; i < cached->len; i++) {
        const OjbProduct *product = cached->pdata[i];

        if (is_ours(recipe, recipe_key, product))
            g_ptr_array_insert(shelf->products, (int)ours++, g_steal_pointer(&cached->pdata[i]));
        else if (!product->recipe && strcmp(product->origin, OJB_ORIGIN_LISTED) != 0)
            g_ptr_array_add(shelf->products, g_steal_pointer(&cached->pdata[i]));
    }
    for (char **entry = recipe->build.prebuilt; *entry; entry++) {
        OjbProduct *product = listed_product(recipe, *entry);

        if (product)
            g_ptr_array_add(shelf->products, product);
    }
    ojb_prebuilt_drop_other_jdks(shelf->products, ojb_pairs_get(recipe->vars, "jdk"));
    shelf->foreign = shelf->products->len - ours;
}

OjbShelf *ojb_shelf_new(const OjbRecipe *recipe, const char *state)
{
    OjbShelf *shelf = g_new(OjbShelf, 1);

    *shelf = (OjbShelf){recipe, g_build_filename(state, OJB_STATE_CACHE, NULL),
                        g_ptr_array_new_with_free_func((GDestroyNotify)ojb_product_free)};
    ojb_shelf_restock(shelf);
    return shelf;
}

void ojb_shelf_free(OjbShelf *shelf)
{
    if (!shelf)
        return;
    g_ptr_array_unref(shelf->products);
    g_free(shelf->cache);
    g_free(shelf);
}

/* A product from elsewhere may be silent on a component, but not on all of them. */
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
        if (g_ascii_strncasecmp(wanted, has, strlen(has)) != 0)
            return false;
        named = true;
    }
    return named || product->recipe;
}

const OjbProduct *ojb_shelf_find(const OjbShelf *shelf, const OjbCandidate *candidate)
{
    for (unsigned i = 0; i < shelf->products->len; i++) {
        const OjbProduct *product = shelf->products->pdata[i];

        if (is_product_of(shelf->recipe, product, candidate, NULL))
            return product;
    }
    return NULL;
}

void ojb_shelf_assign(const OjbProduct *product, OjbSubject *subject)
{
    if (!product || product->recipe)
        return;
    subject->key = g_strdup(product->key);
    subject->url = product->dir ? NULL : g_strdup(product->url);
}

bool ojb_shelf_place(const OjbShelf *shelf, const OjbProduct *product, const OjbTimeline *timeline,
                     OjbPoint *point)
{
    *point = (OjbPoint){0};
    for (unsigned i = 0; i < timeline->n_lines; i++) {
        const OjbLine *line = &timeline->lines[i];
        const char *commit = ojb_candidate_get(product->candidate, line->component);
        const int position = commit ? ojb_line_find(line, commit) : -1;

        if (line->needs_build && position < 0)
            return false;
        point->at[i] = line->needs_build ? (unsigned)position : line->length;
    }
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(timeline, point);
    return is_product_of(shelf->recipe, product, candidate, timeline->dated);
}

const OjbProduct *ojb_shelf_at(const OjbShelf *shelf, const OjbTimeline *timeline,
                               const OjbPoint *point)
{
    OjbPoint wanted = *point;

    for (unsigned i = 0; i < timeline->n_lines; i++) {
        if (!timeline->lines[i].needs_build)
            wanted.at[i] = timeline->lines[i].length;
    }
    for (unsigned i = 0; i < shelf->products->len; i++) {
        OjbPoint place;

        if (ojb_shelf_place(shelf, shelf->products->pdata[i], timeline, &place) &&
            ojb_point_equal(&place, &wanted))
            return shelf->products->pdata[i];
    }
    return NULL;
}
