#pragma once

/* A state folder and its database. Every change is committed before its call returns. */

#include "ojbisect/base/json.h"
#include "ojbisect/store/paths.h"

typedef struct OjbStore OjbStore;

typedef enum {
    OJB_STORE_EXISTING, /* a missing one is a usage error */
    OJB_STORE_CREATE,
} OjbStoreMode;

/* A damaged database, or one from a newer version, is refused and left alone. */
OjbStore *ojb_store_open(const char *folder, OjbStoreMode mode, GError **error);
void ojb_store_free(OjbStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbStore, ojb_store_free)

const char *ojb_store_folder(const OjbStore *store);

/*
 * Reads a value that outlives sessions, such as the bot's memory. *value is NULL if there is none.
 */
OJB_MUST_CHECK bool ojb_store_recall(OjbStore *store, const char *key, json_t **value,
                                     GError **error);
/* Stores such a value, or deletes it if it is NULL. */
OJB_MUST_CHECK bool ojb_store_remember(OjbStore *store, const char *key, const json_t *value,
                                       GError **error);
/* An object of everything remembered under keys with that prefix. */
json_t *ojb_store_recall_all(OjbStore *store, const char *prefix, GError **error);
