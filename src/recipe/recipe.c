/* Querying, changing and storing a recipe that has been read. */

#include "derive.h"

static void free_pair(void *data)
{
    OjbPair *pair = data;

    g_free(pair->name);
    g_free(pair->value);
    g_free(pair);
}

GPtrArray *ojb_pairs_new(void)
{
    return g_ptr_array_new_with_free_func(free_pair);
}

void ojb_pairs_add(GPtrArray *pairs, const char *name, const char *value)
{
    OjbPair *pair = g_new(OjbPair, 1);

    *pair = (OjbPair){g_strdup(name), g_strdup(value)};
    g_ptr_array_add(pairs, pair);
}

const char *ojb_pairs_get(const GPtrArray *pairs, const char *name)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        const OjbPair *pair = pairs->pdata[i];

        if (g_strcmp0(pair->name, name) == 0)
            return pair->value;
    }
    return NULL;
}

const OjbComponent *ojb_recipe_component(const OjbRecipe *recipe, const char *name)
{
    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];

        if (g_strcmp0(component->name, name) == 0)
            return component;
    }
    return NULL;
}

const OjbSettingRecipe *ojb_recipe_setting(const OjbRecipe *recipe, const char *name)
{
    for (unsigned i = 0; i < recipe->test.settings->len; i++) {
        const OjbSettingRecipe *setting = recipe->test.settings->pdata[i];

        if (strcmp(setting->name, name) == 0)
            return setting;
    }
    return NULL;
}

OjbRecipe *ojb_recipe_copy(const OjbRecipe *recipe)
{
    return ojb_recipe_derive(ojb_node_copy(recipe->tree->root), recipe->source, recipe->dir, NULL);
}

static void drop_presets(OjbNode *map)
{
    for (unsigned i = map->children->len; i > 0; i--) {
        OjbNode *child = map->children->pdata[i - 1];

        if (child->origin.preset)
            g_ptr_array_remove_index(map->children, i - 1);
        else if (child->kind == OJB_NODE_MAP)
            drop_presets(child);
    }
}

static void make_way_for_test(OjbNode *test)
{
    /* A preset's settings are about the VM, and suit any test. */
    const OjbNode *settings = ojb_node_find(test, "settings");
    OjbNode *kept = settings ? ojb_node_copy(settings) : NULL;

    drop_presets(test);
    if (kept)
        ojb_node_put(test, "settings", kept);
    /* The preset's harness belongs to its command, so it is dropped with that. */
    if (ojb_node_find(test, "run"))
        ojb_node_remove(test, "harness");
}

/* Maps within maps, with `value` at the end of the keys. */
static OjbNode *nest(char **keys, const char *value, const OjbOrigin *origin)
{
    OjbNode *node = ojb_node_new(value ? OJB_NODE_TEXT : OJB_NODE_NULL, origin, 0);

    if (*keys) {
        node->kind = OJB_NODE_MAP;
        ojb_node_put(node, *keys, nest(keys + 1, value, origin));
    } else {
        node->text = g_strdup(value);
    }
    return node;
}

OjbRecipe *ojb_recipe_overlay(const OjbRecipe *recipe, const OjbNode *change, GError **error)
{
    OjbNode *root = ojb_node_copy(recipe->tree->root);
    OjbNode *test = ojb_node_find(root, "test");

    if (test && ojb_node_entry(ojb_node_entry(change, "test"), "run"))
        make_way_for_test(test);
    ojb_node_merge(root, change);
    return ojb_recipe_derive(root, recipe->source, recipe->dir, error);
}

static bool apply(OjbRecipe *recipe, const OjbNode *change, GError **error)
{
    g_autoptr(OjbRecipe) changed = ojb_recipe_overlay(recipe, change, error);

    if (!changed)
        return false;
    const OjbRecipe old = *recipe;
    *recipe = *changed;
    *changed = old;
    return true;
}

bool ojb_recipe_set(OjbRecipe *recipe, const char *key, const char *value, const char *origin,
                    GError **error)
{
    if (!g_utf8_validate(key, -1, NULL) || (value && !g_utf8_validate(value, -1, NULL)))
        return ojb_fail_usage(error, "%s: not UTF-8 text", origin);

    g_autofree char *here = g_get_current_dir();
    g_auto(GStrv) keys = g_strsplit(key, ".", g_str_has_prefix(key, "vars.") ? 2 : -1);
    g_autoptr(OjbNode) change = nest(
        keys, value, &(OjbOrigin){g_intern_string(origin), g_intern_string(here), .given = true});
    return apply(recipe, change, error);
}

bool ojb_recipe_set_list(OjbRecipe *recipe, const char *key, const char *const *values,
                         const char *origin, GError **error)
{
    for (const char *const *value = values; *value; value++) {
        if (!g_utf8_validate(*value, -1, NULL))
            return ojb_fail_usage(error, "%s: not UTF-8 text", origin);
    }
    g_auto(GStrv) keys = g_strsplit(key, ".", -1);
    const OjbOrigin from = {g_intern_string(origin), g_intern_string(recipe->dir), .given = true};
    g_autoptr(OjbNode) change = nest(keys, "", &from);
    OjbNode *list = ojb_node_find(change, key);

    list->kind = OJB_NODE_LIST;
    g_clear_pointer(&list->text, g_free);
    for (; *values; values++)
        g_ptr_array_add(list->children, nest((char *[]){NULL}, *values, &from));
    return apply(recipe, change, error);
}

static bool check_settings(const OjbRecipe *recipe, GError **error)
{
    const char *const ours[] = {OJB_SETTING_PART, OJB_SETTING_SHORT, NULL};
    const OjbNode *test = ojb_node_find(recipe->tree->root, "test");
    g_autoptr(GString) known = g_string_new(NULL);

    for (unsigned i = 0; i < recipe->test.settings->len; i++) {
        const char *name = ((const OjbSettingRecipe *)recipe->test.settings->pdata[i])->name;

        if (g_strv_contains(ours, name))
            return ojb_node_fail(ojb_node_find(test, "settings"), "test.settings", error,
                                 "ojbisect has a setting '%s' of its own; choose another name",
                                 name);
        g_string_append_printf(known, "%s%s", i ? ", " : "", name);
    }
    for (char **name = recipe->test.use; *name; name++) {
        if (!g_strv_contains(ours, *name) && !ojb_recipe_setting(recipe, *name))
            return ojb_node_fail(ojb_node_find(test, "use"), "test.use", error,
                                 "unknown setting '%s'; the recipe has %s", *name,
                                 known->len ? known->str : "none");
    }
    return true;
}

bool ojb_recipe_check(const OjbRecipe *recipe, GError **error)
{
    const OjbNode *threshold = ojb_node_find(recipe->tree->root, "search.pass_threshold");

    if (!check_settings(recipe, error))
        return false;
    return !threshold || recipe->search.runs > 0 ||
           ojb_node_fail(threshold, "search.pass_threshold", error,
                         "a pass threshold needs a number of runs: give --runs or search.runs");
}

bool ojb_recipe_check_test(const OjbRecipe *recipe, GError **error)
{
    const OjbNode *test = ojb_node_find(recipe->tree->root, "test");

    if (recipe->test_executor.kind == OJB_EXECUTOR_JENKINS)
        return true;
    if (!recipe->test.run)
        return ojb_fail_usage(error, "no test command: give --test, or test.run in the recipe, or "
                                     "extend the preset tkg");
    for (unsigned i = 0; i < recipe->test.needs->len; i++) {
        const OjbPair *need = recipe->test.needs->pdata[i];

        if (!ojb_node_find(test, need->name))
            return ojb_fail_usage(error, "%s: missing key 'test.%s': %s", recipe->source,
                                  need->name, need->value);
    }
    return true;
}

static void list_presets(const OjbNode *map, const char *path, json_t *paths)
{
    for (unsigned i = 0; i < map->children->len; i++) {
        const OjbNode *child = map->children->pdata[i];
        g_autofree char *inner = g_strconcat(path, ".", child->key, NULL);

        if (child->origin.preset)
            json_array_append_new(paths, ojb_json_text(inner));
        else if (child->kind == OJB_NODE_MAP)
            list_presets(child, inner, paths);
    }
}

static void list_given(const OjbNode *map, const char *path, json_t *paths)
{
    for (unsigned i = 0; i < map->children->len; i++) {
        const OjbNode *child = map->children->pdata[i];
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", child->key, NULL);

        if (child->kind == OJB_NODE_MAP)
            list_given(child, inner, paths);
        else if (child->origin.given)
            json_array_append_new(paths, ojb_json_text(inner));
    }
}

json_t *ojb_recipe_to_json(const OjbRecipe *recipe)
{
    const OjbNode *test = ojb_node_find(recipe->tree->root, "test");
    json_t *from_preset = json_array();
    json_t *given = json_array();

    if (test)
        list_presets(test, "test", from_preset);
    list_given(recipe->tree->root, "", given);
    return json_pack("{so so so so so}", "source", ojb_json_text(recipe->source), "dir",
                     ojb_json_text(recipe->dir), "settings", ojb_node_to_json(recipe->tree->root),
                     "from_preset", from_preset, "given", given);
}

OjbRecipe *ojb_recipe_from_json(const json_t *json, GError **error)
{
    const char *source = ojb_json_get_text(json, "source");
    const char *dir = ojb_json_get_text(json, "dir");
    const json_t *settings = json_object_get(json, "settings");

    if (!source || !dir || !json_is_object(settings)) {
        ojb_fail_usage(error, "the stored recipe lacks its source, dir or settings");
        return NULL;
    }
    OjbNode *root = ojb_node_from_json(settings, &(OjbOrigin){.name = "the stored recipe"});
    g_auto(GStrv) from_preset = ojb_json_dup_strings(json, "from_preset");
    for (char **path = from_preset; *path; path++) {
        OjbNode *node = ojb_node_find(root, *path);

        if (node)
            node->origin.preset = true;
    }
    g_auto(GStrv) given = ojb_json_dup_strings(json, "given");
    for (char **path = given; *path; path++) {
        OjbNode *node = ojb_node_find(root, *path);

        if (node)
            node->origin.given = true;
    }
    return ojb_recipe_derive(root, source, dir, error);
}
