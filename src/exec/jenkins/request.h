#pragma once

/*
 * The way of one job from a request to a Jenkins build of its own. Each step is noted in the job's
 * folder, so that it can go on from wherever a kill or an outage left it.
 */

#include "ojbisect/exec/job.h"
#include "ojbisect/net/jenkins.h"

typedef struct {
    OjbJenkins *jenkins;
    const OjbExecutorRecipe *where;
    const OjbJob *job;
    GStrv form;
    unsigned
        floor; /* nonzero once a request may have been sent: its build has at least this number */
    unsigned item;    /* in the queue */
    unsigned number;  /* of the build */
    const char *lost; /* why there will be no build, or NULL */
} OjbJenkinsRequest;

void ojb_jenkins_request_load(OjbJenkinsRequest *request);
/* Goes as far as it can without waiting. Call it until it sets `number` or `lost`. */
OJB_MUST_CHECK bool ojb_jenkins_request_advance(OjbJenkinsRequest *request, GError **error);
/* Takes the request out of the queue or stops its build, as far as the server allows. */
void ojb_jenkins_request_cancel(OjbJenkinsRequest *request);
