#pragma once

/* Fills structs from nodes, as the table of keys describes them. */

#include "keys.h"
#include "node.h"

/*
 * Checks `node`, which may be NULL, and stores its values and the defaults in the zeroed struct at
 * `out`. `vars` points at the vars, which may be among the fields being read. Clear the struct
 * even after a failure.
 */
OJB_MUST_CHECK bool ojb_fields_read(const OjbKey *section, OjbNode *node, GPtrArray *const *vars,
                                    void *out, GError **error);
void ojb_fields_clear(const OjbKey *section, void *fields);
