#include "difference.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/builds/prebuilt.h"

#include <sys/stat.h>

/* Files that a running program seldom reads. */
#define UNLIKELY_PATHS                                                                             \
    "^(release|(legal|man|docs?|demo|sample|include|jmods)/.*|(.*/)?src\\.zip|"                    \
    ".*\\.(debuginfo|diz|pdb|map|md|html))$"
#define UNLIKELY_WEIGHT 0.05

static void file_clear(void *file)
{
    g_free(((OjbSwapFile *)file)->path);
}

void ojb_difference_free(OjbDifference *difference)
{
    if (!difference)
        return;
    g_free(difference->good);
    g_free(difference->bad);
    g_array_unref(difference->files);
    g_ptr_array_unref(difference->shared);
    g_free(difference);
}

const OjbSwapFile *ojb_difference_file(const OjbDifference *difference, unsigned index)
{
    return &g_array_index(difference->files, OjbSwapFile, index);
}

static void add_file(OjbDifference *difference, const char *path, OjbFileChange change)
{
    const bool unlikely = g_regex_match_simple(UNLIKELY_PATHS, path, G_REGEX_RAW, 0);
    const OjbSwapFile file = {g_strdup(path), change, unlikely ? UNLIKELY_WEIGHT : 1};

    g_array_append_val(difference->files, file);
}

/* 0 if there is nothing at that path. */
static mode_t mode_of(const char *path)
{
    struct stat info;

    return lstat(path, &info) == 0 ? info.st_mode : 0;
}

/* Every file below a path that only one product has counts, and so does an empty folder. */
static void add_lone(OjbDifference *difference, const char *path, OjbFileChange change)
{
    const char *root = change == OJB_FILE_ADDED ? difference->bad : difference->good;
    g_autofree char *full = g_build_filename(root, path, NULL);
    g_auto(GStrv) names = S_ISDIR(mode_of(full)) ? ojb_folder_list(full) : g_new0(char *, 1);

    if (!names[0])
        add_file(difference, path, change);
    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);

        add_lone(difference, inner, change);
    }
}

static bool compare_contents(const char *good, const char *bad, bool *same, GError **error)
{
    g_autoptr(GMappedFile) first = g_mapped_file_new(good, FALSE, error);
    g_autoptr(GMappedFile) second = first ? g_mapped_file_new(bad, FALSE, error) : NULL;

    if (!second)
        return false;

    const size_t size = g_mapped_file_get_length(first);
    *same = size == g_mapped_file_get_length(second) &&
            (size == 0 || memcmp(g_mapped_file_get_contents(first),
                                 g_mapped_file_get_contents(second), size) == 0);
    return ojb_signals_check(error);
}

static bool compare_files(const char *good, const char *bad, bool *same, GError **error)
{
    const mode_t mode = mode_of(good);
    g_autofree char *good_target = g_file_read_link(good, NULL);
    g_autofree char *bad_target = g_file_read_link(bad, NULL);

    /* Only the type and the executable bit are compared, since the others depend on the umask. */
    *same = ((mode ^ mode_of(bad)) & (S_IFMT | S_IXUSR)) == 0 &&
            g_strcmp0(good_target, bad_target) == 0;
    return !*same || !S_ISREG(mode) || compare_contents(good, bad, same, error);
}

static bool compare(OjbDifference *difference, const char *path, GError **error);

static bool compare_folders(OjbDifference *difference, const char *path, GError **error)
{
    g_autofree char *good = g_build_filename(difference->good, path, NULL);
    g_autofree char *bad = g_build_filename(difference->bad, path, NULL);
    g_auto(GStrv) good_names = ojb_folder_list(good);
    g_auto(GStrv) bad_names = ojb_folder_list(bad);

    for (char **left = good_names, **right = bad_names; *left || *right;) {
        const int order = *left && *right ? strcmp(*left, *right) : (*left ? -1 : 1);
        g_autofree char *inner = g_build_filename(path, order <= 0 ? *left : *right, NULL);

        if (order != 0)
            add_lone(difference, inner, order < 0 ? OJB_FILE_REMOVED : OJB_FILE_ADDED);
        else if (!compare(difference, inner, error))
            return false;
        left += order <= 0;
        right += order >= 0;
    }
    return true;
}

/* Both products have something at `path`. */
static bool compare(OjbDifference *difference, const char *path, GError **error)
{
    g_autofree char *good = g_build_filename(difference->good, path, NULL);
    g_autofree char *bad = g_build_filename(difference->bad, path, NULL);
    const bool folders = S_ISDIR(mode_of(good)) && S_ISDIR(mode_of(bad));
    bool same = folders;

    if (!folders && !compare_files(good, bad, &same, error))
        return false;
    if (same)
        g_ptr_array_add(difference->shared, g_strdup(path));
    else
        add_file(difference, path, OJB_FILE_CHANGED);
    return !folders || compare_folders(difference, path, error);
}

static int by_weight(const void *a, const void *b)
{
    const double first = ((const OjbSwapFile *)a)->weight;
    const double second = ((const OjbSwapFile *)b)->weight;

    return (first < second) - (first > second);
}

OjbDifference *ojb_difference_new(const char *good, const char *bad, GError **error)
{
    g_autoptr(OjbDifference) difference = g_new(OjbDifference, 1);

    *difference = (OjbDifference){g_strdup(good), g_strdup(bad),
                                  g_array_new(FALSE, FALSE, sizeof(OjbSwapFile)),
                                  g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(difference->files, file_clear);
    if (!compare_folders(difference, "", error))
        return NULL;
    g_array_sort(difference->files, by_weight);
    return g_steal_pointer(&difference);
}

char *ojb_difference_digest(const OjbDifference *difference, GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);

    for (unsigned i = 0; i < difference->files->len; i++) {
        const char *path = ojb_difference_file(difference, i)->path;
        g_autofree char *good = g_build_filename(difference->good, path, NULL);
        g_autofree char *bad = g_build_filename(difference->bad, path, NULL);

        g_checksum_update(sum, (const guchar *)path, (gssize)strlen(path) + 1);
        if (!ojb_prebuilt_digest(sum, good, error) || !ojb_prebuilt_digest(sum, bad, error))
            return NULL;
    }
    return g_strdup(g_checksum_get_string(sum));
}
