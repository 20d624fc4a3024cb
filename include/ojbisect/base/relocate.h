#pragma once

/* Making a copy of a built tree refer to itself, and not to the place where it was built. */

#include "ojbisect/base/error.h"

typedef struct {
    const char *from; /* a part of a path */
    /* No longer than `from`: slashes fill it up, so no offset in a file moves. NULL only looks. */
    const char *to;
    bool spares_sources; /* programs keep the names of their C and C++ files, for their messages */
    GPtrArray *named;    /* NULL, or collects what follows `from` in each path that was found */
} OjbRelocation;

/*
 * Changes a file or link, or all those in a folder, and keeps their modes and times. It leaves zip
 * archives and debugging information alone, since checksums cover them.
 */
OJB_MUST_CHECK bool ojb_relocate(const char *path, const OjbRelocation *relocation, GError **error);
