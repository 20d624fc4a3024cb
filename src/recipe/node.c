#include "node.h"

static void free_child(void *child)
{
    ojb_node_free(child);
}

OjbNode *ojb_node_new(OjbNodeKind kind, const OjbOrigin *origin, unsigned line)
{
    OjbNode *node = g_new(OjbNode, 1);

    *node = (OjbNode){.kind = kind,
                      .children = g_ptr_array_new_with_free_func(free_child),
                      .origin = *origin,
                      .line = line};
    return node;
}

OjbNode *ojb_node_copy(const OjbNode *node)
{
    OjbNode *copy = ojb_node_new(node->kind, &node->origin, node->line);

    copy->key = g_strdup(node->key);
    copy->text = g_strdup(node->text);
    copy->blank = node->blank;
    for (unsigned i = 0; i < node->children->len; i++)
        g_ptr_array_add(copy->children, ojb_node_copy(node->children->pdata[i]));
    return copy;
}

void ojb_node_free(OjbNode *node)
{
    if (!node)
        return;
    g_free(node->key);
    g_free(node->text);
    g_free(node->resolved);
    g_ptr_array_unref(node->children);
    g_free(node);
}

static OjbNode **find_slot(const OjbNode *map, const char *key)
{
    for (unsigned i = 0; map && map->kind == OJB_NODE_MAP && i < map->children->len; i++) {
        OjbNode **slot = (OjbNode **)&map->children->pdata[i];

        if (strcmp((*slot)->key, key) == 0)
            return slot;
    }
    return NULL;
}

OjbNode *ojb_node_entry(const OjbNode *map, const char *key)
{
    OjbNode **slot = find_slot(map, key);

    return slot ? *slot : NULL;
}

OjbNode *ojb_node_find(const OjbNode *map, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    OjbNode *node = NULL;

    for (char **key = keys; *key; key++)
        map = node = ojb_node_entry(map, *key);
    return node && node->kind != OJB_NODE_NULL ? node : NULL;
}

void ojb_node_put(OjbNode *map, const char *key, OjbNode *child)
{
    OjbNode **slot = find_slot(map, key);
    char *name = g_strdup(key);

    g_free(child->key);
    child->key = name;
    if (slot) {
        ojb_node_free(*slot);
        *slot = child;
    } else {
        g_ptr_array_add(map->children, child);
    }
}

void ojb_node_remove(OjbNode *map, const char *key)
{
    OjbNode *child = ojb_node_entry(map, key);

    if (child)
        g_ptr_array_remove(map->children, child);
}

void ojb_node_merge(OjbNode *base, const OjbNode *over)
{
    base->origin = over->origin;
    base->line = over->line;
    for (unsigned i = 0; i < over->children->len; i++) {
        const OjbNode *child = over->children->pdata[i];
        OjbNode *old = ojb_node_entry(base, child->key);

        /* A section whose keys are all commented out is an empty map, not a removal. */
        if (old && old->kind == OJB_NODE_MAP && (child->kind == OJB_NODE_MAP || child->blank))
            ojb_node_merge(old, child);
        else
            ojb_node_put(base, child->key, ojb_node_copy(child));
    }
}

json_t *ojb_node_to_json(const OjbNode *node)
{
    if (node->kind == OJB_NODE_NULL || node->kind == OJB_NODE_TEXT)
        return ojb_json_text(node->resolved ? node->resolved : node->text);

    json_t *json = node->kind == OJB_NODE_MAP ? json_object() : json_array();
    for (unsigned i = 0; i < node->children->len; i++) {
        const OjbNode *child = node->children->pdata[i];

        if (node->kind == OJB_NODE_MAP)
            json_object_set_new(json, child->key, ojb_node_to_json(child));
        else
            json_array_append_new(json, ojb_node_to_json(child));
    }
    return json;
}

OjbNode *ojb_node_from_json(const json_t *json, const OjbOrigin *origin)
{
    OjbNode *node = ojb_node_new(OJB_NODE_NULL, origin, 0);
    const char *key = NULL;
    json_t *child = NULL;

    if (json_is_object(json)) {
        node->kind = OJB_NODE_MAP;
        json_object_foreach((json_t *)json, key, child)
            ojb_node_put(node, key, ojb_node_from_json(child, origin));
    } else if (json_is_array(json)) {
        node->kind = OJB_NODE_LIST;
        for (size_t i = 0; i < json_array_size(json); i++)
            g_ptr_array_add(node->children, ojb_node_from_json(json_array_get(json, i), origin));
    } else if (json && !json_is_null(json)) {
        node->kind = OJB_NODE_TEXT;
        node->text = json_is_string(json) ? g_strdup(json_string_value(json)) : ojb_json_dump(json);
    }
    return node;
}

void ojb_node_locate(const OjbNode *node, const char *path, GError **error)
{
    const bool from_option = node->line == 0 && g_str_has_prefix(node->origin.name, "--");

    if (path && *path && !from_option)
        g_prefix_error(error, "%s: ", path);
    if (node->line > 0)
        g_prefix_error(error, "%s:%u: ", node->origin.name, node->line);
    else
        g_prefix_error(error, "%s: ", node->origin.name);
}
