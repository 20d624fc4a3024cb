#pragma once

#include "ojbisect/store/store.h"

#include <stdint.h>

/* Removes a folder by way of a rename, so that a kill cannot leave a part of it under its name. */
OJB_MUST_CHECK bool ojb_cleanup_discard(const char *folder, GError **error);

typedef struct {
    unsigned folders;
    uint64_t bytes;
} OjbCleanup;

/* Empties the folder of a workspace whose lock is held. `removed` may be NULL. */
OJB_MUST_CHECK bool ojb_cleanup_workspace(const char *dir, OjbCleanup *removed, GError **error);

/*
 * Removes the workspaces and test material that no unfinished session needs, and counts them. With
 * `all`, a shared workspace stays only for a session that some process is working on.
 */
OJB_MUST_CHECK bool ojb_cleanup_remove(OjbStore *store, bool all, OjbCleanup *removed,
                                       GError **error);
