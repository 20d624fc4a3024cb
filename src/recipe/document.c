/* Parses YAML into nodes. It uses libyaml's events, because its loader has no limits on size. */

#include "document.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/text.h"

#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    yaml_parser_t parser;
    const char *bytes;
    size_t size;
    const OjbOrigin *origin;
    GHashTable *anchors; /* name to OjbNode */
    size_t values;
    size_t text_bytes;
} Parser;

#define fail_at(p, at_line, error, ...)                                                            \
    ojb_node_fail((&(OjbNode){.origin = *(p)->origin, .line = (at_line)}), NULL, error, __VA_ARGS__)

static unsigned line_of_offset(const Parser *p, size_t offset)
{
    unsigned line = 1;

    for (size_t i = 0; i < MIN(offset, p->size); i++)
        line += p->bytes[i] == '\n';
    return line;
}

static char *text_of_line(const Parser *p, unsigned line)
{
    size_t at = 0;

    for (; at < p->size && line > 1; at++)
        line -= p->bytes[at] == '\n';
    const char *end = memchr(p->bytes + at, '\n', p->size - at);
    return g_strndup(p->bytes + at, end ? (size_t)(end - p->bytes) - at : p->size - at);
}

/* The usual cause of a syntax error at such a line, which libyaml's own words would hide. */
static const char *slip_in(const Parser *p, unsigned line)
{
    static const char *const slips[][2] = {
        {"^[ -]*\\t", "a tab indents this line; YAML takes only spaces there"},
        {"^(\\xef\\xbb\\xbf)?```", "remove the Markdown fence (```) around the recipe"},
        {"^[ \\w-]*:?\\xc2\\xa0", "this line has a no-break space; replace it with a plain space"},
        {"^ *(- +)?(\\w+: +|- +)\"[^\"]*\"\\s*[^\\s#:,\\]}]",
         "a value that starts with a quote must be quoted as a whole, as in '\"$X\" y'"},
    };
    g_autofree char *text = text_of_line(p, line);

    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        if (g_regex_match_simple(slips[i][0], text, G_REGEX_RAW, 0))
            return slips[i][1];
    }
    return NULL;
}

static bool next_event(Parser *p, yaml_event_t *event, GError **error)
{
    yaml_event_delete(event);
    if (yaml_parser_parse(&p->parser, event))
        return true;

    const yaml_parser_t *state = &p->parser;
    const unsigned line = (unsigned)state->problem_mark.line + 1;
    if (state->error == YAML_READER_ERROR)
        return fail_at(p, line_of_offset(p, state->problem_offset), error, "not UTF-8 text: %s",
                       state->problem);
    /* After a malformed key, libyaml reports the following line, so both are examined. */
    for (unsigned at = line; at > 0 && at + 1 >= line; at--) {
        const char *slip = at == line || !state->context ? slip_in(p, at) : NULL;

        if (slip)
            return fail_at(p, at, error, "%s", slip);
    }
    if (strstr(state->problem, "unknown escape"))
        return fail_at(p, line, error,
                       "YAML reads a backslash in double quotes as an escape; use single quotes");
    if (state->context)
        return fail_at(p, line, error, "invalid YAML: %s, %s from line %zu", state->problem,
                       state->context, state->context_mark.line + 1);
    return fail_at(p, line, error, "invalid YAML: %s; a value that contains ': ' needs quotes",
                   state->problem);
}

/* Counts the node and all in it against the limits. */
static bool charge(Parser *p, const OjbNode *node, unsigned depth, unsigned line, GError **error)
{
    p->values++;
    p->text_bytes += (node->text ? strlen(node->text) : 0) + (node->key ? strlen(node->key) : 0);
    if (depth > OJB_RECIPE_MAX_DEPTH)
        return fail_at(p, line, error, "nested more than %d deep", OJB_RECIPE_MAX_DEPTH);
    if (p->values > OJB_RECIPE_MAX_VALUES || p->text_bytes > OJB_RECIPE_MAX_BYTES)
        return fail_at(p, line, error,
                       "too large: more than %d values or 1M of text, counting what aliases repeat",
                       OJB_RECIPE_MAX_VALUES);
    for (unsigned i = 0; i < node->children->len; i++) {
        if (!charge(p, node->children->pdata[i], depth + 1, line, error))
            return false;
    }
    return true;
}

static OjbNode *read_node(Parser *p, const yaml_event_t *start, unsigned depth, GError **error);

static bool read_scalar(const yaml_event_t *event, OjbNode *node, GError **error)
{
    const char *text = (const char *)event->data.scalar.value;

    if (strlen(text) != event->data.scalar.length)
        return ojb_node_fail(node, NULL, error, "a value holds a NUL character");
    node->blank = event->data.scalar.plain_implicit && !*text;
    if (event->data.scalar.plain_implicit &&
        ojb_text_index(text, OJB_ARGV("", "~", "null", "Null", "NULL")) >= 0)
        return true;
    node->kind = OJB_NODE_TEXT;
    node->text = g_strdup(text);
    return true;
}

static bool read_list(Parser *p, OjbNode *list, unsigned depth, GError **error)
{
    g_auto(yaml_event_t) event = {0};

    while (next_event(p, &event, error)) {
        if (event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        OjbNode *child = read_node(p, &event, depth + 1, error);
        if (!child)
            break;
        g_ptr_array_add(list->children, child);
    }
    return false;
}

/* YAML's merge key: the entries under "<<" count where the map has none of its own. */
static void apply_merge_key(OjbNode *map)
{
    const OjbNode *shared = ojb_node_entry(map, "<<");

    if (!shared || shared->kind != OJB_NODE_MAP)
        return;
    for (unsigned i = 0; i < shared->children->len; i++) {
        const OjbNode *child = shared->children->pdata[i];

        if (!ojb_node_entry(map, child->key))
            g_ptr_array_add(map->children, ojb_node_copy(child));
    }
    ojb_node_remove(map, "<<");
}

static bool read_entry(Parser *p, yaml_event_t *event, OjbNode *map, unsigned depth, GError **error)
{
    g_autoptr(OjbNode) key = read_node(p, event, depth, error);

    if (!key)
        return false;
    if (key->kind != OJB_NODE_TEXT)
        return ojb_node_fail(key, NULL, error, "expected a name as the key");

    if (strstr(key->text, "\u00a0"))
        return ojb_node_fail(key, NULL, error, "the key '%s' holds a no-break space", key->text);

    const OjbNode *earlier = ojb_node_entry(map, key->text);
    if (earlier)
        return ojb_node_fail(key, NULL, error, "duplicate key '%s', first given on line %u",
                             key->text, earlier->line);

    OjbNode *value = next_event(p, event, error) ? read_node(p, event, depth, error) : NULL;
    if (!value)
        return false;
    value->line = key->line;
    value->key = g_steal_pointer(&key->text);
    g_ptr_array_add(map->children, value);
    return true;
}

static bool read_map(Parser *p, OjbNode *map, unsigned depth, GError **error)
{
    g_auto(yaml_event_t) event = {0};

    while (next_event(p, &event, error)) {
        if (event.type == YAML_MAPPING_END_EVENT) {
            apply_merge_key(map);
            return true;
        }
        if (!read_entry(p, &event, map, depth + 1, error))
            break;
    }
    return false;
}

static OjbNode *read_alias(Parser *p, const char *name, unsigned depth, unsigned line,
                           GError **error)
{
    const OjbNode *anchored = g_hash_table_lookup(p->anchors, name);

    if (!anchored) {
        fail_at(p, line, error, "unknown alias '*%s'; a value that starts with '*' needs quotes",
                name);
        return NULL;
    }
    return charge(p, anchored, depth, line, error) ? ojb_node_copy(anchored) : NULL;
}

static OjbNode *read_node(Parser *p, const yaml_event_t *start, unsigned depth, GError **error)
{
    const unsigned line = (unsigned)start->start_mark.line + 1;

    if (start->type == YAML_ALIAS_EVENT)
        return read_alias(p, (const char *)start->data.alias.anchor, depth, line, error);

    g_autoptr(OjbNode) node = ojb_node_new(OJB_NODE_NULL, p->origin, line);
    const yaml_char_t *anchor = NULL;
    bool tagged = false;
    bool read = false;
    if (start->type == YAML_SCALAR_EVENT) {
        anchor = start->data.scalar.anchor;
        tagged = start->data.scalar.tag &&
                 strcmp((const char *)start->data.scalar.tag, YAML_STR_TAG) != 0;
        read = read_scalar(start, node, error) && charge(p, node, depth, line, error);
    } else if (start->type == YAML_SEQUENCE_START_EVENT) {
        anchor = start->data.sequence_start.anchor;
        tagged = start->data.sequence_start.tag != NULL;
        node->kind = OJB_NODE_LIST;
        read = charge(p, node, depth, line, error) && read_list(p, node, depth, error);
    } else {
        anchor = start->data.mapping_start.anchor;
        tagged = start->data.mapping_start.tag != NULL;
        node->kind = OJB_NODE_MAP;
        read = charge(p, node, depth, line, error) && read_map(p, node, depth, error);
    }
    /* Dropping the tag would turn the command "! grep x" into its opposite. */
    if (read && tagged)
        read = ojb_node_fail(node, NULL, error, "a value that starts with '!' needs quotes");
    if (read && anchor)
        g_hash_table_insert(p->anchors, g_strdup((const char *)anchor), ojb_node_copy(node));
    return read ? g_steal_pointer(&node) : NULL;
}

static bool read_stream(Parser *p, OjbNode **root, GError **error)
{
    g_auto(yaml_event_t) event = {0};

    while (next_event(p, &event, error)) {
        if (event.type == YAML_STREAM_END_EVENT)
            return true;
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;

        g_autoptr(OjbNode) node =
            next_event(p, &event, error) ? read_node(p, &event, 1, error) : NULL;
        if (!node)
            break;
        if (node->kind == OJB_NODE_NULL)
            continue;
        if (*root)
            return ojb_node_fail(
                node, NULL, error,
                "a second YAML document starts here, but a recipe may have only one");
        if (node->kind != OJB_NODE_MAP)
            return ojb_node_fail(node, NULL, error, "not a recipe: expected keys such as 'build:'");
        *root = g_steal_pointer(&node);
    }
    return false;
}

OjbNode *ojb_document_parse(const char *bytes, size_t size, const OjbOrigin *origin, GError **error)
{
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)ojb_node_free);
    Parser p = {.bytes = bytes, .size = size, .origin = origin, .anchors = anchors};
    g_autoptr(OjbNode) root = NULL;

    if (size > OJB_RECIPE_MAX_BYTES) {
        fail_at(&p, 0, error, "too large: a recipe may have 1M at most");
        return NULL;
    }
    yaml_parser_initialize(&p.parser);
    yaml_parser_set_input_string(&p.parser, (const unsigned char *)bytes, size);
    const bool read = read_stream(&p, &root, error);
    yaml_parser_delete(&p.parser);
    if (!read)
        return NULL;
    return root ? g_steal_pointer(&root) : ojb_node_new(OJB_NODE_MAP, origin, 1);
}
