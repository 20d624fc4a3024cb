#pragma once

/* What a finished Jenkins build means. */

#include "ojbisect/exec/job.h"
#include "ojbisect/net/jenkins.h"

/* What to ask of a build. */
#define OJB_JENKINS_OUTCOME "building,result,timestamp,duration,builtOn," OJB_JENKINS_FILES

typedef struct {
    const json_t *json;
    const char *url;     /* ends with a slash */
    const char *console; /* a file in the job's folder */
} OjbJenkinsBuild;

/*
 * Adds one part. That of a build job has status 1 only if the compiling failed, and is lost for any
 * other failure. It is a usage error if the job used other commits than it was asked to.
 */
OJB_MUST_CHECK bool ojb_jenkins_outcome(const OjbExecutorRecipe *where, const OjbJob *job,
                                        const OjbJenkinsBuild *build, OjbJobResult *result,
                                        GError **error);
/* Checks the commits in the console of a test job that has not ended. */
OJB_MUST_CHECK bool ojb_jenkins_check_console(const OjbExecutorRecipe *where, const OjbJob *job,
                                              const OjbJenkinsBuild *build, GError **error);
/* Adds the part of such a job. `what` completes "the Jenkins build", or is NULL. */
void ojb_jenkins_cut_short(const OjbJenkinsBuild *build, OjbJobEnd end, const char *what,
                           OjbJobResult *result);
