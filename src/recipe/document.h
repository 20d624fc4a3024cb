#pragma once

#include "node.h"

/* Limits of one file. Values and bytes count again for each alias that repeats them. */
enum {
    OJB_RECIPE_MAX_BYTES = 1 << 20,
    OJB_RECIPE_MAX_VALUES = 10000,
    OJB_RECIPE_MAX_DEPTH = 16,
};

/* Reads one YAML document, which must be a map or empty. Every scalar but a null is text. */
OjbNode *ojb_document_parse(const char *bytes, size_t size, const OjbOrigin *origin,
                            GError **error);
