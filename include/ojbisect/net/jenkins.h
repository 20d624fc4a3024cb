#pragma once

/*
 * One job of a Jenkins server. Every URL is made from the configured one, since a server behind a
 * proxy often misstates its own.
 */

#include "ojbisect/net/http.h"

/* Gives $JENKINS_USER and $JENKINS_TOKEN to that server. */
void ojb_http_add_jenkins(OjbHttp *http, const char *url);

typedef struct {
    OjbHttp *http; /* with the server's credentials */
    char *root;    /* these two end with a slash */
    char *job_url;
    char *job;       /* "NAME" or "FOLDER/NAME" */
    unsigned status; /* of the last reply; 0 if there was none */
} OjbJenkins;

/* The observer may be NULL. */
OjbJenkins *ojb_jenkins_new(const char *url, const char *job, const OjbObserver *observer);
void ojb_jenkins_free(OjbJenkins *jenkins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbJenkins, ojb_jenkins_free)

/* Ends with a slash. */
char *ojb_jenkins_build_url(const OjbJenkins *jenkins, unsigned number);

/* The members that `tree` selects of the object at `url`, which ends with a slash. */
json_t *ojb_jenkins_get(OjbJenkins *jenkins, const char *url, const char *tree, GError **error);
/* Sends no crumb, since an API token needs none. `form` and `location` may be NULL. */
OJB_MUST_CHECK bool ojb_jenkins_post(OjbJenkins *jenkins, const char *url, const char *const *form,
                                     char **location, GError **error);
OJB_MUST_CHECK bool ojb_jenkins_download(OjbJenkins *jenkins, const char *url, const char *path,
                                         GError **error);
