#pragma once

/* The commits of the test repositories, which TKG lists in its log and in its TAP files. */

#include "ojbisect/base/candidate.h"

/* It starts zeroed. */
typedef struct {
    OjbCandidate *commits; /* by the repositories' names, such as "aqa-tests"; NULL before any */
    char *repository;      /* private: the one whose commit comes next */
} OjbTkgSources;

/* The line must be clean, and without a TAP file's comment sign. */
void ojb_tkg_sources_line(OjbTkgSources *sources, const char *line);
void ojb_tkg_sources_clear(OjbTkgSources *sources);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbTkgSources, ojb_tkg_sources_clear)
