#pragma once

#include "ojbisect/base/error.h"

/* An advisory lock on a file. The kernel drops it when its holder dies, so it is never stale. */
typedef struct OjbLock OjbLock;

typedef enum {
    OJB_LOCK_SHARED,
    OJB_LOCK_EXCLUSIVE,
} OjbLockMode;

/*
 * Creates the file if need be, but not its folder, and waits up to `patience` seconds (INFINITY
 * is allowed). Sets *lock to NULL if someone else still holds it then, which is no error.
 */
OJB_MUST_CHECK bool ojb_lock_take(const char *path, OjbLockMode mode, double patience,
                                  OjbLock **lock, GError **error);
void ojb_lock_free(OjbLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbLock, ojb_lock_free)
