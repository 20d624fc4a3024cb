#pragma once

/*
 * One job of a Jenkins server. Every URL is made from the configured one, since a server behind a
 * proxy often misstates its own.
 */

#include "ojbisect/net/http.h"

/* Gives $JENKINS_USER and $JENKINS_TOKEN to that server. */
void ojb_http_add_jenkins(OjbHttp *http, const char *url);
/* Gives $ARTIFACTORY_TOKEN, with any $ARTIFACTORY_USER, to the server of $ARTIFACTORY_URL. */
void ojb_http_add_artifactory(OjbHttp *http);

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

/* The members of a build that ojb_jenkins_parameters() and ojb_jenkins_files() need. */
#define OJB_JENKINS_GIVEN "actions[parameters[name,value]]"
#define OJB_JENKINS_FILES "description,artifacts[relativePath]"

/* The parameters of a build or a queue item, as an object from names to values. */
json_t *ojb_jenkins_parameters(const json_t *build);
/*
 * The URLs of the archived files whose paths end as the glob says. If there is none, those of the
 * links in the build's description, which is where OpenJ9's jobs name what went to Artifactory.
 */
GStrv ojb_jenkins_files(const json_t *build, const char *build_url, const char *glob);
/*
 * The URLs, each ended by a slash, of the child builds in which a test job ran its tests. `url` is
 * any page of the parent build, whose console names them.
 */
GStrv ojb_jenkins_children(OjbHttp *http, const char *url, GError **error);

/* What a pipeline prints when one of its time limits is reached. */
#define OJB_JENKINS_TIMED_OUT "Cancelling nested steps due to timeout"

/*
 * The URL of the one file that the glob matches, Javadoc aside; any other count is a usage error.
 * A NULL glob stands for the JDK of OpenJ9's jobs, or else for the build's only file.
 */
char *ojb_jenkins_product(const json_t *build, const char *build_url, const char *glob,
                          GError **error);
/* The URL of the archive with a JDK's native test libraries, or NULL. */
char *ojb_jenkins_test_image(const json_t *build, const char *build_url);
