#include "ojbisect/builds/outside.h"

#include "ojbisect/base/files.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/store/paths.h"

#include <math.h>
#include <sys/stat.h>

/* The words of `places`. The watching library knows the first two. */
#define PASSED_ON "h"
#define LOG "k"
#define MADE "m"
#define GUESSED                                                                                    \
    "g" /* It is older than our builds, and hidden until one shows whether it makes it. */
#define EDITED "e" /* It cannot be hidden, because it holds something of the user's. */

static char *folder_of(const char *state, const OjbRecipe *recipe)
{
    g_autoptr(GString) repositories = g_string_new(NULL);
    g_autofree char *records = ojb_path_outside(state);

    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];

        if (component->role == OJB_ROLE_BUILD)
            g_string_append_printf(repositories, "%s\n", component->repo);
    }
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, repositories->str, -1);
    return g_strdup_printf("%s/%.12s", records, hash);
}

static OjbPathMap *load(const char *folder, const char *name)
{
    g_autofree char *file = g_build_filename(folder, name, NULL);

    return ojb_path_map_load(file);
}

static bool save(const OjbPathMap *map, const char *folder, const char *name, GError **error)
{
    g_autofree char *file = g_build_filename(folder, name, NULL);

    return ojb_path_map_save(map, file, error);
}

OjbOutside *ojb_outside_open(const char *state, const OjbRecipe *recipe, GError **error)
{
    g_autofree char *folder = folder_of(state, recipe);
    g_autofree char *lock_file = g_build_filename(folder, "lock", NULL);
    OjbLock *lock = NULL;

    if (!ojb_folder_make(folder, error) ||
        !ojb_lock_take(lock_file, OJB_LOCK_EXCLUSIVE, INFINITY, &lock, error))
        return NULL;
    OjbOutside *outside = g_new(OjbOutside, 1);
    *outside =
        (OjbOutside){g_strdup(folder), recipe, load(folder, "places"), load(folder, "sums"), lock};
    return outside;
}

void ojb_outside_free(OjbOutside *outside)
{
    if (!outside)
        return;
    g_free(outside->folder);
    g_hash_table_unref(outside->places);
    g_hash_table_unref(outside->sums);
    ojb_lock_free(outside->lock);
    g_free(outside);
}

gint64 ojb_outside_changed_at(const char *state, const OjbRecipe *recipe)
{
    g_autofree char *folder = folder_of(state, recipe);
    g_autofree char *file = g_build_filename(folder, "sums", NULL);

    return ojb_file_changed_at(file);
}

static bool is_to_hide(const OjbOutside *outside, const char *place)
{
    return ojb_path_map_is(outside->places, place, PASSED_ON) ||
           ojb_path_map_is(outside->places, place, GUESSED);
}

OjbPathMap *ojb_outside_to_hide(const OjbOutside *outside)
{
    g_auto(GStrv) paths = ojb_path_map_paths(outside->places);
    OjbPathMap *hide = ojb_path_map_new();

    for (char **path = paths; *path; path++) {
        if (is_to_hide(outside, *path))
            ojb_path_map_set(hide, *path, PASSED_ON);
        else if (ojb_path_map_is(outside->places, *path, LOG) && ojb_path_map_top(hide, *path))
            ojb_path_map_set(hide, *path, LOG);
    }
    return hide;
}

void ojb_debt_clear(OjbDebt *debt)
{
    g_clear_pointer(&debt->place, g_free);
}

/* Returns the files that were there in the end, and the folders above them. */
static OjbPathMap *find_lasting(const OjbFootprint *footprint)
{
    g_auto(GStrv) files = ojb_path_map_paths(footprint->sums ? footprint->sums : footprint->left);
    OjbPathMap *lasting = ojb_path_map_new();

    for (char **file = files; *file; file++) {
        for (; **file && !ojb_path_map_get(lasting, *file); *strrchr(*file, '/') = '\0')
            ojb_path_map_set(lasting, *file, "");
    }
    return lasting;
}

static void add_places(OjbOutside *outside, const OjbFootprint *footprint)
{
    g_autoptr(OjbPathMap) lasting = find_lasting(footprint);
    g_auto(GStrv) paths = ojb_path_map_paths(footprint->left);

    for (char **path = paths; *path; path++) {
        const char *top = ojb_path_map_top(outside->places, *path);

        if (ojb_path_map_is(footprint->left, *path, OJB_LEFT_LOG)) {
            if (top)
                ojb_path_map_set(outside->places, *path, LOG);
        } else if (!top && ojb_path_map_get(lasting, *path)) {
            ojb_path_map_set(outside->places, *path,
                             ojb_path_map_is(footprint->left, *path, OJB_LEFT_EDIT) ? EDITED
                                                                                    : MADE);
        }
    }
}

/* Other programs may keep files in a folder that a build has made, and those do not count. */
static void renew_sums(OjbOutside *outside, const OjbFootprint *footprint)
{
    g_auto(GStrv) files = ojb_path_map_paths(footprint->sums);

    for (char **file = files; *file; file++) {
        const bool is_ours = ojb_path_map_get(outside->sums, *file) ||
                             ojb_path_map_get(outside->places, *file) ||
                             ojb_path_map_top(footprint->left, *file);

        if (is_ours && ojb_path_map_top(outside->places, *file) &&
            !ojb_path_map_is(outside->places, *file, LOG))
            ojb_path_map_set(outside->sums, *file, ojb_path_map_get(footprint->sums, *file));
    }
}

/* A build that was cut short had no time to remove its scratch files, so new ones do not count. */
static void spoil_sums(OjbOutside *outside, const OjbFootprint *footprint)
{
    g_auto(GStrv) files = ojb_path_map_paths(footprint->left);
    g_autofree char *unknown = g_uuid_string_random();

    for (char **file = files; *file; file++) {
        if (ojb_path_map_get(outside->sums, *file) && !ojb_footprint_hides(footprint, *file))
            ojb_path_map_set(outside->sums, *file, unknown);
    }
}

static gboolean is_gone(void *path, void *word G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    struct stat info;

    return lstat(path, &info) != 0;
}

/* Returns the place that would have to be hidden to keep that file from a build, or NULL. */
static const char *shared_place(const OjbOutside *outside, const OjbFootprint *footprint,
                                const char *file)
{
    const char *place = ojb_path_map_top(outside->places, file);

    return !place || ojb_path_map_is(outside->places, place, EDITED) ||
                   ojb_path_map_is(outside->places, file, LOG) ||
                   ojb_footprint_hides(footprint, file)
               ? NULL
               : place;
}

static void owe(OjbOutside *outside, const char *place, OjbDebt *debt)
{
    if (!debt->place)
        debt->place = g_strdup(place);
    if (!is_to_hide(outside, place)) {
        debt->is_new = true;
        ojb_path_map_set(outside->places, place, PASSED_ON);
    }
}

/* Interpreters and make list these folders for reasons of their own. */
static bool was_only_passed(const OjbOutside *outside, const OjbFootprint *footprint,
                            const char *file)
{
    return ojb_path_map_is(footprint->used, file, OJB_USED_LISTED) &&
           (ojb_footprint_is_in(file, outside->recipe->dir) || ojb_footprint_is_in(file, "/tmp"));
}

static void find_inherited(OjbOutside *outside, const OjbFootprint *footprint, OjbDebt *debt)
{
    g_auto(GStrv) files = ojb_path_map_paths(footprint->used);

    for (char **file = files; *file; file++) {
        const char *place = shared_place(outside, footprint, *file);

        if (ojb_path_map_is(footprint->used, *file, OJB_USED_BYPASSED) && footprint->sums &&
            !ojb_path_map_is(footprint->stand_ins, *file, ojb_path_map_get(footprint->sums, *file)))
            place = ojb_path_map_top(outside->places, *file);
        if (place && !ojb_path_map_is(footprint->used, *file, OJB_USED_MISSED) &&
            !was_only_passed(outside, footprint, *file))
            owe(outside, place, debt);
    }
}

/* A build that reads its own output back may get that of another, which ran at the same time. */
static void find_contested(OjbOutside *outside, const OjbFootprint *footprint, OjbDebt *debt)
{
    g_auto(GStrv) files = ojb_path_map_paths(footprint->read_back);

    for (char **file = files; *file; file++) {
        const char *place = shared_place(outside, footprint, *file);

        debt->is_unsure |= ojb_path_map_is(footprint->read_back, *file, OJB_READ_FOREIGN);
        if (place && !is_to_hide(outside, place))
            owe(outside, place, debt);
    }
}

/*
 * Builds may give their files new names each time, and read whatever a folder holds. So once two
 * places in a folder have been passed on, the others that builds make there count too.
 */
static void add_neighbours(OjbOutside *outside)
{
    g_auto(GStrv) places = ojb_path_map_paths(outside->places);
    g_autoptr(OjbPathMap) folders = ojb_path_map_new();

    for (char **place = places; *place; place++) {
        g_autofree char *folder = g_path_get_dirname(*place);

        if (ojb_path_map_is(outside->places, *place, PASSED_ON))
            ojb_path_map_set(folders, folder, ojb_path_map_get(folders, folder) ? PASSED_ON : MADE);
    }
    for (char **place = places; *place; place++) {
        g_autofree char *folder = g_path_get_dirname(*place);

        if (ojb_path_map_is(outside->places, *place, MADE) &&
            ojb_path_map_is(folders, folder, PASSED_ON))
            ojb_path_map_set(outside->places, *place, PASSED_ON);
    }
}

static void add_guesses(OjbOutside *outside, const OjbFootprint *footprint, OjbDebt *debt)
{
    g_auto(GStrv) files = ojb_path_map_paths(footprint->used);

    for (char **file = files; *file; file++) {
        if (ojb_path_map_is(footprint->used, *file, OJB_USED_PROBED) &&
            !ojb_path_map_top(outside->places, *file) &&
            !ojb_path_map_is(footprint->left, *file, OJB_LEFT_LOG)) {
            ojb_path_map_set(outside->places, *file, GUESSED);
            debt->is_new = true;
            owe(outside, *file, debt);
        }
    }
}

/* A file that a build missed and did not make is an input, which clean builds must see too. */
static void settle_guesses(OjbOutside *outside, const OjbFootprint *footprint, bool succeeded,
                           OjbDebt *debt)
{
    g_auto(GStrv) files = ojb_path_map_paths(footprint->hidden);
    g_autoptr(GPtrArray) open = g_ptr_array_new();

    for (char **file = files; *file; file++) {
        const bool is_made = ojb_path_map_get(footprint->left, *file) != NULL;

        if (!ojb_path_map_is(outside->places, *file, GUESSED))
            continue;
        if (is_made && succeeded) {
            ojb_path_map_set(outside->places, *file, PASSED_ON);
            continue;
        }
        const bool is_needed = is_made || ojb_path_map_get(footprint->used, *file);
        /* A build that fails for want of one file does not get to the others. */
        if (is_needed || !succeeded)
            g_ptr_array_add(open, *file);
        if (is_needed && !debt->place)
            *debt = (OjbDebt){g_strdup(*file), .is_new = true, .is_lack = true};
    }
    for (unsigned i = 0; debt->is_lack && i < open->len; i++)
        ojb_path_map_set(outside->places, open->pdata[i], EDITED);
}

bool ojb_outside_learn(OjbOutside *outside, const OjbFootprint *footprint, bool succeeded,
                       bool alone, OjbDebt *debt, GError **error)
{
    settle_guesses(outside, footprint, succeeded, debt);
    add_guesses(outside, footprint, debt);
    add_places(outside, footprint);
    find_inherited(outside, footprint, debt);
    if (footprint->sums)
        renew_sums(outside, footprint);
    else
        spoil_sums(outside, footprint);
    if (!alone)
        find_contested(outside, footprint, debt);
    add_neighbours(outside);
    /* What one host of a farm lacks, another may still have. */
    if (ojb_executor_for(&outside->recipe->build_executor)->is_here) {
        g_hash_table_foreach_remove(outside->places, is_gone, NULL);
        g_hash_table_foreach_remove(outside->sums, is_gone, NULL);
    }
    return save(outside->places, outside->folder, "places", error) &&
           save(outside->sums, outside->folder, "sums", error);
}
