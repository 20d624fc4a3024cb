/*
 * `stop` throws an exception into the step that is running. A Grinder catches it and starts its
 * next iteration, so it needs one for each. `term` throws too, without waiting for the step. Only
 * `kill` is final, but it skips the job's cleanup.
 */

#include "stop.h"

#define LONGEST_PAUSE 3.0 /* seconds */
#define SPARE_STOPS 3
#define LOOKS_AT_CLEANUP 10

static bool is_running(OjbJenkins *jenkins, const char *url)
{
    g_autoptr(json_t) build = ojb_jenkins_get(jenkins, url, "building", NULL);

    return build ? json_is_true(json_object_get(build, "building")) : jenkins->status != 404;
}

/* Looks up to `looks` times, and sets *ended if the build is over. */
static bool interrupt(OjbJenkins *jenkins, const char *url, const char *how, unsigned looks,
                      double pause, bool *ended, GError **error)
{
    g_autofree char *action = g_strconcat(url, how, NULL);

    if (!ojb_jenkins_post(jenkins, action, NULL, NULL, error))
        return false;
    *ended = !is_running(jenkins, url);
    for (unsigned i = 0; i < looks && !*ended; i++) {
        g_usleep((gulong)(pause * G_USEC_PER_SEC));
        *ended = !is_running(jenkins, url);
    }
    return true;
}

static bool insist(OjbJenkins *jenkins, const char *url, unsigned iterations, double pause,
                   GError **error)
{
    bool ended = false;

    for (unsigned i = 1; i <= iterations + SPARE_STOPS && !ended; i++) {
        if (!interrupt(jenkins, url, "stop", i == iterations ? LOOKS_AT_CLEANUP : 1, pause, &ended,
                       error))
            return false;
    }
    if (!ended && !interrupt(jenkins, url, "term", LOOKS_AT_CLEANUP, pause, &ended, error))
        return false;
    if (!ended && !interrupt(jenkins, url, "kill", 1, pause, &ended, error))
        return false;
    return ended || ojb_fail_machine(error, "it does not react");
}

bool ojb_jenkins_stop(OjbJenkins *jenkins, unsigned number, unsigned iterations, double poll,
                      GError **error)
{
    g_autofree char *url = ojb_jenkins_build_url(jenkins, number);
    g_autofree char *label = ojb_url_label(url);
    g_autoptr(GError) cause = NULL;
    const double pause = poll > 0 ? MIN(poll, LONGEST_PAUSE) : LONGEST_PAUSE;

    if (insist(jenkins, url, iterations, pause, &cause) || jenkins->status == 404)
        return true;
    return ojb_fail_machine(
        error, "the Jenkins build %s is still running, so stop it there (%s)", label,
        jenkins->status == 403 ? "$JENKINS_USER lacks the permission Job/Cancel" : cause->message);
}
