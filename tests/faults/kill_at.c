/*
 * Preloaded into the program, it kills it just before its step number $KILL_AT. A step is whatever
 * changes the disk or waits for a process. $KILL_COUNT names a file that gets the number of steps.
 */

#undef _FILE_OFFSET_BITS

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t victim;
static long fatal;
static long steps;

__attribute__((constructor)) static void arm(void)
{
    const char *at = getenv("KILL_AT");

    victim = getpid();
    fatal = at ? strtol(at, NULL, 10) : 0;
    unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void report(void)
{
    const char *path = getenv("KILL_COUNT");
    FILE *file = path && getpid() == victim ? fopen(path, "we") : NULL;

    if (file) {
        fprintf(file, "%ld\n", steps);
        fclose(file);
    }
}

static void *step(const char *name)
{
    if (getpid() == victim && ++steps == fatal)
        kill(victim, SIGKILL);
    return dlsym(RTLD_NEXT, name);
}

#define STEP(name) ((__typeof__(name) *)step(#name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
int rename(const char *from, const char *to)
{
    return STEP(rename)(from, to);
}

int mkdir(const char *path, mode_t mode)
{
    return STEP(mkdir)(path, mode);
}

int unlink(const char *path)
{
    return STEP(unlink)(path);
}

ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t offset)
{
    return STEP(pwrite64)(fd, bytes, size, offset);
}

pid_t waitpid(pid_t pid, int *status, int options)
{
    return STEP(waitpid)(pid, status, options);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
