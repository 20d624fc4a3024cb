#include "fields.h"

#include "ojbisect/base/text.h"
#include "values.h"

/* A key being read. */
typedef struct {
    const OjbKey *key;
    const char *path; /* such as "test.timeout" */
    GPtrArray *const *vars;
    GError **error;
} Place;

static bool read_section(Place at, OjbNode *node, void *out);

static void *field_of(const OjbKey *key, void *fields)
{
    return fields && key->offset != OJB_UNSTORED ? (char *)fields + key->offset : NULL;
}

static char *path_to(const char *path, const char *name)
{
    return g_strconcat(path, *path ? "." : "", name, NULL);
}

static bool expect(Place at, const OjbNode *node, OjbNodeKind kind)
{
    static const char *const nouns[] = {"nothing", "a single value", "a list", "a map"};

    return !node || node->kind == kind ||
           ojb_node_fail(node, at.path, at.error, "expected %s, not %s%s", nouns[kind],
                         nouns[node->kind],
                         kind == OJB_NODE_TEXT && node->kind != OJB_NODE_NULL
                             ? "; text that starts with a bracket or contains ': ' needs quotes"
                             : "");
}

/* Lends the checked text, or gives NULL. */
static const char *read_text(Place at, OjbNode *node)
{
    if (!expect(at, node, OJB_NODE_TEXT))
        return NULL;

    g_autofree char *text = at.key->takes_vars && node->origin.dir
                                ? ojb_value_expand(node->text, *at.vars, at.error)
                                : g_strdup(node->text);
    g_free(node->resolved);
    node->resolved = text ? ojb_value_text(at.key->value, text, node->origin.dir, at.error) : NULL;
    if (!node->resolved)
        ojb_node_locate(node, at.path, at.error);
    return node->resolved;
}

static bool read_one(Place at, OjbNode *node, void *out)
{
    const OjbKey *key = at.key;

    if (key->value < OJB_VALUE_FLAG) {
        const char *text = node ? read_text(at, node) : key->fallback;

        if (out)
            *(char **)out = g_strdup(text);
        return text || !node;
    }
    if (!node)
        return !key->fallback || ojb_value_parse(key, key->fallback, out, at.error);
    if (!expect(at, node, OJB_NODE_TEXT))
        return false;
    if (ojb_value_parse(key, node->text, out, at.error))
        return true;
    ojb_node_locate(node, at.path, at.error);
    return false;
}

static bool read_list(Place at, OjbNode *node, GStrv *out)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    const bool several = node && node->kind == OJB_NODE_LIST;
    const unsigned count = several ? node->children->len : node != NULL;

    for (unsigned i = 0; i < count; i++) {
        const char *text = read_text(at, several ? node->children->pdata[i] : node);

        if (!text)
            return false;
        g_strv_builder_add(texts, text);
    }
    if (out)
        *out = g_strv_builder_end(texts);
    return true;
}

/* `seen` maps the variables that earlier names became to those names. */
static bool check_name(Place at, const OjbNode *node, const char *name, OjbValue kind,
                       GHashTable *seen)
{
    g_autofree char *checked = ojb_value_text(kind, name, NULL, at.error);

    if (!checked) {
        ojb_node_locate(node, at.path, at.error);
        return false;
    }
    if (kind != OJB_VALUE_NAME)
        return true;

    g_autofree char *variable = ojb_text_variable("", name, "");
    const char *other = g_hash_table_lookup(seen, variable);
    if (other)
        return ojb_node_fail(node, at.path, at.error,
                             "the names '%s' and '%s' would share one variable", other, name);
    g_hash_table_insert(seen, g_steal_pointer(&variable), (void *)name);
    return true;
}

/* The text of {from: NAME, cases: {...}, default: ...}, where NAME is a plain entry of `map`. */
static const char *derive_text(Place at, const OjbNode *map, OjbNode *node)
{
    if (!read_section(at, node, NULL))
        return NULL;

    const OjbNode *from = ojb_node_find(node, "from");
    const OjbNode *decider = ojb_node_find(map, from->text);
    if (!decider || decider->kind != OJB_NODE_TEXT) {
        ojb_node_fail(from, at.path, at.error, "'%s' is not a var with a plain value", from->text);
        return NULL;
    }
    const OjbNode *chosen = ojb_node_entry(ojb_node_find(node, "cases"), decider->text);
    if (!chosen || !chosen->text)
        chosen = ojb_node_find(node, "default");
    if (!chosen)
        ojb_node_fail(node, at.path, at.error, "no case for '%s', and no default", decider->text);
    if (!chosen)
        return NULL;
    g_autofree char *itself = g_strconcat("${", from->text, "}", NULL);
    return g_strcmp0(chosen->text, itself) == 0 ? decider->text : chosen->text;
}

static void *add_record(GPtrArray *records, size_t size)
{
    void *record = g_malloc0(size);

    g_ptr_array_add(records, record);
    return record;
}

static bool read_entry(Place at, const OjbNode *map, OjbNode *node, GPtrArray *entries)
{
    g_autofree char *path = path_to(at.path, node->key);

    at.path = path;
    if (at.key->shape == OJB_SHAPE_LISTS)
        return read_list(at, node, NULL);
    if (at.key->shape == OJB_SHAPE_NAMED) {
        char **record = add_record(entries, at.key->size);

        *record = g_strdup(node->key);
        return read_section(at, node, record);
    }

    const char *text = at.key->keys && node->kind == OJB_NODE_MAP ? derive_text(at, map, node)
                                                                  : read_text(at, node);
    ojb_pairs_add(entries, node->key, text);
    return text != NULL;
}

static bool read_collection(Place at, OjbNode *node, GPtrArray **out)
{
    const bool listed = at.key->shape == OJB_SHAPE_RECORDS;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) entries =
        at.key->size ? g_ptr_array_new_with_free_func(g_free) : ojb_pairs_new();

    if (out)
        *out = g_ptr_array_ref(entries);
    if (!expect(at, node, listed ? OJB_NODE_LIST : OJB_NODE_MAP))
        return false;
    for (unsigned i = 0; node && i < node->children->len; i++) {
        OjbNode *child = node->children->pdata[i];

        if (listed) {
            char **record = add_record(entries, at.key->size);

            if (!read_section(at, child, record) ||
                !check_name(at, child, *record, OJB_VALUE_NAME, seen))
                return false;
        } else if (child->kind != OJB_NODE_NULL &&
                   !(check_name(at, child, child->key, at.key->names, seen) &&
                     read_entry(at, node, child, entries))) {
            return false;
        }
    }
    return true;
}

static bool refuse_key(Place at, const OjbNode *node)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    /* A long name would be slow to compare, and no real key is long, so only its start is used. */
    g_autofree char *start = g_utf8_substring(node->key, 0, MIN(g_utf8_strlen(node->key, -1), 64));
    const OjbKey *key = NULL;

    for (unsigned i = 0; (key = ojb_key_at(at.key, i)); i++)
        g_ptr_array_add(names, (void *)key->name);
    return ojb_node_fail(node, at.path, at.error, "unknown key '%s'; the nearest is '%s'", start,
                         ojb_text_nearest(start, (const char *const *)names->pdata));
}

static bool read_field(Place at, OjbNode *node, void *fields)
{
    void *out = field_of(at.key, fields);

    switch (at.key->shape) {
    case OJB_SHAPE_ONE:
        return at.key->keys && node && node->kind == OJB_NODE_MAP ? read_section(at, node, fields)
                                                                  : read_one(at, node, out);
    case OJB_SHAPE_LIST:
        return read_list(at, node, out);
    case OJB_SHAPE_SECTION:
        return read_section(at, node, out);
    default:
        return read_collection(at, node, out);
    }
}

static bool read_section(Place at, OjbNode *node, void *out)
{
    const OjbKey *key = NULL;

    if (!expect(at, node, OJB_NODE_MAP))
        return false;
    for (unsigned i = 0; node && i < node->children->len; i++) {
        const OjbNode *child = node->children->pdata[i];

        if (!ojb_key_find(at.key, child->key))
            return refuse_key(at, child);
    }
    for (unsigned i = 0; (key = ojb_key_at(at.key, i)); i++) {
        g_autofree char *path = path_to(at.path, key->name);
        OjbNode *child = ojb_node_find(node, key->name);

        if (node && !child && key->required)
            return ojb_node_fail(node, at.path, at.error, "missing key '%s': %s", key->name,
                                 key->help);
        if (!read_field((Place){key, path, at.vars, at.error}, child, out))
            return false;
    }
    return true;
}

bool ojb_fields_read(const OjbKey *section, OjbNode *node, GPtrArray *const *vars, void *out,
                     GError **error)
{
    return read_section((Place){section, section->name, vars, error}, node, out);
}

static void clear_collection(const OjbKey *key, GPtrArray *entries)
{
    for (unsigned i = 0; key->size && i < entries->len; i++) {
        if (key->shape == OJB_SHAPE_NAMED)
            g_free(*(char **)entries->pdata[i]);
        ojb_fields_clear(key, entries->pdata[i]);
    }
    g_ptr_array_unref(entries);
}

void ojb_fields_clear(const OjbKey *section, void *fields)
{
    const OjbKey *key = NULL;

    for (unsigned i = 0; (key = ojb_key_at(section, i)); i++) {
        void **field = field_of(key, fields);

        if (!field)
            continue;
        if (key->shape == OJB_SHAPE_SECTION)
            ojb_fields_clear(key, field);
        else if (key->shape == OJB_SHAPE_ONE && key->keys)
            ojb_fields_clear(key, fields);
        else if (key->shape == OJB_SHAPE_ONE && key->value < OJB_VALUE_FLAG)
            g_free(*field);
        else if (key->shape == OJB_SHAPE_LIST)
            g_strfreev(*field);
        else if (key->shape != OJB_SHAPE_ONE && *field)
            clear_collection(key, *field);
    }
}
