#pragma once

#include "repository.h"

typedef struct {
    char *path;
    char *commit;
    char *own; /* the user's own clone of it, or NULL */
    char *url; /* or NULL */
} OjbSubmodule;

/*
 * The OjbSubmodule that a tree pins and that `git submodule update` would bring, as its .gitmodules
 * names them.
 */
GPtrArray *ojb_submodules_read(const OjbClone *clone, const git_oid *tree, GError **error);
/* A clone that has the pinned commit. It is lent. */
OjbClone *ojb_submodule_clone(OjbHistory *history, const OjbSubmodule *submodule, GError **error);
/* Whether the recipe's `omit` names a path of the component, or a folder above it. */
bool ojb_component_omits(const OjbComponent *component, const char *path);
