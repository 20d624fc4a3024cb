/* Finding a recipe's file, and the files and presets that it extends. */

#include "derive.h"
#include "document.h"
#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"
#include "values.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_CHAIN = 8
};

/* A recipe being read, and the one that extends it. */
typedef struct Link {
    OjbOrigin origin;
    const struct Link *outer;
    unsigned length;
} Link;

static OjbNode *read_named(const char *name, const char *dir, const Link *outer, OjbOrigin *origin,
                           GError **error);

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GStrv ojb_recipe_presets(void)
{
    GStrv names = g_resources_enumerate_children("/ojbisect/presets", 0, NULL);

    for (char **name = names; *name; name++)
        (*name)[strcspn(*name, ".")] = '\0';
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

const char *ojb_recipe_preset_text(const char *name)
{
    g_autofree char *resource = g_strconcat("presets/", name, ".yaml", NULL);

    return strpbrk(name, "/.") ? NULL : ojb_resource_text(resource);
}

static bool refuse_file(const char *path, GError **error)
{
    const int cause = errno;
    g_auto(GStrv) presets = ojb_recipe_presets();
    g_autofree char *name = g_path_get_basename(path);

    if (cause != ENOENT || strchr(name, '.'))
        return ojb_fail_usage(error, "cannot read the recipe '%s': %s", path, g_strerror(cause));
    return ojb_fail_usage(error, "no file '%s' and no preset '%s'; the nearest preset is '%s'",
                          path, name, ojb_text_nearest(name, (const char *const *)presets));
}

static char *read_file(const char *path, size_t *size, GError **error)
{
    /* Reading one byte past the limit detects a file that is too large, or endless. */
    g_autofree char *bytes = g_malloc(OJB_RECIPE_MAX_BYTES + 1);
    FILE *file = fopen(path, "re");

    *size = file ? fread(bytes, 1, OJB_RECIPE_MAX_BYTES + 1, file) : 0;
    const bool read = (file && !ferror(file)) || refuse_file(path, error);
    if (file)
        fclose(file);
    return read ? g_steal_pointer(&bytes) : NULL;
}

static bool check_chain(const Link *link, GError **error)
{
    for (const Link *outer = link->outer; outer; outer = outer->outer) {
        if (outer->origin.name == link->origin.name)
            return ojb_fail_usage(error, "a cycle: '%s' extends itself", link->origin.name);
    }
    return link->length <= MAX_CHAIN ||
           ojb_fail_usage(error, "more than %d recipes extend one another", MAX_CHAIN);
}

/* A copy of `own` with all that it inherits. */
static OjbNode *inherit(const OjbNode *own, const Link *link, GError **error)
{
    const OjbNode *extends = ojb_node_find(own, "extends");
    OjbOrigin origin;

    if (!extends || extends->kind != OJB_NODE_TEXT)
        return ojb_node_copy(own);

    OjbNode *base = read_named(extends->text, link->origin.dir, link, &origin, error);
    if (!base) {
        ojb_node_locate(extends, "extends", error);
        return NULL;
    }
    ojb_node_merge(base, own);
    ojb_node_remove(base, "extends");
    return base;
}

static OjbNode *read_named(const char *name, const char *dir, const Link *outer, OjbOrigin *origin,
                           GError **error)
{
    const char *preset = ojb_recipe_preset_text(name);
    g_autofree char *source = preset ? g_strconcat("preset ", name, NULL)
                                     : ojb_value_text(OJB_VALUE_FILE, name, dir, error);
    size_t size = preset ? strlen(preset) : 0;
    g_autofree char *bytes = source && !preset ? read_file(source, &size, error) : NULL;

    if (!preset && !bytes)
        return NULL;
    g_autofree char *folder = preset ? g_strdup(dir) : g_path_get_dirname(source);
    *origin = (OjbOrigin){g_intern_string(source), g_intern_string(folder), preset != NULL};

    const Link link = {*origin, outer, outer ? outer->length + 1 : 1};
    if (!check_chain(&link, error))
        return NULL;
    g_autoptr(OjbNode) own = ojb_document_parse(preset ? preset : bytes, size, origin, error);
    return own ? inherit(own, &link, error) : NULL;
}

/* A recipe runs commands, so one that was only found in a parent folder must be the user's own. */
static bool check_owner(const char *path, GError **error)
{
    struct stat entry;
    struct stat target;

    if (lstat(path, &entry) != 0 || stat(path, &target) != 0)
        return refuse_file(path, error);
    return (entry.st_uid == geteuid() && target.st_uid == geteuid()) ||
           ojb_fail_usage(
               error, "another user owns the recipe '%s'; name it with --recipe to trust it", path);
}

OjbRecipe *ojb_recipe_load(const char *name, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *nearest = name ? NULL : ojb_path_find_upwards(OJB_RECIPE_FILE);
    OjbOrigin origin = {NULL};

    if (nearest && !check_owner(nearest, error))
        return NULL;
    if (!name)
        name = nearest ? nearest : "openj9";

    OjbNode *root = read_named(name, here, NULL, &origin, error);
    return root ? ojb_recipe_derive(root, origin.name, origin.dir, error) : NULL;
}

OjbRecipe *ojb_recipe_parse(const char *bytes, size_t size, const char *path, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    const Link link = {{g_intern_string(path), g_intern_string(dir)}, NULL, 1};
    g_autoptr(OjbNode) own = ojb_document_parse(bytes, size, &link.origin, error);
    OjbNode *root = own ? inherit(own, &link, error) : NULL;

    return root ? ojb_recipe_derive(root, path, dir, error) : NULL;
}
