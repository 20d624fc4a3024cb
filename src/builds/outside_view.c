/* A product's view is the checksums of the files outside the workspace, as its build ended. */

#include "ojbisect/builds/outside.h"

#define VIEW "outside"
/* Tools note there when they ran, so these differ between builds that made the same files. */
#define BOOKKEEPING                                                                                \
    "(/_remote\\.repositories|/resolver-status\\.properties|/maven-metadata[^/]*|"                 \
    "\\.lastUpdated|\\.pyc|\\.lock|/\\.wget-hsts)$"

bool ojb_outside_save_view(const OjbOutside *outside, const OjbFootprint *footprint,
                           const char *entry, GError **error)
{
    g_autofree char *view_file = g_build_filename(entry, VIEW, NULL);
    g_autoptr(OjbPathMap) view = ojb_path_map_new();
    g_auto(GStrv) files = ojb_path_map_paths(outside->sums);
    g_auto(GStrv) stand_ins = ojb_path_map_paths(footprint->stand_ins);

    for (char **file = files; *file; file++) {
        if (!ojb_footprint_hides(footprint, *file) && ojb_path_map_get(footprint->sums, *file))
            ojb_path_map_set(view, *file, ojb_path_map_get(footprint->sums, *file));
    }
    for (char **file = stand_ins; *file; file++)
        ojb_path_map_set(view, *file, ojb_path_map_get(footprint->stand_ins, *file));
    return ojb_path_map_save(view, view_file, error);
}

static void add_differences(const OjbPathMap *one, const OjbPathMap *other, OjbPathMap *differences)
{
    g_autoptr(GRegex) bookkeeping = g_regex_new(BOOKKEEPING, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) files = ojb_path_map_paths(one);

    for (char **file = files; *file; file++) {
        if (!ojb_path_map_is(other, *file, ojb_path_map_get(one, *file)) &&
            !g_regex_match(bookkeeping, *file, 0, NULL))
            ojb_path_map_set(differences, *file, "w");
    }
}

OjbPathMap *ojb_outside_differences(const OjbOutside *outside, const char *entry)
{
    g_autofree char *file = g_build_filename(entry, VIEW, NULL);
    g_autoptr(OjbPathMap) view = ojb_path_map_load(file);
    OjbPathMap *differences = ojb_path_map_new();

    /* Nothing is known of a product that was imported, or whose build could not be watched. */
    if (g_file_test(file, G_FILE_TEST_EXISTS)) {
        add_differences(view, outside->sums, differences);
        add_differences(outside->sums, view, differences);
    }
    return differences;
}

char *ojb_outside_misused(const OjbOutside *outside, const OjbFootprint *footprint,
                          const char *entry)
{
    g_autofree char *view_file = g_build_filename(entry, VIEW, NULL);
    g_autoptr(OjbPathMap) view = ojb_path_map_load(view_file);
    g_auto(GStrv) files = ojb_path_map_paths(footprint->used);

    for (char **file = files; *file; file++) {
        const bool is_expected = ojb_path_map_get(view, *file) != NULL;
        const bool is_in_folder = !ojb_path_map_get(outside->places, *file);

        /* A name in a listing tells nothing of the contents, and little in a shared folder. */
        if (ojb_path_map_is(footprint->used, *file, OJB_USED_LISTED) &&
            (is_expected || !is_in_folder))
            continue;
        if (is_expected || !ojb_path_map_is(footprint->used, *file, OJB_USED_MISSED))
            return g_strdup(*file);
    }
    return NULL;
}
