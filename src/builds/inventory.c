/* The list is a JSON object. It gives each path a stamp, which is quick to check, and a digest. */

#include "ojbisect/builds/inventory.h"

#include "ojbisect/base/files.h"

#include <fcntl.h>
#include <sys/stat.h>

#define INVENTORY "inventory.json"

static const char *const folders[] = {"product", "extras", "tree"};

typedef struct {
    const char *entry;
    json_t *list;
    OjbDamage *damage; /* NULL while the list is being made */
    size_t found;      /* of the listed paths */
} Walk;

static char *stamp_of(const struct stat *info)
{
    if (S_ISDIR(info->st_mode))
        return g_strdup("folder");
    /* A test can set the time of modification back, but not the time of change. */
    return g_strdup_printf("%o %lld %lld.%ld", info->st_mode, (long long)info->st_size,
                           (long long)info->st_ctim.tv_sec, info->st_ctim.tv_nsec);
}

static char *digest_of(const char *path, const struct stat *info)
{
    g_autoptr(GMappedFile) file =
        S_ISREG(info->st_mode) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autofree char *content =
        file ? g_compute_checksum_for_data(G_CHECKSUM_MD5,
                                           (guchar *)g_mapped_file_get_contents(file),
                                           g_mapped_file_get_length(file))
             : g_file_read_link(path, NULL);

    return g_strdup_printf("%o %s", info->st_mode & S_IFMT, content ? content : "");
}

static void note_damage(OjbDamage *damage, const char *path, bool lasts)
{
    if (!damage->path)
        damage->path = g_strdup(path);
    damage->lasts |= lasts;
}

/* Copying a state folder changes the times, so a file with another stamp is compared by content. */
static void compare(const char *path, const struct stat *info, json_t *listed, OjbDamage *damage)
{
    const char *before = json_string_value(json_array_get(listed, 0));
    g_autofree char *stamp = stamp_of(info);

    if (!before || strcmp(before, stamp) == 0)
        return;
    const mode_t mode = (mode_t)g_ascii_strtoull(before, NULL, 8);
    g_autofree char *digest = digest_of(path, info);
    g_autoptr(json_t) text = ojb_json_text(digest);
    if (!json_equal(json_array_get(listed, 1), text))
        note_damage(damage, path, true);
    else if (mode != info->st_mode)
        note_damage(damage, path, chmod(path, mode & 07777) != 0);
    else
        json_array_set_new(listed, 0, json_string(stamp));
}

static void visit(Walk *walk, const char *path)
{
    g_autofree char *name = g_uri_escape_string(ojb_path_within(path, walk->entry), "/", FALSE);
    json_t *listed = json_object_get(walk->list, name);
    struct stat info;

    if (lstat(path, &info) != 0)
        return;
    if (!walk->damage) {
        g_autofree char *stamp = stamp_of(&info);
        g_autofree char *digest = digest_of(path, &info);

        json_object_set_new(walk->list, name, json_pack("[so]", stamp, ojb_json_text(digest)));
    } else if (!listed) {
        note_damage(walk->damage, path, !ojb_tree_remove(path, NULL));
        return;
    } else {
        compare(path, &info, listed, walk->damage);
    }
    walk->found++;

    g_auto(GStrv) names = S_ISDIR(info.st_mode) ? ojb_folder_list(path) : NULL;
    for (char **inner_name = names; inner_name && *inner_name; inner_name++) {
        g_autofree char *inner = g_build_filename(path, *inner_name, NULL);

        visit(walk, inner);
    }
}

static void visit_all(Walk *walk)
{
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(walk->entry, folders[i], NULL);

        visit(walk, path);
    }
}

bool ojb_inventory_take(const char *entry, GError **error)
{
    g_autofree char *path = g_build_filename(entry, INVENTORY, NULL);
    g_autoptr(json_t) list = json_object();

    visit_all(&(Walk){entry, list});
    return ojb_json_write(path, list, error);
}

void ojb_damage_clear(OjbDamage *damage)
{
    g_clear_pointer(&damage->path, g_free);
}

bool ojb_inventory_check(OjbProduct *product, OjbDamage *damage, GError **error)
{
    g_autofree char *path = g_build_filename(product->dir, INVENTORY, NULL);

    if (!product->inventory)
        product->inventory = ojb_json_read(path, NULL);
    if (!product->inventory)
        return ojb_inventory_take(product->dir, error);

    Walk walk = {product->dir, product->inventory, damage};
    visit_all(&walk);
    if (walk.found < json_object_size(walk.list))
        note_damage(damage, product->path ? product->path : product->dir, true);
    if (damage->path)
        utimensat(AT_FDCWD, path, NULL, 0);
    return true;
}

gint64 ojb_inventory_sound_since(const OjbProduct *product)
{
    g_autofree char *path = g_build_filename(product->dir, INVENTORY, NULL);

    return ojb_file_changed_at(path);
}
