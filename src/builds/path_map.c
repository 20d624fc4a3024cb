#include "ojbisect/builds/path_map.h"

#include "ojbisect/base/files.h"

#include <stdlib.h>

OjbPathMap *ojb_path_map_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void ojb_path_map_set(OjbPathMap *map, const char *path, const char *word)
{
    g_hash_table_insert(map, g_strdup(path), g_strdup(word));
}

const char *ojb_path_map_get(const OjbPathMap *map, const char *path)
{
    return g_hash_table_lookup((OjbPathMap *)map, path);
}

bool ojb_path_map_is(const OjbPathMap *map, const char *path, const char *word)
{
    return word && g_strcmp0(ojb_path_map_get(map, path), word) == 0;
}

const char *ojb_path_map_top(const OjbPathMap *map, const char *path)
{
    g_autofree char *part = g_strdup(path);
    void *top = NULL;

    for (char *end = part + strlen(part); end && end > part; end = strrchr(part, '/')) {
        *end = '\0';
        void *entry = NULL;

        if (g_hash_table_lookup_extended((OjbPathMap *)map, part, &entry, NULL))
            top = entry;
    }
    return top;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GStrv ojb_path_map_paths(const OjbPathMap *map)
{
    unsigned count = 0;
    g_autofree char **paths = (char **)g_hash_table_get_keys_as_array((OjbPathMap *)map, &count);

    qsort(paths, count, sizeof *paths, by_text);
    return g_strdupv(paths);
}

OjbPathMap *ojb_path_map_load(const char *file)
{
    OjbPathMap *map = ojb_path_map_new();
    g_autofree char *text = NULL;

    g_file_get_contents(file, &text, NULL, NULL);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        char *blank = strstr(line, " /");

        if (blank) {
            *blank = '\0';
            ojb_path_map_set(map, blank + 1, line);
        }
    }
    return map;
}

bool ojb_path_map_save(const OjbPathMap *map, const char *file, GError **error)
{
    g_auto(GStrv) paths = ojb_path_map_paths(map);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *before = NULL;

    for (char **path = paths; *path; path++)
        g_string_append_printf(text, "%s %s\n", ojb_path_map_get(map, *path), *path);
    g_file_get_contents(file, &before, NULL, NULL);
    return g_strcmp0(before, text->str) == 0 || ojb_file_write(file, text->str, error);
}
