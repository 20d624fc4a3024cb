/* The functions that start programs, and the files that the dynamic linker loads for them. */

#include "watch.h"

#include <alloca.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>

#define PRELOAD "LD_PRELOAD="

typedef struct {
    const char *path;
    char *const *env;
    Place place;
    char preload[sizeof PRELOAD + PATH_MAX];
    char found[PATH_MAX];
    bool meets_hidden; /* on its way along PATH */
} Start;

static const char *own_linker;

static size_t count(char *const *env)
{
    size_t length = 0;

    while (env && env[length])
        length++;
    return length;
}

static int find_linker(struct dl_phdr_info *program, size_t size, void *linker)
{
    (void)size;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        if (program->dlpi_phdr[i].p_type == PT_INTERP)
            *(const char **)linker =
                (const char *)(program->dlpi_addr + program->dlpi_phdr[i].p_vaddr);
    }
    return 1;
}

/*
 * The dynamic linker of a 32-bit program would complain of this library, and that of another C
 * library might refuse to start the program.
 */
static bool is_foreign(const char *path)
{
    union {
        ElfW(Ehdr) header;
        char bytes[2048];
    } start;
    const int fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const long size = fd < 0 ? -1 : syscall(SYS_read, fd, start.bytes, sizeof start - 1);

    if (fd >= 0)
        syscall(SYS_close, fd);
    if (size < (long)sizeof start.header || memcmp(start.bytes, ELFMAG, SELFMAG) != 0)
        return false;
    if (start.header.e_ehsize != sizeof start.header)
        return true;
    start.bytes[size] = '\0';
    for (size_t i = 0, at = start.header.e_phoff;
         i < start.header.e_phnum && at < (size_t)size - sizeof(ElfW(Phdr));
         i++, at += sizeof(ElfW(Phdr))) {
        ElfW(Phdr) segment;

        memcpy(&segment, start.bytes + at, sizeof segment);
        if (segment.p_type == PT_INTERP)
            return own_linker && segment.p_offset + segment.p_filesz < (size_t)size &&
                   strcmp(start.bytes + segment.p_offset, own_linker) != 0;
    }
    return false;
}

static char *without_library(Start *start, char *assignment)
{
    const char *library = job_get()->library;
    const char *at = strstr(assignment, library);

    if (!at || strlen(assignment) >= sizeof start->preload)
        return assignment;
    stpcpy(mempcpy(start->preload, assignment, (size_t)(at - assignment)), at + strlen(library));
    return start->preload;
}

/*
 * A program that gets a cleared environment is still watched. One that is given LD_PRELOAD, even an
 * empty one, is not given more. `room` must hold two more entries than `env`.
 */
static void fill_environment(Start *start, char *const *env, bool can_load, char **room)
{
    size_t length = 0;
    bool is_set = false;

    for (; env && env[length]; length++) {
        const bool is_preload = strncmp(env[length], PRELOAD, strlen(PRELOAD)) == 0;

        room[length] = is_preload && !can_load ? without_library(start, env[length]) : env[length];
        is_set |= is_preload;
    }
    if (!is_set && can_load && path_join(start->preload, PRELOAD, job_get()->library))
        room[length++] = start->preload;
    room[length] = NULL;
    start->env = room;
}

/* Returns the program's path in `start->found`, or NULL. */
static const char *search_path(Start *start, const char *name)
{
    const char *folders = getenv("PATH");

    for (const char *at = folders ? folders : ""; *at; at += *at == ':') {
        const size_t length = strcspn(at, ":");

        if (length > 0 && length + strlen(name) + 2 <= PATH_MAX) {
            stpcpy(stpcpy(mempcpy(start->found, at, length), "/"), name);
            place_find_watched(&start->place, AT_FDCWD, start->found, FOLLOW_LINK);
            start->meets_hidden |= start->place.hidden_length > 0;
            if (syscall(SYS_faccessat, AT_FDCWD, start->place.use, X_OK) == 0)
                return start->found;
        }
        at += length;
    }
    return NULL;
}

static void prepare(Start *start, const char *path, bool searches, char *const *env, char **room)
{
    const bool is_name = searches && !strchr(path, '/');

    start->meets_hidden = false;
    const char *file = is_name ? search_path(start, path) : path;
    /* A program may act by the name of the link that leads to it, so that name stays if it can. */
    place_find_watched(&start->place, AT_FDCWD, file, KEEP_LINK);
    if (!start->place.hidden_length)
        place_find_watched(&start->place, AT_FDCWD, file, FOLLOW_LINK);
    trace_look(OJB_EVENT_READ, &start->place);
    /* The C library's own search would find hidden programs, and miss their stand-ins. */
    start->path = !file || (is_name && !start->meets_hidden) ? path : start->place.use;
    /* The library may be out of reach after a change of the user or the root folder. */
    fill_environment(start, env,
                     syscall(SYS_faccessat, AT_FDCWD, job_get()->library, R_OK) == 0 &&
                         !(file && is_foreign(start->place.use)),
                     room);
}

#define STARTERS(exec, spawn, searches)                                                            \
    REPLACE(int, exec, const char *path, char *const *arguments, char *const *env)                 \
    {                                                                                              \
        Start start;                                                                               \
        guess_handed(path, arguments);                                                             \
        prepare(&start, path, searches, env, alloca((count(env) + 2) * sizeof *env));              \
        return NEXT(exec)(start.path, arguments, start.env);                                       \
    }                                                                                              \
    REPLACE(int, spawn, pid_t *pid, const char *path, const void *actions, const void *attributes, \
            char *const *arguments, char *const *env)                                              \
    {                                                                                              \
        Start start;                                                                               \
        guess_handed(path, arguments);                                                             \
        prepare(&start, path, searches, env, alloca((count(env) + 2) * sizeof *env));              \
        return NEXT(spawn)(pid, start.path, actions, attributes, arguments, start.env);            \
    }

STARTERS(execve, posix_spawn, false)
STARTERS(execvpe, posix_spawnp, true)

REPLACE(int, execv, const char *path, char *const *arguments)
{
    return replace_execve(path, arguments, environ);
}

REPLACE(int, execvp, const char *path, char *const *arguments)
{
    return replace_execvpe(path, arguments, environ);
}

static int note_object(struct dl_phdr_info *object, size_t size, void *data)
{
    const char *name = *object->dlpi_name ? object->dlpi_name : (const char *)getauxval(AT_EXECFN);
    Place place;

    (void)size;
    (void)data;
    if (!name || !strchr(name, '/'))
        return 0;
    place_find(&place, AT_FDCWD, name, FOLLOW_LINK);
    if (place.hidden_length && *object->dlpi_name && !path_is_within(name, job_get()->workspace))
        trace_note(OJB_EVENT_BYPASSED, &place);
    else
        trace_look(OJB_EVENT_READ, &place);
    return 0;
}

/* dlopen() searches by the address of its caller, so it cannot be replaced. */
__attribute__((destructor)) static void note_objects(void)
{
    if (job_get()->watched.size > 0)
        dl_iterate_phdr(note_object, NULL);
}

__attribute__((constructor)) static void begin(void)
{
    dl_iterate_phdr(find_linker, &own_linker);
    note_objects();
}

REPLACE(int, dlclose, void *library)
{
    note_objects();
    return NEXT(dlclose)(library);
}

/* AddressSanitizer would refuse to start behind another library. */
REPLACE(const char *, __asan_default_options, void)
{
    return "verify_asan_link_order=0";
}
