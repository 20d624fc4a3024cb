#pragma once

#include "ojbisect/git/history.h"

typedef enum {
    OJB_SOURCES_BUILD = 1,
    OJB_SOURCES_TEST = 2, /* the `role: test` components */
    OJB_SOURCES_ALL = 3,
} OjbSources;

/*
 * Brings the components under `folder` to the candidate, with their patches. Untracked files and
 * nested components stay, and only files that change get a new mtime. It mends whatever a killed
 * call left, so the caller must have the folder to itself.
 * A patch that does not apply is left out. If it is a test component's, *conflict gets a message,
 * and the checkout stops there.
 */
OJB_MUST_CHECK bool ojb_workspace_checkout(OjbHistory *history, const char *folder,
                                           const OjbCandidate *candidate, OjbSources sources,
                                           char **conflict, GError **error);
