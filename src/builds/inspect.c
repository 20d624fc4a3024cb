/* What a product tells about itself. */

#include "ojbisect/builds/prebuilt.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"

#include <sys/stat.h>

#define START_SECONDS "60"

json_t *ojb_prebuilt_release(const char *product)
{
    g_autofree char *path = g_build_filename(product, "release", NULL);
    g_autoptr(GRegex) line = g_regex_new("([A-Za-z_][A-Za-z0-9_]*)=\"?([^\r\n]*?)\"?[ \t\r]*$",
                                         G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *text = ojb_lines_read_all(path, NULL);
    json_t *release = json_object();

    if (!text)
        return release;
    for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);

        json_object_set_new(release, parts[1], ojb_json_text(parts[2]));
    }
    return release;
}

bool ojb_prebuilt_start(const char *product, const char *command, const char *scratch,
                        OjbProcessResult *result, GError **error)
{
    g_autofree char *variable = g_strconcat("OJB_PRODUCT=", product, NULL);
    const OjbProcess process = {
        .argv = OJB_ARGV("timeout", "--kill-after=5", START_SECONDS, "/bin/sh", "-c",
                         command ? command : "exec \"$OJB_PRODUCT/bin/java\" -version"),
        .cwd = scratch,
        .env = OJB_ARGV(variable),
    };

    /* A VM that crashes leaves its dumps in the current folder. */
    return ojb_folder_make(scratch, error) && ojb_process_run(&process, result, error) &&
           ojb_tree_remove(scratch, error);
}

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static bool digest_file(GChecksum *sum, const char *path, mode_t mode, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);

    if (!file)
        return false;

    const size_t size = g_mapped_file_get_length(file);
    g_autofree char *head = g_strdup_printf("%s %zu", mode & S_IXUSR ? "program" : "file", size);
    add_text(sum, head);
    g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file), (gssize)size);
    return true;
}

bool ojb_prebuilt_digest(GChecksum *sum, const char *path, GError **error)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    struct stat info;

    if (target || lstat(path, &info) != 0) {
        add_text(sum, target ? "link" : "nothing");
        add_text(sum, target ? target : "");
        return true;
    }
    if (S_ISREG(info.st_mode))
        return digest_file(sum, path, info.st_mode, error);

    g_auto(GStrv) names = ojb_folder_list(path);
    add_text(sum, "folder");
    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);

        add_text(sum, *name);
        if (!ojb_prebuilt_digest(sum, inner, error))
            return false;
    }
    add_text(sum, "");
    return true;
}
