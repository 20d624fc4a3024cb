#pragma once

/* Commands to execute somewhere, and how that went. */

#include "ojbisect/base/run_spec.h"
#include "ojbisect/recipe/recipe.h"

/* Names in a job's folder. */
#define OJB_JOB_LOG "output.log"
#define OJB_JOB_DESCRIPTION "job.json"
#define OJB_JOB_RESULT "result.json"
#define OJB_JOB_FETCHED "fetched"

/* A private copy to make before the commands start. It is not made if `from` is NULL. */
typedef struct {
    char *from;     /* one of the job's `reads`, or a folder that holds some */
    char *to;       /* in the job's folder */
    char *old_path; /* NULL, or what ojb_relocate() replaces in the copy by `new_path` */
    char *new_path;
} OjbJobCopy;

typedef struct {
    char *dir;   /* its own folder, which exists; unique in the state folder */
    char *state; /* the state folder, in which an executor may keep notes; not saved */
    char *cwd;
    GStrv commands;      /* for /bin/sh, in order, until one fails */
    GStrv env;           /* "NAME=value", added to ours */
    GStrv late_env;      /* the same, with ${OJB_...} replaced once the ports are known */
    GPtrArray *services; /* of OjbService, which it owns */
    GStrv keep;          /* patterns whose lines survive when the middle of a log is dropped */
    /*
     * The files that it needs, for an executor whose hosts do not see ours. Paths are absolute, and
     * also stand in `cwd` and `env`. `dir` holds a run's inputs and its empty `cwd`, and is
     * OJB_FILES. Any list may be NULL.
     */
    GStrv reads;    /* files and folders besides `dir`, such as the product */
    GStrv writes;   /* folders that later jobs need as it leaves them, such as a workspace */
    GStrv outputs;  /* as in OjbRunSpec: what to bring back into `dir` besides the log */
    GStrv products; /* of a build: globs in `cwd`, for all of it that has to come back */
    char *shared;   /* NULL, or a folder whose `reads` it must not change; not saved */
    OjbJobCopy copy;
    OjbPlacement placement;
    /* builds and quiet runs wait for each other, whichever process in `state` began them */
    bool takes_turns;
    GStrv avoid_hosts;
    double timeout;     /* of each repeat; 0: none */
    uint64_t log_limit; /* bytes; 0: none */
    unsigned repeats;   /* 1, unless the executor takes more */
    bool is_build;
    bool starts_empty; /* a build in a workspace that holds no earlier output */
} OjbJob;

OjbJob *ojb_job_new(const char *dir);
void ojb_job_free(OjbJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbJob, ojb_job_free)

void ojb_job_add_service(OjbJob *job, const OjbService *service);
/* As OJB_JOB_DESCRIPTION in its folder. */
OJB_MUST_CHECK bool ojb_job_save(const OjbJob *job, GError **error);
OjbJob *ojb_job_load(const char *dir, GError **error);

/* Why a farm has not started the job yet, for progress to show; NULL once it has. */
void ojb_job_set_delay(const OjbJob *job, const char *reason);
char *ojb_job_get_delay(const OjbJob *job);

/* Whether a path survives a VM's option parser and a harness's shell, as OJB_FILES has to. */
bool ojb_job_path_is_plain(const char *path);
/* Replaces each ${OJB_...} by its value in `env`, or by nothing. */
char *ojb_job_expand(const char *text, GStrv env);

typedef enum {
    OJB_END_EXITED,
    OJB_END_SIGNALLED,
    OJB_END_TIMED_OUT,
    OJB_END_NO_SERVICE, /* a service did not become ready */
    OJB_END_LOST,       /* a lost node, a cancelled job, an outage: worth another try */
} OjbJobEnd;

/* One execution of the commands. */
typedef struct {
    OjbJobEnd end;
    int status;     /* the exit status, or 128 plus the signal */
    double started; /* Unix time, or 0 if it is not known */
    double seconds;
    char *host;
    char *log;  /* a file in the job's folder, with the output of the services too; or NULL */
    char *note; /* what went wrong, or NULL */
    bool service_died;
    bool console; /* the log is that of a farm's TKG job, with any number of iterations */
} OjbJobPart;

typedef struct {
    GArray *parts;    /* of OjbJobPart, which it owns: one for each repeat that is accounted for */
    char *artifact;   /* the URL of what a remote build produced */
    char *test_image; /* the URL of its native test libraries, or NULL */
    char *warning;    /* what the job left behind that a person has to see to, or NULL */
    unsigned least_repeats; /* this many runs take as long as the job's setup did; 0 if unknown */
    char *written;          /* a file that it changed in a host's copy of `shared`, or NULL */
    char *workspace; /* a folder in OJB_JOB_FETCHED with the job's `products`; NULL: in `cwd` */
    GError *error;   /* trying again would not help, so the hunt stops; `parts` may then be empty */
} OjbJobResult;

OjbJobResult *ojb_job_result_new(void);
void ojb_job_result_free(OjbJobResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbJobResult, ojb_job_result_free)

/* `status` counts only if the service has `ended`. */
void ojb_job_part_lacks_service(OjbJobPart *part, const OjbService *service, bool ended,
                                int status);
void ojb_job_part_service_died(OjbJobPart *part, const OjbService *service, int status);

/* Adds a part of end LOST. */
G_GNUC_PRINTF(2, 3) void ojb_job_result_add_lost(OjbJobResult *result, const char *format, ...);
OJB_MUST_CHECK bool ojb_job_result_save(const OjbJobResult *result, const char *path,
                                        GError **error);
/* NULL if the file is missing or not whole. */
OjbJobResult *ojb_job_result_load(const char *path);
