#include "ojbisect/builds/archive.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

#define BLOCK_BYTES 65536

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

static const char *complaint(Archive *archive)
{
    const char *text = archive_error_string(archive);

    return text ? text : "no reason given";
}

static bool fail_reading(Archive *reader, GError **error)
{
    return ojb_fail_usage(error, "the archive is cut or damaged: %s", complaint(reader));
}

/*
 * If the disk is not to blame, the entry is at fault: it goes through a link, or a file is in its
 * way.
 */
static bool fail_writing(Archive *writer, const char *name, GError **error)
{
    const int cause = archive_errno(writer);

    if (cause == ENOSPC || cause == EDQUOT || cause == EIO || cause == EROFS || cause == EFBIG)
        return ojb_fail_machine(error, "cannot unpack '%s': %s", name, g_strerror(cause));
    return ojb_fail_usage(error, "refusing the archive's entry '%s': %s", name, complaint(writer));
}

static bool check_path(const char *path, GError **error)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);

    if (g_path_is_absolute(path))
        return ojb_fail_usage(error, "refusing an archive with the absolute path '%s'", path);
    return !g_strv_contains((const char *const *)names, "..") ||
           ojb_fail_usage(error, "refusing an archive with '..' in the path '%s'", path);
}

static bool check_entry(struct archive_entry *entry, GError **error)
{
    const char *name = archive_entry_pathname(entry);
    const char *same_as = archive_entry_hardlink(entry);
    const mode_t type = archive_entry_filetype(entry);

    if (!name)
        return ojb_fail_usage(error, "refusing an archive with a name that cannot be read");
    if (!same_as && type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK)
        return ojb_fail_usage(error, "refusing an archive with the device or pipe '%s'", name);
    return check_path(name, error) && (!same_as || check_path(same_as, error));
}

static bool extract_entry(Archive *reader, Archive *writer, struct archive_entry *entry,
                          GError **error)
{
    const mode_t needed = archive_entry_filetype(entry) == AE_IFDIR ? S_IRWXU : S_IRUSR;
    g_autofree char *name = g_strdup(archive_entry_pathname(entry));
    const void *bytes = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    int code = ARCHIVE_OK;

    archive_entry_set_perm(entry, (archive_entry_perm(entry) & ACCESSPERMS) | needed);
    if (archive_write_header(writer, entry) != ARCHIVE_OK)
        return fail_writing(writer, name, error);
    while ((code = archive_read_data_block(reader, &bytes, &size, &offset)) == ARCHIVE_OK) {
        if (size > 0 && archive_write_data_block(writer, bytes, size, offset) < 0)
            return fail_writing(writer, name, error);
        if (!ojb_signals_check(error))
            return false;
    }
    if (code != ARCHIVE_EOF)
        return fail_reading(reader, error);
    return archive_write_finish_entry(writer) == ARCHIVE_OK || fail_writing(writer, name, error);
}

/* Extracts into the current folder. */
static bool extract(Archive *reader, GError **error)
{
    g_autoptr(Archive) writer = archive_write_disk_new();
    struct archive_entry *entry = NULL;
    int code = ARCHIVE_OK;

    /* Times are kept because a JDK compares those of its jars with its class data archive. */
    archive_write_disk_set_options(writer, ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_NODOTDOT |
                                               ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                                               ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS);
    while ((code = archive_read_next_header(reader, &entry)) == ARCHIVE_OK ||
           code == ARCHIVE_WARN) {
        if (!check_entry(entry, error) || !extract_entry(reader, writer, entry, error))
            return false;
    }
    if (code != ARCHIVE_EOF)
        return fail_reading(reader, error);
    /* A tar file that is cut between two entries lacks only its end mark. */
    if ((archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
        archive_filter_bytes(reader, 0) == archive_read_header_position(reader))
        return ojb_fail_usage(error, "the archive is cut or damaged: it has no end mark");
    if (archive_file_count(reader) == 0)
        return ojb_fail_usage(error, "the archive is empty");
    return archive_write_close(writer) == ARCHIVE_OK || fail_writing(writer, ".", error);
}

/* libarchive guards only paths below the current folder, and converts names to the locale's. */
static bool extract_into(Archive *reader, const char *folder, GError **error)
{
    const int home = open(".", O_PATH | O_CLOEXEC);

    if (home < 0)
        return ojb_fail_errno(error, "cannot open the current folder");

    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    bool done = (chdir(folder) == 0 || ojb_fail_errno(error, "cannot enter '%s'", folder)) &&
                extract(reader, error);
    if (fchdir(home) != 0 && done)
        done = ojb_fail_errno(error, "cannot return to the current folder");
    close(home);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return done;
}

static bool check_links(const char *root, const char *path, GError **error)
{
    g_autofree char *full = g_build_filename(root, path, NULL);
    g_autofree char *target = g_file_read_link(full, NULL);

    if (target)
        return !ojb_link_escapes(root, path) ||
               ojb_fail_usage(error, "refusing an archive whose link '%s' leads out of it, to '%s'",
                              path, target);

    g_auto(GStrv) names = ojb_folder_list(full);
    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);

        if (!check_links(root, inner, error))
            return false;
    }
    return true;
}

static bool unpack(Archive *reader, const char *folder, GError **error)
{
    if (!ojb_folder_make(folder, error) || !extract_into(reader, folder, error) ||
        !check_links(folder, "", error))
        return false;

    /*
     * The product will be moved out of the archive's folder, so its links must stay inside it too.
     */
    g_autofree char *product = ojb_archive_find_product(folder);
    return strcmp(product, folder) == 0 || check_links(product, "", error);
}

bool ojb_archive_unpack(const char *archive, const char *folder, GError **error)
{
    g_autoptr(Archive) reader = archive_read_new();

    if (access(archive, R_OK) != 0)
        return ojb_fail_usage(error, "cannot read the archive: %s", g_strerror(errno));
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_compress(reader); /* `pax -z` on z/OS */
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_format_tar(reader);
    /* This reader starts from the list at the end, so it cannot take a cut zip for a whole one. */
    archive_read_support_format_zip_seekable(reader);
    if (archive_read_open_filename(reader, archive, BLOCK_BYTES) != ARCHIVE_OK)
        return ojb_fail_usage(error, "not a whole tar or zip archive: %s", complaint(reader));
    if (unpack(reader, folder, error))
        return true;
    ojb_tree_remove(folder, NULL);
    return false;
}
