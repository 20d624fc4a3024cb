#pragma once

/* A request's parameters are a form: name, value, name, value, NULL. */

#include "ojbisect/exec/job.h"
#include "ojbisect/net/jenkins.h"

/* What to ask of a job, or of a build or queue item, for the functions below. */
#define OJB_JENKINS_DECLARED "buildable,property[parameterDefinitions[name,choices]]"

/* "OJB_SHA_OMR" for omr. */
char *ojb_jenkins_commit_variable(const char *component);
/* Whether some parameter holds that variable. */
bool ojb_jenkins_passes(const OjbExecutorRecipe *where, const char *variable);
/* A usage error unless the parameters can carry the run's options and variables. */
OJB_MUST_CHECK bool ojb_jenkins_can_carry(const OjbExecutorRecipe *where, const OjbRunSpec *spec,
                                          GError **error);

/* A variable of the test replaces the parameter of its name. A usage error if one is unknown. */
GStrv ojb_jenkins_form(const OjbExecutorRecipe *where, const OjbJob *job, GError **error);
/*
 * A usage error unless the job is enabled and declares every parameter, since Jenkins drops
 * others without a word. With a `form`, its values must be among the job's choices too.
 */
OJB_MUST_CHECK bool ojb_jenkins_accepts(const OjbExecutorRecipe *where, const json_t *declared,
                                        GStrv form, GError **error);
/* The name of a parameter that a build or queue item lacks or has another value for, or NULL. */
const char *ojb_jenkins_difference(const json_t *given, GStrv form);
