#pragma once

/* Absolute paths, each with a word. In a file, a line is the word, a blank and the path. */

#include "ojbisect/base/error.h"

/* It owns its paths and words. */
typedef GHashTable OjbPathMap;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbPathMap, g_hash_table_unref)

OjbPathMap *ojb_path_map_new(void);
void ojb_path_map_set(OjbPathMap *map, const char *path, const char *word);
/* NULL if the path is not there. */
const char *ojb_path_map_get(const OjbPathMap *map, const char *path);
/* Whether the path has that word. It has not if `word` is NULL. */
bool ojb_path_map_is(const OjbPathMap *map, const char *path, const char *word);
/* The shortest entry that is the path or a folder above it, or NULL. It is lent. */
const char *ojb_path_map_top(const OjbPathMap *map, const char *path);
/* Copies of the paths, sorted bytewise. */
GStrv ojb_path_map_paths(const OjbPathMap *map);

/* Empty if the file cannot be read. */
OjbPathMap *ojb_path_map_load(const char *file);
/* A file that already says the same keeps its times. */
OJB_MUST_CHECK bool ojb_path_map_save(const OjbPathMap *map, const char *file, GError **error);
