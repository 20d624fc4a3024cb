#pragma once

/* The layout of a state folder. Each function returns a new string, and creates nothing on disk. */

#include <glib.h>

#define OJB_PATH(function, name)                                                                   \
    static inline char *function(const char *folder)                                               \
    {                                                                                              \
        return g_build_filename(folder, name, NULL);                                               \
    }

/* In the state folder. */
OJB_PATH(ojb_path_cache, "cache")
OJB_PATH(ojb_path_clones, "repositories")
OJB_PATH(ojb_path_outside, "outside")
OJB_PATH(ojb_path_sessions, "sessions")
OJB_PATH(ojb_path_digest, "digest.md")
OJB_PATH(ojb_path_triage_lock, "triage.lock")
/* In the state folder, or in a session's for builds that may outlive us. */
OJB_PATH(ojb_path_workspaces, "workspaces")
/* In a session's folder. */
OJB_PATH(ojb_path_engine, "engine")
OJB_PATH(ojb_path_jobs, "jobs")
OJB_PATH(ojb_path_manifest, "manifest.json")
OJB_PATH(ojb_path_manual_workspace, "workspace")
OJB_PATH(ojb_path_mixes, "mixes")
OJB_PATH(ojb_path_page, "report.html")
OJB_PATH(ojb_path_test_dirs, "material")
