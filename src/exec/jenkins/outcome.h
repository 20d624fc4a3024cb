#pragma once

/* What a finished Jenkins build means. */

#include "ojbisect/exec/job.h"

/* What to ask of a build. */
#define OJB_JENKINS_OUTCOME "building,result,duration,builtOn,description,artifacts[relativePath]"

typedef struct {
    const json_t *json;
    const char *url;     /* ends with a slash */
    const char *console; /* a file in the job's folder */
} OjbJenkinsBuild;

/* Adds one part, whose log is the build's console. */
OJB_MUST_CHECK bool ojb_jenkins_outcome(const OjbExecutorRecipe *where, const OjbJob *job,
                                        const OjbJenkinsBuild *build, OjbJobResult *result,
                                        GError **error);
