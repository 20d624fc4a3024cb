/* The functions that make, move and remove names. */

#include "watch.h"

#include <stdio.h>
#include <sys/sendfile.h>

static int noted(int result, OjbEvent event, const Place *place)
{
    if (result == 0)
        trace_note(event, place);
    return result;
}

/* A build may be the first to need one of these, but other programs will keep files there too. */
static bool is_common_folder(const char *path)
{
    static const char *const endings[] = {"/.cache",       "/.config",    "/.local",
                                          "/.local/bin",   "/.local/lib", "/.local/share",
                                          "/.local/state", "/.m2"};
    const size_t length = strlen(path);

    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        if (length >= strlen(endings[i]) && !strcmp(path + length - strlen(endings[i]), endings[i]))
            return true;
    }
    return false;
}

REPLACE(int, mkdirat, int at, const char *path, mode_t mode)
{
    Place place;

    place_find_new(&place, at, path, KEEP_LINK);
    const int result = NEXT(mkdirat)(at, place.use, mode);
    return place.path && is_common_folder(place.path) ? result
                                                      : noted(result, OJB_EVENT_FOLDER, &place);
}

REPLACE(int, mkdir, const char *path, mode_t mode)
{
    return replace_mkdirat(AT_FDCWD, path, mode);
}

REPLACE(int, mkfifo, const char *path, mode_t mode)
{
    Place place;

    place_find_new(&place, AT_FDCWD, path, KEEP_LINK);
    return NEXT(mkfifo)(place.use, mode);
}

REPLACE(int, unlinkat, int at, const char *path, int flags)
{
    Place place;
    struct statx info;

    place_find(&place, at, path, KEEP_LINK);
    if (place_stat(&place, &info))
        trace_loss(&place, &info);
    return noted(NEXT(unlinkat)(at, place.use, flags), OJB_EVENT_DELETED, &place);
}

REPLACE(int, unlink, const char *path)
{
    return replace_unlinkat(AT_FDCWD, path, 0);
}

REPLACE(int, rmdir, const char *path)
{
    return replace_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

REPLACE(int, remove, const char *path)
{
    const int result = replace_unlink(path);

    return result != 0 && errno == EISDIR ? replace_rmdir(path) : result;
}

/* Programs that we do not watch follow the link too, so it names the stand-in of a hidden path. */
REPLACE(int, symlinkat, const char *target, int at, const char *path)
{
    Place place;
    Place aim;

    place_find_new(&place, at, path, KEEP_LINK);
    place_find_watched(&aim, AT_FDCWD, *target == '/' && !place.path ? target : NULL, KEEP_LINK);
    return noted(NEXT(symlinkat)(aim.hidden_length ? aim.use : target, at, place.use),
                 OJB_EVENT_NEW, &place);
}

REPLACE(int, symlink, const char *target, const char *path)
{
    return replace_symlinkat(target, AT_FDCWD, path);
}

/* A stand-in may lie on another file system than the path that it stands for. */
static bool copy_across(int from_at, const Place *from, int to_at, const Place *to)
{
    struct statx info;
    ssize_t copied = -1;

    if (errno != EXDEV || !(from->hidden_length || to->hidden_length))
        return false;
    if (syscall(SYS_statx, from_at, from->use, AT_SYMLINK_NOFOLLOW, STATX_MODE, &info) == 0 &&
        S_ISREG(info.stx_mode)) {
        syscall(SYS_unlinkat, to_at, to->use, 0);
        const int in = (int)syscall(SYS_openat, from_at, from->use, O_RDONLY | O_CLOEXEC);
        const int out = (int)syscall(SYS_openat, to_at, to->use, O_WRONLY | O_CREAT | O_CLOEXEC,
                                     info.stx_mode & ALLPERMS);
        while ((copied = sendfile(out, in, NULL, INT_MAX)) > 0)
            continue;
        syscall(SYS_close, in);
        syscall(SYS_close, out);
    }
    errno = EXDEV;
    return copied == 0;
}

REPLACE(int, linkat, int from_at, const char *from_path, int to_at, const char *to_path, int flags)
{
    Place from;
    Place to;

    place_find_watched(&from, from_at, from_path,
                       flags & AT_SYMLINK_FOLLOW ? FOLLOW_LINK : KEEP_LINK);
    place_find_new(&to, to_at, to_path, KEEP_LINK);
    trace_look(OJB_EVENT_READ, &from);
    const bool linked = NEXT(linkat)(from_at, from.use, to_at, to.use, flags) == 0 ||
                        copy_across(from_at, &from, to_at, &to);
    return noted(linked ? 0 : -1, OJB_EVENT_NEW, &to);
}

REPLACE(int, link, const char *from, const char *to)
{
    return replace_linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

REPLACE(int, renameat2, int from_at, const char *from_path, int to_at, const char *to_path,
        unsigned flags)
{
    Place from;
    Place to;
    struct statx info;

    place_find(&from, from_at, from_path, KEEP_LINK);
    place_find_new(&to, to_at, to_path, KEEP_LINK);
    trace_look(OJB_EVENT_READ, &from);
    const bool existed = place_stat(&to, &info);
    if (NEXT(renameat2)(from_at, from.use, to_at, to.use, flags) != 0 &&
        (flags || !copy_across(from_at, &from, to_at, &to) ||
         syscall(SYS_unlinkat, from_at, from.use, 0) != 0))
        return -1;
    if (existed)
        trace_loss(&to, &info);
    if (!(flags & RENAME_EXCHANGE))
        trace_note(OJB_EVENT_DELETED, &from);
    if (place_stat(&to, &info) && S_ISDIR(info.stx_mode))
        return noted(0, OJB_EVENT_FOLDER, &to);
    return noted(0, existed ? trace_replacement(to_path) : OJB_EVENT_NEW, &to);
}

REPLACE(int, renameat, int from_at, const char *from, int to_at, const char *to)
{
    return replace_renameat2(from_at, from, to_at, to, 0);
}

REPLACE(int, rename, const char *from, const char *to)
{
    return replace_renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}
