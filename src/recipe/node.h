#pragma once

/* What a recipe says, before any key has a meaning: text, lists and maps that know their origin. */

#include "ojbisect/base/json.h"

typedef enum {
    OJB_NODE_NULL,
    OJB_NODE_TEXT,
    OJB_NODE_LIST,
    OJB_NODE_MAP,
} OjbNodeKind;

typedef struct {
    const char *name; /* interned: a file, "preset NAME" or an option */
    const char *dir;  /* interned: what relative paths start from. NULL: they were resolved */
    bool preset;
    bool given; /* An option or a report set it, after the file was read. */
} OjbOrigin;

typedef struct {
    OjbNodeKind kind;
    char *key; /* in a map */
    char *text;
    char *resolved;      /* the text as last read, with vars put in and paths absolute */
    GPtrArray *children; /* of OjbNode; never NULL */
    OjbOrigin origin;
    unsigned line; /* 0 outside files */
    bool blank;    /* null because nothing was written */
} OjbNode;

OjbNode *ojb_node_new(OjbNodeKind kind, const OjbOrigin *origin, unsigned line);
OjbNode *ojb_node_copy(const OjbNode *node);
void ojb_node_free(OjbNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbNode, ojb_node_free)

/* A map's entry, even a null one. NULL if there is none, or if `map` is NULL or no map. */
OjbNode *ojb_node_entry(const OjbNode *map, const char *key);
/* Follows keys such as "test.run". NULL where the value is missing or null. */
OjbNode *ojb_node_find(const OjbNode *map, const char *path);
/* Takes `child`, in place of any entry with that key. */
void ojb_node_put(OjbNode *map, const char *key, OjbNode *child);
void ojb_node_remove(OjbNode *map, const char *key);
/* Copies the entries of `over` into `base`: maps merge, and all else replaces. */
void ojb_node_merge(OjbNode *base, const OjbNode *over);

json_t *ojb_node_to_json(const OjbNode *node);
OjbNode *ojb_node_from_json(const json_t *json, const OjbOrigin *origin);

/* Starts the error's message with the node's file and line, and there with `path` too. */
void ojb_node_locate(const OjbNode *node, const char *path, GError **error);
/* A usage error at the node. */
#define ojb_node_fail(node, path, error, ...)                                                      \
    (ojb_error_set(error, OJB_ERROR_USAGE, __VA_ARGS__), ojb_node_locate(node, path, error),       \
     ojb_false())
