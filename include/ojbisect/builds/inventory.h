#pragma once

/* A list of a cache entry's files as they were made, so that a later change is noticed. */

#include "ojbisect/builds/cache.h"

/* Lists the files in the entry's folders, and keeps the list in the entry. */
OJB_MUST_CHECK bool ojb_inventory_take(const char *entry, GError **error);

typedef struct {
    char *path; /* NULL if the entry was intact; else the first file that was not as listed */
    bool lasts; /* files were changed or lost. Added files and changed modes have been undone */
} OjbDamage;

void ojb_damage_clear(OjbDamage *damage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbDamage, ojb_damage_clear)

/* Compares the files with the list. An entry that has none, from format 1, gets one. */
OJB_MUST_CHECK bool ojb_inventory_check(OjbProduct *product, OjbDamage *damage, GError **error);
/* When the entry was made, or damage was last found by any process; as ojb_file_changed_at(). */
gint64 ojb_inventory_sound_since(const OjbProduct *product);
