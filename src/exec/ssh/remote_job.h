#pragma once

/* A job on one host, and the names that our files have there. */

#include "ojbisect/exec/job.h"

typedef struct {
    const OjbExecutorRecipe *where;
    const OjbJob *job;
    char *host;
    char *id;      /* of this host and state folder together */
    char *records; /* our folder for what was sent to this host */
    char *mark;    /* in the environment of all the job's processes there */
    /* These are known once the inputs have been sent. */
    char *root;      /* the absolute path of the folder that holds all our copies there */
    unsigned *ports; /* for each service */
} OjbRemoteJob;

OjbRemoteJob *ojb_remote_job_new(const OjbExecutorRecipe *where, const OjbJob *job,
                                 const char *host);
void ojb_remote_job_free(OjbRemoteJob *remote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbRemoteJob, ojb_remote_job_free)

/* The folder in `executor.dir`. If it is relative, then to the home folder there. */
const char *ojb_remote_dir(const OjbExecutorRecipe *where);
/* The name of the copy of a file or folder of ours, relative to the root. */
char *ojb_remote_name(const OjbRemoteJob *remote, const char *path);
/* The name of that copy's stamp, relative to the root and to `records`. */
char *ojb_remote_stamp(const OjbRemoteJob *remote, const char *path);
/* The link that stands in OJB_FILES for a job's folder whose path is not plain; or NULL. */
char *ojb_remote_link(const OjbRemoteJob *remote);
/* The text with each path that the job was given replaced by that of its copy. */
char *ojb_remote_translate(const OjbRemoteJob *remote, const char *text);
