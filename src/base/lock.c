#include "ojbisect/base/lock.h"

#include "ojbisect/base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct OjbLock {
    int fd;
};

bool ojb_lock_take(const char *path, OjbLockMode mode, double patience, OjbLock **lock,
                   GError **error)
{
    const double deadline = ojb_clock() + patience;
    g_autoptr(OjbLock) taken = g_new(OjbLock, 1);

    *lock = NULL;
    taken->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    /* Someone who may only read can still share a lock. */
    if (taken->fd < 0 && mode == OJB_LOCK_SHARED && (errno == EACCES || errno == EROFS))
        taken->fd = open(path, O_RDONLY | O_CLOEXEC);
    if (taken->fd < 0)
        return ojb_fail_errno(error, "cannot open the lock '%s'", path);
    while (flock(taken->fd, LOCK_NB | (mode == OJB_LOCK_SHARED ? LOCK_SH : LOCK_EX)) != 0) {
        if (errno != EWOULDBLOCK)
            return ojb_fail_errno(error, "cannot lock '%s'", path);
        if (ojb_clock() >= deadline)
            return true;
        if (!ojb_sleep(0.02, error))
            return false;
    }
    *lock = g_steal_pointer(&taken);
    return true;
}

void ojb_lock_free(OjbLock *lock)
{
    if (lock && lock->fd >= 0) {
        /* Closing is not enough: a forked job may share the descriptor. */
        flock(lock->fd, LOCK_UN);
        close(lock->fd);
    }
    g_free(lock);
}
