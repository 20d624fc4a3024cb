/* Paths are resolved here and not by the kernel, because a link may lead to a hidden path. */

#include "watch.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_LINKS 40

static bool is_kernels(const char *path)
{
    return path_is_within(path, "/proc") || path_is_within(path, "/sys") ||
           (strncmp(path, "/dev/", strlen("/dev/")) == 0 && !path_is_within(path, "/dev/shm"));
}

static bool passes_through(const char *path, const char *part)
{
    const char *at = strstr(path, part);

    return at && path_is_within(at, part);
}

/* These find their entries by content, so sharing them is safe, and hiding them would be slow. */
static bool is_safe_cache(const char *path)
{
    static const char *const parts[] = {"/ccache",     "/.ccache",  "/sccache", "/go-build",
                                        "/.cache/pip", "/_cacache", "/pkg/mod", "/.cargo/registry"};
    const char *ccache = getenv("CCACHE_DIR");

    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (passes_through(path, parts[i]))
            return true;
    }
    return ccache && *ccache == '/' && path_is_within(path, ccache);
}

/* A program that has entered a hidden folder learns the path of its stand-in. */
static const char *without_stand_in(const Job *job, const char *path)
{
    const size_t length = strlen(job->stand_in);

    return path_is_within(path, job->stand_in) && path[length] ? path + length : path;
}

/* The place's buffer holds the stand-in's path, and `path` follows it there. */
static void describe(const Job *job, Place *place, const char *path)
{
    const bool is_outside = !path_is_within(path, job->workspace) && !is_kernels(path) &&
                            !is_safe_cache(path) && !strstr(path, "/hsperfdata_");
    size_t length = 0;
    const bool is_hidden = is_outside && table_find(&job->hidden, path, &length) == 'h';

    place->use = is_hidden ? place->buffer : path;
    place->path = is_outside ? path : NULL;
    place->hidden_length = is_hidden ? (size_t)(path - place->buffer) + length : 0;
    place->is_watched = is_outside && table_find(&job->watched, path, NULL);
}

static bool find_folder(int folder, char *path)
{
    char link[32];

    if (folder == AT_FDCWD)
        return syscall(SYS_getcwd, path, PATH_MAX) > 0 && *path == '/';
    snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
    const long length = syscall(SYS_readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    return *path == '/';
}

typedef struct {
    const Job *job;
    Place *place;
    char *done; /* in the place's buffer; empty at the root */
    size_t room;
    char rest[PATH_MAX];
    bool was_led; /* the kernel would take the path to another place */
} Walk;

static const char *start_at(Walk *walk, const char *path)
{
    const char *plain = without_stand_in(walk->job, path);

    walk->was_led |= plain != path;
    return plain;
}

static bool step(Walk *walk, const char *name, size_t length)
{
    const size_t used = strlen(walk->done);

    if (length == 2 && memcmp(name, "..", 2) == 0) {
        if (used > 0)
            *strrchr(walk->done, '/') = '\0';
    } else if (length > 1 || *name != '.') {
        if (used + length + 3 > walk->room)
            return false;
        walk->done[used] = '/';
        *(char *)mempcpy(walk->done + used + 1, name, length) = '\0';
    }
    describe(walk->job, walk->place, walk->done);
    walk->was_led |= walk->place->hidden_length > 0;
    return !is_kernels(walk->done);
}

/* If the walk stands on a link, this puts its target before `rest`. False means that it is none. */
static bool enter_link(Walk *walk, const char *rest)
{
    char target[PATH_MAX];
    const long length = syscall(SYS_readlinkat, AT_FDCWD, walk->place->use, target, PATH_MAX - 1);

    if (length <= 0)
        return false;
    target[length] = '\0';
    trace_look(OJB_EVENT_READ, walk->place);
    if (!path_join(walk->rest, start_at(walk, target), rest))
        return false;
    *(*target == '/' ? walk->done : strrchr(walk->done, '/')) = '\0';
    return true;
}

static bool resolve(Walk *walk, int folder, const char *path, LastLink link)
{
    unsigned links = 0;

    *walk->done = '\0';
    if (*path != '/') {
        if (!find_folder(folder, walk->rest) || strlen(walk->rest) >= walk->room)
            return false;
        path_join(walk->done, walk->rest[1] ? start_at(walk, walk->rest) : "", "");
    }
    if (!path_join(walk->rest, start_at(walk, path), ""))
        return false;
    for (const char *at = walk->rest; *(at += strspn(at, "/"));) {
        const size_t length = strcspn(at, "/");

        if (!step(walk, at, length) || links > MAX_LINKS)
            return false;
        at += length;
        if ((*at || link == FOLLOW_LINK) && enter_link(walk, at)) {
            at = walk->rest;
            links++;
        }
    }
    if (!*walk->done)
        path_join(walk->done, "/", "");
    describe(walk->job, walk->place, walk->done);
    return true;
}

static void leave_alone(Place *place, const char *path)
{
    place->use = path;
    place->path = NULL;
    place->hidden_length = 0;
    place->is_watched = false;
}

void place_find(Place *place, int folder, const char *path, LastLink link)
{
    const int saved = errno;
    Walk walk;

    walk.job = job_get();
    walk.place = place;
    walk.done = stpcpy(place->buffer, walk.job->stand_in);
    walk.room = PATH_MAX - (size_t)(walk.done - place->buffer);
    walk.was_led = false;
    if (!path || !*path || !resolve(&walk, folder, path, link))
        leave_alone(place, path);
    else if (!walk.was_led)
        place->use = path;
    errno = saved;
}

void place_find_watched(Place *place, int folder, const char *path, LastLink link)
{
    const Job *job = job_get();

    if (job->watched.size > 0 || job->hidden.size > 0)
        place_find(place, folder, path, link);
    else
        leave_alone(place, path);
}

void place_find_new(Place *place, int folder, const char *path, LastLink link)
{
    const int saved = errno;

    place_find(place, folder, path, link);
    /* The folders above a hidden entry exist, so their stand-ins must too. */
    for (size_t i = strlen(job_get()->workspace) + 1; i < place->hidden_length; i++) {
        if (place->buffer[i] == '/') {
            place->buffer[i] = '\0';
            syscall(SYS_mkdirat, AT_FDCWD, place->buffer, 0777);
            place->buffer[i] = '/';
        }
    }
    errno = saved;
}

bool place_stat(const Place *place, struct statx *info)
{
    const int saved = errno;
    const bool exists = place->path && syscall(SYS_statx, AT_FDCWD,
                                               place->hidden_length ? place->buffer : place->path,
                                               AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, info) == 0;

    errno = saved;
    return exists;
}
