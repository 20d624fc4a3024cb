#pragma once

/*
 * Takes one job from its request to a Jenkins build of its own. Each step is noted in the job's
 * folder, so that it can go on after a kill or an outage.
 */

#include "ojbisect/exec/job.h"
#include "ojbisect/net/jenkins.h"

typedef struct {
    OjbJenkins *jenkins;
    const OjbExecutorRecipe *where;
    const OjbJob *job;
    GStrv form;
    /* Not 0 once a request may have been sent: its build has at least this number. */
    unsigned floor;
    unsigned item;    /* in the queue */
    unsigned number;  /* of the build */
    bool repeated;    /* An earlier build of this job failed. */
    const char *lost; /* why there will be no build, or NULL */
} OjbJenkinsRequest;

void ojb_jenkins_request_load(OjbJenkinsRequest *request);
/* Goes as far as it can without waiting. Call it until it sets `number` or `lost`. */
OJB_MUST_CHECK bool ojb_jenkins_request_advance(OjbJenkinsRequest *request, GError **error);
/* Forgets its build, so that ojb_jenkins_request_advance() asks for another. */
OJB_MUST_CHECK bool ojb_jenkins_request_repeat(OjbJenkinsRequest *request, GError **error);
/*
 * Takes it out of the queue, or stops its build and waits for that. The error names what is left.
 */
bool ojb_jenkins_request_cancel(OjbJenkinsRequest *request, GError **error);
