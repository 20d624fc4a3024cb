#include "tar.h"

#include "ojbisect/base/signals.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct archive Archive;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, archive_entry_free)

struct OjbTarWriter {
    Archive *archive;
    bool broken; /* the other side has stopped reading, and will say why */
};

OjbTarWriter *ojb_tar_writer_new(FILE *to)
{
    OjbTarWriter *writer = g_new0(OjbTarWriter, 1);

    /* This is plain ustar, which every tar reads, unless a name is too long for that. */
    writer->archive = archive_write_new();
    archive_write_set_format_pax_restricted(writer->archive);
    archive_write_set_options(writer->archive, "hdrcharset=BINARY");
    archive_write_open_FILE(writer->archive, to);
    return writer;
}

static bool add_contents(OjbTarWriter *writer, const char *path, GError **error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    char bytes[65536];
    ssize_t size = -1;

    while (fd >= 0 && (size = read(fd, bytes, sizeof bytes)) > 0 && !writer->broken)
        writer->broken =
            archive_write_data(writer->archive, bytes, (size_t)size) < 0 || ojb_signals_caught();
    if (size < 0)
        ojb_fail_errno(error, "cannot read '%s'", path);
    if (fd >= 0)
        close(fd);
    return size >= 0;
}

bool ojb_tar_writer_add(OjbTarWriter *writer, const char *path, const char *name, bool follow_link,
                        GError **error)
{
    g_autoptr(Entry) entry = archive_entry_new();
    struct stat info;

    if (writer->broken)
        return ojb_signals_check(error);
    if ((follow_link ? stat(path, &info) : lstat(path, &info)) != 0)
        return ojb_fail_errno(error, "cannot read '%s'", path);
    g_autofree char *target = S_ISLNK(info.st_mode) ? g_file_read_link(path, NULL) : NULL;
    archive_entry_copy_pathname(entry, name);
    archive_entry_copy_symlink(entry, target);
    /* An old tar cannot fill a folder that it has just made read-only. */
    archive_entry_set_mode(entry, info.st_mode | (S_ISDIR(info.st_mode) ? S_IWUSR : 0));
    archive_entry_set_mtime(entry, info.st_mtime, 0);
    archive_entry_set_size(entry, S_ISREG(info.st_mode) ? info.st_size : 0);
    writer->broken = archive_write_header(writer->archive, entry) < ARCHIVE_WARN;
    return !S_ISREG(info.st_mode) || add_contents(writer, path, error);
}

void ojb_tar_writer_free(OjbTarWriter *writer)
{
    archive_free(writer->archive);
    g_free(writer);
}

static void move_below(Entry *entry, const char *folder)
{
    const char *link = archive_entry_hardlink(entry);
    g_autofree char *path = g_build_filename(folder, archive_entry_pathname(entry), NULL);
    g_autofree char *target = link ? g_build_filename(folder, link, NULL) : NULL;

    archive_entry_copy_pathname(entry, path);
    archive_entry_copy_hardlink(entry, target);
}

bool ojb_tar_unpack(FILE *from, const char *folder, GError **error)
{
    const int flags =
        ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_SYMLINKS;
    /* The check for links looks at the whole path, so the folder's own must have none. */
    g_autofree char *real = realpath(folder, NULL);
    g_autoptr(Archive) archive = archive_read_new();
    Entry *entry = NULL;

    if (!real)
        return ojb_fail_errno(error, "cannot find '%s'", folder);
    archive_read_support_format_tar(archive);
    int status = archive_read_open_FILE(archive, from);
    while (status == ARCHIVE_OK && !ojb_signals_caught()) {
        status = archive_read_next_header(archive, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        const mode_t type = archive_entry_filetype(entry);
        move_below(entry, real);
        status = type == AE_IFCHR || type == AE_IFBLK ? ARCHIVE_OK
                                                      : archive_read_extract(archive, entry, flags);
    }
    if (!ojb_signals_check(error))
        return false;
    return status == ARCHIVE_EOF || ojb_fail_machine(error, "cannot unpack the job's files: %s",
                                                     archive_error_string(archive));
}
