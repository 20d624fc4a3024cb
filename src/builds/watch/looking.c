/* The functions that examine a file or a folder, or change only its attributes. */

#include "watch.h"

#include <dirent.h>
#include <glob.h>

#define LINK_BY(flags) ((flags)&AT_SYMLINK_NOFOLLOW ? KEEP_LINK : FOLLOW_LINK)
#define SPREAD(...) __VA_ARGS__

/* The parameters must include `path`. */
#define EXAMINES(type, name, folder, link, parameters, arguments)                                  \
    REPLACE(type, name, SPREAD parameters)                                                         \
    {                                                                                              \
        Place place;                                                                               \
        guess_leftover(&place, folder, path, link);                                                \
        trace_look(OJB_EVENT_EXAMINED, &place);                                                    \
        path = place.use;                                                                          \
        return NEXT(name)(SPREAD arguments);                                                       \
    }
#define FOLLOWS(type, name, ...) EXAMINES(type, name, AT_FDCWD, FOLLOW_LINK, __VA_ARGS__)
#define STAYS(type, name, ...) EXAMINES(type, name, AT_FDCWD, KEEP_LINK, __VA_ARGS__)

/* Programs that were linked with a C library before 2.33 call the forms that take a version. */
#define STATS(bits)                                                                                \
    FOLLOWS(int, stat##bits, (const char *path, void *info), (path, info))                         \
    STAYS(int, lstat##bits, (const char *path, void *info), (path, info))                          \
    EXAMINES(int, fstatat##bits, at, LINK_BY(flags),                                               \
             (int at, const char *path, void *info, int flags), (at, path, info, flags))           \
    FOLLOWS(int, __xstat##bits, (int form, const char *path, void *info), (form, path, info))      \
    STAYS(int, __lxstat##bits, (int form, const char *path, void *info), (form, path, info))       \
    EXAMINES(int, __fxstatat##bits, at, LINK_BY(flags),                                            \
             (int form, int at, const char *path, void *info, int flags),                          \
             (form, at, path, info, flags))                                                        \
    FOLLOWS(int, statfs##bits, (const char *path, void *info), (path, info))                       \
    FOLLOWS(int, statvfs##bits, (const char *path, void *info), (path, info))                      \
    FOLLOWS(int, scandir##bits, (const char *path, void *list, void *filter, void *order),         \
            (path, list, filter, order))

STATS()
STATS(64)
EXAMINES(int, statx, at, LINK_BY(flags),
         (int at, const char *path, int flags, unsigned mask, void *info),
         (at, path, flags, mask, info))

FOLLOWS(int, access, (const char *path, int mode), (path, mode))
FOLLOWS(int, eaccess, (const char *path, int mode), (path, mode))
FOLLOWS(int, euidaccess, (const char *path, int mode), (path, mode))
EXAMINES(int, faccessat, at, LINK_BY(flags), (int at, const char *path, int mode, int flags),
         (at, path, mode, flags))
FOLLOWS(long, pathconf, (const char *path, int name), (path, name))
FOLLOWS(int, chdir, (const char *path), (path))
FOLLOWS(DIR *, opendir, (const char *path), (path))

STAYS(ssize_t, readlink, (const char *path, char *target, size_t size), (path, target, size))
EXAMINES(ssize_t, readlinkat, at, KEEP_LINK, (int at, const char *path, char *target, size_t size),
         (at, path, target, size))
FOLLOWS(char *, realpath, (const char *path, char *real), (path, real))
FOLLOWS(char *, __realpath_chk, (const char *path, char *real, size_t size), (path, real, size))
FOLLOWS(char *, canonicalize_file_name, (const char *path), (path))

FOLLOWS(int, chmod, (const char *path, mode_t mode), (path, mode))
STAYS(int, lchmod, (const char *path, mode_t mode), (path, mode))
EXAMINES(int, fchmodat, at, LINK_BY(flags), (int at, const char *path, mode_t mode, int flags),
         (at, path, mode, flags))
FOLLOWS(int, chown, (const char *path, uid_t user, gid_t group), (path, user, group))
STAYS(int, lchown, (const char *path, uid_t user, gid_t group), (path, user, group))
EXAMINES(int, fchownat, at, LINK_BY(flags),
         (int at, const char *path, uid_t user, gid_t group, int flags),
         (at, path, user, group, flags))
FOLLOWS(int, utime, (const char *path, const void *times), (path, times))
FOLLOWS(int, utimes, (const char *path, const void *times), (path, times))
STAYS(int, lutimes, (const char *path, const void *times), (path, times))
EXAMINES(int, utimensat, at, LINK_BY(flags),
         (int at, const char *path, const void *times, int flags), (at, path, times, flags))
FOLLOWS(int, truncate, (const char *path, long size), (path, size))
FOLLOWS(int, truncate64, (const char *path, off64_t size), (path, size))

#define ATTRIBUTES(KIND, l)                                                                        \
    KIND(ssize_t, l##getxattr, (const char *path, const char *name, void *value, size_t size),     \
         (path, name, value, size))                                                                \
    KIND(ssize_t, l##listxattr, (const char *path, char *names, size_t size), (path, names, size)) \
    KIND(int, l##removexattr, (const char *path, const char *name), (path, name))                  \
    KIND(int, l##setxattr,                                                                         \
         (const char *path, const char *name, const void *value, size_t size, int flags),          \
         (path, name, value, size, flags))

ATTRIBUTES(FOLLOWS, )
ATTRIBUTES(STAYS, l)

/* A hidden entry is left out of its folder until the build has made its stand-in. */
static bool is_listed(DIR *folder, const char *name)
{
    Place place;
    struct statx info;

    place_find_watched(&place, dirfd(folder), name, KEEP_LINK);
    trace_look(OJB_EVENT_LISTED, &place);
    return !place.hidden_length || place_stat(&place, &info);
}

/* Inside the C library glob() would call the original functions, so it is given ours. */
#define LISTINGS(bits)                                                                             \
    REPLACE(struct dirent##bits *, readdir##bits, DIR *folder)                                     \
    {                                                                                              \
        struct dirent##bits *entry = NULL;                                                         \
        while ((entry = NEXT(readdir##bits)(folder)) && !is_listed(folder, entry->d_name))         \
            continue;                                                                              \
        return entry;                                                                              \
    }                                                                                              \
    REPLACE(int, glob##bits, const char *pattern, int flags, void *on_error,                       \
            glob##bits##_t *found)                                                                 \
    {                                                                                              \
        if (!(flags & GLOB_ALTDIRFUNC) && job_get()->watched.size > 0) {                           \
            found->gl_opendir = (void *)replace_opendir;                                           \
            found->gl_readdir = (void *)replace_readdir##bits;                                     \
            found->gl_closedir = (void *)closedir;                                                 \
            found->gl_stat = (void *)replace_stat##bits;                                           \
            found->gl_lstat = (void *)replace_lstat##bits;                                         \
            flags |= GLOB_ALTDIRFUNC;                                                              \
        }                                                                                          \
        return NEXT(glob##bits)(pattern, flags, on_error, found);                                  \
    }

LISTINGS()
LISTINGS(64)
