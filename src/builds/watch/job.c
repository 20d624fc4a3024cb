#include "watch.h"

#include <sys/mman.h>

static Job job;
static bool is_loaded;

bool path_is_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);

    return length > 0 && strncmp(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == '\0');
}

bool path_join(char *buffer, const char *first, const char *second)
{
    const size_t first_length = strlen(first);
    const size_t second_size = strlen(second) + 1;

    if (first_length + second_size > PATH_MAX)
        return false;
    /* The second text may lie in the buffer, so it moves first. */
    memmove(buffer + first_length, second, second_size);
    for (size_t i = 0; i < first_length; i++)
        buffer[i] = first[i];
    return true;
}

static char find_exactly(const Table *table, const char *path, size_t length)
{
    const char *low = table->lines;
    const char *high = low + table->size;

    while (low < high) {
        const char *before = memrchr(low, '\n', (size_t)(high - low) / 2);
        const char *line = before ? before + 1 : low;
        const char *end = memchr(line, '\n', (size_t)(high - line));

        if (!end || end - line < 2)
            break;
        const size_t size = (size_t)(end - line) - 2;
        const int order = memcmp(path, line + 2, length < size ? length : size);
        if (order == 0 && length == size)
            return *line;
        if (order < 0 || (order == 0 && length < size))
            high = line;
        else
            low = end + 1;
    }
    return 0;
}

char table_find(const Table *table, const char *path, size_t *length)
{
    for (const char *end = path + strlen(path); table->size > 0 && end && end > path;
         end = memrchr(path, '/', (size_t)(end - path))) {
        const char letter = find_exactly(table, path, (size_t)(end - path));

        if (letter && length)
            *length = (size_t)(end - path);
        if (letter)
            return letter;
    }
    return 0;
}

static Table load_table(const char *folder, const char *name)
{
    char path[PATH_MAX];
    const int fd = *folder && path_join(path, folder, name)
                       ? (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC)
                       : -1;

    if (fd < 0)
        return (Table){0};
    const size_t size = (size_t)lseek(fd, 0, SEEK_END);
    const char *lines = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    syscall(SYS_close, fd);
    return lines == MAP_FAILED ? (Table){0} : (Table){lines, size};
}

/* The link is made as a build begins, so it also tells that time by the file system's clock. */
static void load_workspace(void)
{
    char link[PATH_MAX];
    struct statx info;

    if (!path_join(link, job.folder, "/workspace") ||
        syscall(SYS_statx, AT_FDCWD, link, AT_SYMLINK_NOFOLLOW, STATX_CTIME, &info) != 0 ||
        syscall(SYS_readlinkat, AT_FDCWD, link, job.workspace, PATH_MAX - 1) <= 0)
        return;
    job.began = info.stx_ctime;
    job.hidden = load_table(job.workspace, "/.outside/hidden");
    if (!path_join(job.stand_in, job.workspace, OJB_STAND_INS))
        job.hidden.size = 0;
}

/* The settings are files and not variables, because many builds clear the environment. */
const Job *job_get(void)
{
    Dl_info self;

    if (is_loaded)
        return &job;
    is_loaded = true;
    const int saved = errno;
    if (dladdr(&job, &self) && strchr(self.dli_fname, '/') &&
        path_join(job.library, self.dli_fname, "") && path_join(job.folder, job.library, "")) {
        *strrchr(job.folder, '/') = '\0';
        job.watched = load_table(job.folder, "/watched");
        load_workspace();
    }
    errno = saved;
    return &job;
}
