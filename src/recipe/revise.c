/* A recipe whose file has changed since it was read. */

#include "ojbisect/recipe/revise.h"

#include "derive.h"

#include "ojbisect/base/secrets.h"

/* The first pattern that matches a key decides. A key that none matches may touch anything. */
static const struct {
    const char *pattern;
    OjbReach reach;
} reaches[] = {
    {"search.*", 0},
    {"storage.*", 0},
    {"triage.*", 0},
    {"notify.*", 0},
    {"build.cost", 0},
    {"build.prebuilt", 0},
    {"build.nightly.*", 0},
    {"test.cost", 0},
    {"test.jobs", 0},
    {"test.needs.*", 0},
    {"executor*.jobs", 0},
    {"executor*.poll", 0},
    {"executor*.iterations", 0},
    {"executor*.program", 0},
    {"components.*.repo", 0},
    {"components.*.ref", 0},
    {"components.*.web", 0},
    {"components.*.unlikely", 0},
    {"components.*.only_on.*", 0},
    {"handoff.*", OJB_REACH_HANDOFF},
    {"build.timeout", OJB_REACH_BROKEN_BUILDS},
    {"build.*", OJB_REACH_BROKEN_BUILDS | OJB_REACH_OUR_BUILDS},
    {"executor.build.*", OJB_REACH_BROKEN_BUILDS | OJB_REACH_OUR_BUILDS},
    {"test.timeout", OJB_REACH_SLOW_RUNS},
    {"test.on_timeout", OJB_REACH_SLOW_RUNS},
    {"test.fail_on", OJB_REACH_FAILED_RUNS},
    {"test.*", OJB_REACH_ALL_RUNS},
    {"executor.test.*", OJB_REACH_ALL_RUNS},
    {"*", OJB_REACH_BROKEN_BUILDS | OJB_REACH_ALL_RUNS},
};

OjbReach ojb_recipe_reach(GStrv keys)
{
    OjbReach reach = 0;

    for (char **key = keys; *key; key++) {
        size_t i = 0;

        while (!g_pattern_match_simple(reaches[i].pattern, *key))
            i++;
        reach |= reaches[i].reach;
    }
    return reach;
}

/* Adds the values below a map to `flat`, by keys such as "test.run". */
static void flatten(const OjbNode *map, const char *path, json_t *flat)
{
    for (unsigned i = 0; i < map->children->len; i++) {
        const OjbNode *child = map->children->pdata[i];
        g_autofree char *key = g_strconcat(path, *path ? "." : "", child->key, NULL);

        if (child->kind == OJB_NODE_MAP) {
            flatten(child, key, flat);
        } else if (child->kind != OJB_NODE_NULL) {
            g_autoptr(json_t) value = ojb_node_to_json(child);
            g_autofree char *text = ojb_json_dump(value);
            /* A secret that was renewed is no change. */
            g_autofree char *hidden = ojb_secrets_hide(text);

            json_object_set_new(flat, key, ojb_json_text(hidden));
        }
    }
}

GStrv ojb_recipe_changes(const OjbRecipe *old, const OjbRecipe *new)
{
    g_autoptr(GStrvBuilder) changes = g_strv_builder_new();
    g_autoptr(json_t) before = json_object();
    g_autoptr(json_t) after = json_object();
    const char *key = NULL;
    json_t *value = NULL;

    flatten(old->tree->root, "", before);
    flatten(new->tree->root, "", after);
    g_autoptr(json_t) both = json_copy(after);
    json_object_update_missing(both, before);
    json_object_foreach(both, key, value) {
        /* The same words run another script in another folder. */
        const bool moved =
            strcmp(old->dir, new->dir) != 0 && strstr(json_string_value(value), "OJB_RECIPE_DIR");

        if (moved || !json_equal(json_object_get(before, key), json_object_get(after, key)))
            g_strv_builder_add(changes, key);
    }
    return g_strv_builder_end(changes);
}

/* The part of a map that was set after the file was read, or NULL if there is none. */
static OjbNode *given_part(const OjbNode *map)
{
    g_autoptr(OjbNode) part = ojb_node_new(OJB_NODE_MAP, &map->origin, 0);

    for (unsigned i = 0; i < map->children->len; i++) {
        const OjbNode *child = map->children->pdata[i];
        OjbNode *given = NULL;

        if (child->kind == OJB_NODE_MAP)
            given = given_part(child);
        else if (child->origin.given)
            given = ojb_node_copy(child);
        if (given)
            ojb_node_put(part, child->key, given);
    }
    return part->children->len ? g_steal_pointer(&part) : NULL;
}

bool ojb_recipe_was_given(const OjbRecipe *recipe, const char *key)
{
    const OjbNode *node = ojb_node_find(recipe->tree->root, key);

    return node && node->origin.given;
}

OjbRecipe *ojb_recipe_revise(const OjbRecipe *old, const OjbRecipe *file, GError **error)
{
    g_autoptr(OjbNode) given = given_part(old->tree->root);

    return given ? ojb_recipe_overlay(file, given, error) : ojb_recipe_copy(file);
}

GStrv ojb_recipe_overridden(const OjbRecipe *revised, const OjbRecipe *file)
{
    g_auto(GStrv) changes = ojb_recipe_changes(file, revised);
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();

    for (char **key = changes; *key; key++) {
        const OjbNode *written = ojb_node_find(file->tree->root, *key);

        if (written && !written->origin.preset && ojb_node_find(revised->tree->root, *key))
            g_strv_builder_add(keys, *key);
    }
    return g_strv_builder_end(keys);
}
