/* The functions that open a file. */

#include "watch.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    int folder;
    const char *path;
    int flags;
    bool existed;
    struct statx before;
    Place place;
} Opening;

static bool writes(int flags)
{
    return ((flags & O_ACCMODE) != O_RDONLY || flags & O_CREAT) && !(flags & O_DIRECTORY);
}

/* Returns the path to open. */
static const char *begin(Opening *opening, int folder, const char *path, int flags)
{
    const LastLink link = flags & (O_NOFOLLOW | O_EXCL) ? KEEP_LINK : FOLLOW_LINK;
    Place *place = &opening->place;

    opening->folder = folder;
    opening->path = path;
    opening->flags = flags;
    if (!writes(flags)) {
        place_find_watched(place, folder, path, link);
        trace_look(flags & (O_PATH | O_DIRECTORY) ? OJB_EVENT_EXAMINED : OJB_EVENT_READ, place);
        return place->use;
    }
    place_find_new(place, folder, path, link);
    opening->existed = place_stat(place, &opening->before);
    /* An empty file that is made if need be is a lock or a mark, and tells nothing. */
    if (opening->existed && opening->before.stx_size > 0 && !(flags & O_TRUNC) &&
        (flags & O_ACCMODE) != O_WRONLY)
        trace_look(OJB_EVENT_READ, place);
    return place->use;
}

static void note_write(const Opening *opening)
{
    const Place *place = &opening->place;

    if (opening->existed && !S_ISREG(opening->before.stx_mode))
        return;
    if (opening->existed && opening->flags & O_TRUNC)
        trace_loss(place, &opening->before);
    if (!opening->existed)
        trace_note(OJB_EVENT_NEW, place);
    else if (opening->flags & O_TRUNC)
        trace_note(trace_replacement(opening->path), place);
    else if (!(opening->flags & O_APPEND) && (opening->flags & O_ACCMODE) != O_RDONLY)
        trace_note(opening->before.stx_size > 0 ? OJB_EVENT_EDITED : OJB_EVENT_TOUCHED, place);
    if (opening->flags & O_APPEND)
        trace_note(OJB_EVENT_APPENDED, place);
}

static void note_read(Opening *opening, int fd)
{
    struct statx info;

    if (syscall(SYS_statx, fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &info) != 0 ||
        !S_ISREG(info.stx_mode))
        return;
    trace_remember_read(opening->path, &info);
    if (!trace_is_fresh(&info))
        return;
    place_find(&opening->place, opening->folder, opening->path, FOLLOW_LINK);
    trace_note(OJB_EVENT_READ_BACK, &opening->place);
}

static int end(Opening *opening, int fd)
{
    const int saved = errno;

    if (fd >= 0 && opening->path && writes(opening->flags))
        note_write(opening);
    else if (fd >= 0 && opening->path)
        note_read(opening, fd);
    errno = saved;
    return fd;
}

#define MODE_AFTER(flags)                                                                          \
    ({                                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, flags);                                                                \
        const bool has_mode = (flags)&O_CREAT || ((flags)&O_TMPFILE) == O_TMPFILE;                 \
        const mode_t given = has_mode ? va_arg(arguments, mode_t) : 0;                             \
        va_end(arguments);                                                                         \
        given;                                                                                     \
    })

/* Each function has a twin for large files, and programs built with _FORTIFY_SOURCE use others. */
#define OPENERS(bits)                                                                              \
    REPLACE(int, open##bits, const char *path, int flags, ...)                                     \
    {                                                                                              \
        const mode_t mode = MODE_AFTER(flags);                                                     \
        Opening opening;                                                                           \
        const char *use = begin(&opening, AT_FDCWD, path, flags);                                  \
        return end(&opening, NEXT(open##bits)(use, flags, mode));                                  \
    }                                                                                              \
    REPLACE(int, openat##bits, int folder, const char *path, int flags, ...)                       \
    {                                                                                              \
        const mode_t mode = MODE_AFTER(flags);                                                     \
        Opening opening;                                                                           \
        const char *use = begin(&opening, folder, path, flags);                                    \
        return end(&opening, NEXT(openat##bits)(folder, use, flags, mode));                        \
    }                                                                                              \
    REPLACE(int, __open##bits##_2, const char *path, int flags)                                    \
    {                                                                                              \
        return replace_open##bits(path, flags, 0);                                                 \
    }                                                                                              \
    REPLACE(int, __openat##bits##_2, int folder, const char *path, int flags)                      \
    {                                                                                              \
        return replace_openat##bits(folder, path, flags, 0);                                       \
    }                                                                                              \
    REPLACE(int, creat##bits, const char *path, mode_t mode)                                       \
    {                                                                                              \
        return replace_open##bits(path, O_WRONLY | O_CREAT | O_TRUNC, mode);                       \
    }                                                                                              \
    REPLACE(FILE *, fopen##bits, const char *path, const char *mode)                               \
    {                                                                                              \
        Opening opening;                                                                           \
        const char *use = begin(&opening, AT_FDCWD, path, flags_of(mode));                         \
        return end_stream(&opening, NEXT(fopen##bits)(use, mode));                                 \
    }                                                                                              \
    REPLACE(FILE *, freopen##bits, const char *path, const char *mode, FILE *stream)               \
    {                                                                                              \
        Opening opening;                                                                           \
        const char *use = begin(&opening, AT_FDCWD, path, flags_of(mode));                         \
        return end_stream(&opening, NEXT(freopen##bits)(use, mode, stream));                       \
    }

static int flags_of(const char *mode)
{
    const int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;

    return *mode == 'r' ? access : access | O_CREAT | (*mode == 'a' ? O_APPEND : O_TRUNC);
}

static FILE *end_stream(Opening *opening, FILE *stream)
{
    end(opening, stream ? fileno(stream) : -1);
    return stream;
}

OPENERS()
OPENERS(64)

/* The name that was chosen goes back into the caller's template. */
static void end_temporary(OjbEvent event, char *template, const char *made, int suffix)
{
    const size_t tail = strlen("XXXXXX") + (size_t)suffix;
    Place place;

    memmove(template + strlen(template) - tail, made + strlen(made) - tail, tail + 1);
    place_find(&place, AT_FDCWD, template, KEEP_LINK);
    trace_note(event, &place);
}

#define TEMPORARIES(bits)                                                                          \
    REPLACE(int, mkostemps##bits, char *template, int suffix, int flags)                           \
    {                                                                                              \
        Place place;                                                                               \
        place_find_watched(&place, AT_FDCWD, template, KEEP_LINK);                                 \
        const int fd = NEXT(mkostemps##bits)((char *)place.use, suffix, flags);                    \
        if (fd >= 0)                                                                               \
            end_temporary(OJB_EVENT_NEW, template, place.use, suffix);                             \
        return fd;                                                                                 \
    }                                                                                              \
    REPLACE(int, mkstemps##bits, char *template, int suffix)                                       \
    {                                                                                              \
        return replace_mkostemps##bits(template, suffix, 0);                                       \
    }                                                                                              \
    REPLACE(int, mkostemp##bits, char *template, int flags)                                        \
    {                                                                                              \
        return replace_mkostemps##bits(template, 0, flags);                                        \
    }                                                                                              \
    REPLACE(int, mkstemp##bits, char *template)                                                    \
    {                                                                                              \
        return replace_mkostemps##bits(template, 0, 0);                                            \
    }

TEMPORARIES()
TEMPORARIES(64)

REPLACE(char *, mkdtemp, char *template)
{
    Place place;

    place_find_watched(&place, AT_FDCWD, template, KEEP_LINK);
    if (!NEXT(mkdtemp)((char *)place.use))
        return NULL;
    end_temporary(OJB_EVENT_FOLDER, template, place.use, 0);
    return template;
}
