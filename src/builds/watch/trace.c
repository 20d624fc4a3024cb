#include "watch.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/uio.h>

#define SEEN_SLOTS (1U << 18)
#define READ_SLOTS 512

static uint64_t reads[READ_SLOTS];

/* This is FNV-1a. */
static uint64_t hash(char letter, const char *text)
{
    uint64_t sum = 0xcbf29ce484222325 ^ (uint64_t)letter << 8;

    for (; *text; text++)
        sum = (sum ^ (unsigned char)*text) * 0x100000001b3;
    return sum;
}

/* No descriptor stays open, since a program may close it or expect its number to be free. */
static int open_own(const char *name, int flags)
{
    char path[PATH_MAX];

    return path_join(path, job_get()->folder, name)
               ? (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC)
               : -1;
}

/* All processes of a job share a table of hashes. Returns NULL if it cannot be had. */
static uint64_t *slot_of(uint64_t sum)
{
    static uint64_t *seen;

    if (!seen) {
        const int fd = open_own("/seen", O_RDWR);
        const size_t size = SEEN_SLOTS * sizeof *seen;

        /* Writing to a hole would kill the program if the disk were full. */
        seen = lseek(fd, 0, SEEK_END) == (off_t)size || fallocate(fd, 0, 0, (off_t)size) == 0
                   ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                   : MAP_FAILED;
        syscall(SYS_close, fd);
    }
    return seen == MAP_FAILED ? NULL : &seen[sum % SEEN_SLOTS];
}

/* Returns whether it was there already. */
static bool add_seen(uint64_t sum)
{
    uint64_t *slot = slot_of(sum);

    if (!slot || *slot == sum)
        return slot != NULL;
    *slot = sum;
    return false;
}

static uint64_t identity(const struct statx *info)
{
    return (info->stx_ino * 0x9e3779b97f4a7c15) ^ info->stx_ctime.tv_nsec;
}

static void write_line(OjbEvent event, const char *path)
{
    char start[] = {(char)event, ' '};
    const struct iovec parts[] = {{start, 2}, {(void *)path, strlen(path)}, {(void *)"\n", 1}};
    const int fd = open_own("/trace", O_WRONLY | O_APPEND);

    syscall(SYS_writev, fd, parts, 3);
    syscall(SYS_close, fd);
}

void trace_note(OjbEvent event, const Place *place)
{
    const int saved = errno;

    if (place->path && (place->is_watched || *job_get()->workspace) && !strchr(place->path, '\n'))
        write_line(event, place->path);
    errno = saved;
}

bool trace_is_fresh(const struct statx *info)
{
    const struct statx_timestamp *began = &job_get()->began;

    return began->tv_sec > 0 &&
           (info->stx_ctime.tv_sec > began->tv_sec ||
            (info->stx_ctime.tv_sec == began->tv_sec && info->stx_ctime.tv_nsec >= began->tv_nsec));
}

void trace_note_once(OjbEvent event, const Place *place)
{
    const int saved = errno;

    if (place->path && !add_seen(hash((char)event, place->path)))
        trace_note(event, place);
    errno = saved;
}

void trace_look(OjbEvent event, const Place *place)
{
    struct statx info;

    if (!place->is_watched)
        return;
    if (!place_stat(place, &info))
        event = OJB_EVENT_MISSED;
    else if (S_ISDIR(info.stx_mode) || trace_is_fresh(&info))
        return;
    trace_note_once(event, place);
}

void trace_remember_read(const char *path, const struct statx *info)
{
    const uint64_t sum = hash(0, path);

    reads[sum % READ_SLOTS] = sum;
    /* The system's headers and libraries would crowd the table. */
    if (*job_get()->workspace && !trace_is_fresh(info) && !path_is_within(path, "/usr/include") &&
        !path_is_within(path, "/usr/lib"))
        add_seen(identity(info));
}

void trace_loss(const Place *place, const struct statx *before)
{
    const int saved = errno;
    const uint64_t *slot = slot_of(identity(before));

    if (slot && *slot == identity(before))
        trace_note(OJB_EVENT_READ, place);
    errno = saved;
}

OjbEvent trace_replacement(const char *path)
{
    const uint64_t sum = hash(0, path);

    return reads[sum % READ_SLOTS] == sum ? OJB_EVENT_EDITED : OJB_EVENT_REPLACED;
}
