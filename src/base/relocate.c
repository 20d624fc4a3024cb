#include "ojbisect/base/relocate.h"

#include "ojbisect/base/files.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

/* How many of a file's first bytes can matter to a run. An ELF program loads only its segments. */
static size_t size_in_use(const char *bytes, size_t size)
{
    ElfW(Ehdr) header;
    size_t end = 0;

    if (size >= 4 && memcmp(bytes, "PK\3\4", 4) == 0)
        return 0;
    if (size < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return size;
    memcpy(&header, bytes, sizeof header);
    /* An object file may yet be linked. One of another machine's layout is taken whole too. */
    if (header.e_type == ET_REL || header.e_ehsize != sizeof header || header.e_phoff > size ||
        header.e_phnum > (size - header.e_phoff) / sizeof(ElfW(Phdr)))
        return size;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;

        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == PT_LOAD && segment.p_filesz > 0)
            end = MAX(end, segment.p_offset + segment.p_filesz);
    }
    return MIN(end, size);
}

static bool is_source(const char *path)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".inc", NULL};
    const char *ending = strrchr(path, '.');

    return ending && g_strv_contains(endings, ending);
}

/* True if it changed anything. */
static bool rewrite(char *bytes, size_t size, bool is_program, const OjbRelocation *relocation)
{
    const size_t length = strlen(relocation->from);
    const char *const end = bytes + size;
    bool changed = false;

    for (char *at = bytes; (at = memmem(at, (size_t)(end - at), relocation->from, length));
         at += length) {
        const char *rest_end = at + length;

        while (rest_end < end && (guchar)*rest_end > ' ' &&
               !strchr(":;,=\"'`<>|&()$*\\", *rest_end))
            rest_end++;
        g_autofree char *rest = g_strndup(at + length, (size_t)(rest_end - at) - length);
        if (is_program && relocation->spares_sources && is_source(rest))
            continue;
        if (relocation->to) {
            memset(at, '/', length);
            memcpy(at, relocation->to, strlen(relocation->to));
            changed = true;
        }
        if (relocation->named)
            g_ptr_array_add(relocation->named, g_steal_pointer(&rest));
    }
    return changed;
}

static bool relocate_file(const char *path, const struct stat *info,
                          const OjbRelocation *relocation, GError **error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return ojb_fail_errno(error, "cannot read '%s'", path);
    /* What is written to this mapping stays in memory. */
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, TRUE, error);
    close(fd);
    if (!file)
        return false;

    char *bytes = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    const bool is_program = size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
    if (size == 0 || !rewrite(bytes, size_in_use(bytes, size), is_program, relocation))
        return true;
    if (unlink(path) != 0)
        return ojb_fail_errno(error, "cannot change '%s'", path);
    if (!g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return false;
    /* The times are restored, because a newer file would make `make` rebuild. */
    if (chmod(path, info->st_mode & 07777) != 0 ||
        utimensat(AT_FDCWD, path, (struct timespec[]){info->st_atim, info->st_mtim}, 0) != 0)
        return ojb_fail_errno(error, "cannot change '%s'", path);
    return true;
}

static bool relocate_folder(const char *path, const struct stat *info,
                            const OjbRelocation *relocation, GError **error)
{
    g_auto(GStrv) names = ojb_folder_list(path);
    const bool unlocked = !(info->st_mode & S_IWUSR) && chmod(path, info->st_mode | S_IWUSR) == 0;

    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);

        if (!ojb_relocate(inner, relocation, error))
            return false;
    }
    return !unlocked || chmod(path, info->st_mode) == 0 ||
           ojb_fail_errno(error, "cannot change '%s'", path);
}

bool ojb_relocate(const char *path, const OjbRelocation *relocation, GError **error)
{
    struct stat info;

    g_assert(!relocation->to || strlen(relocation->to) <= strlen(relocation->from));
    if (lstat(path, &info) != 0)
        return ojb_fail_errno(error, "cannot read '%s'", path);
    if (S_ISDIR(info.st_mode))
        return relocate_folder(path, &info, relocation, error);
    if (S_ISREG(info.st_mode))
        return relocate_file(path, &info, relocation, error);

    g_autofree char *target = g_file_read_link(path, NULL);
    if (!target || !rewrite(target, strlen(target), false, relocation))
        return true;
    return (unlink(path) == 0 && symlink(target, path) == 0) ||
           ojb_fail_errno(error, "cannot change the link '%s'", path);
}
