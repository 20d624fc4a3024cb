#pragma once

#include "clone.h"

typedef struct {
    char *path;
    char *location; /* the user's own clone of it, or else its URL */
    char *commit;
} OjbSubmodule;

/* The OjbSubmodule that `tree` pins, as the .gitmodules checked out in `folder` names them. */
GPtrArray *ojb_submodules_read(const OjbClone *clone, const git_oid *tree, const char *folder);
