#pragma once

#include "ojbisect/base/error.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A JSON string of any bytes, or JSON null for NULL. */
json_t *ojb_json_text(const char *text);
json_t *ojb_json_strings(const char *const *texts);
/* A JSON number, or JSON null for NAN and the infinities. */
json_t *ojb_json_number(double value);

/* These read a member of an object, and return NULL, 0 or an empty list if it is missing. */
const char *ojb_json_get_text(const json_t *object, const char *key);
double ojb_json_get_number(const json_t *object, const char *key);
unsigned ojb_json_get_count(const json_t *object, const char *key);
GStrv ojb_json_dup_strings(const json_t *object, const char *key);

char *ojb_json_dump(const json_t *value);
/* An unreadable or malformed file is a usage error. */
json_t *ojb_json_read(const char *path, GError **error);
OJB_MUST_CHECK bool ojb_json_write(const char *path, const json_t *value, GError **error);
