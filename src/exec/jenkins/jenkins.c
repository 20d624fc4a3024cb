#include "outcome.h"
#include "parameters.h"
#include "request.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/exec/executor.h"

#include <math.h>
#include <unistd.h>

#define DEFAULT_POLL 10.0
#define PATIENCE_POLLS 120 /* of an outage */

static bool check(const OjbExecutorRecipe *where, GError **error)
{
    g_autoptr(OjbJenkins) jenkins = ojb_jenkins_new(where->url, where->job, NULL);
    g_autoptr(json_t) declared =
        ojb_jenkins_get(jenkins, jenkins->job_url, OJB_JENKINS_DECLARED, error);

    if (!declared && jenkins->status == 404)
        g_prefix_error(error, "no Jenkins job '%s' is visible: ", where->job);
    return declared && ojb_jenkins_accepts(where, declared, NULL, error);
}

static bool download(const OjbExecutorRecipe *where, const char *url, const char *path,
                     GError **error)
{
    g_autoptr(OjbJenkins) jenkins = ojb_jenkins_new(where->url, where->job, NULL);

    return ojb_jenkins_download(jenkins, url, path, error);
}

/* Fills in the result if the build is over. */
static bool watch_build(OjbJenkinsRequest *request, OjbJobResult *result, GError **error)
{
    g_autofree char *url = ojb_jenkins_build_url(request->jenkins, request->number);
    g_autofree char *console_url = g_strconcat(url, "consoleText", NULL);
    g_autofree char *console = g_build_filename(request->job->dir, OJB_JOB_LOG, NULL);
    g_autoptr(json_t) json =
        ojb_jenkins_get(request->jenkins, url, OJB_JENKINS_OUTCOME "," OJB_JENKINS_GIVEN, error);
    const OjbJenkinsBuild build = {json, url, console};

    if (!json)
        return false;
    /* A pipeline may have a result long before its last iteration. */
    if (!json_is_false(json_object_get(json, "building")) || !ojb_json_get_text(json, "result"))
        return true;
    if (ojb_jenkins_difference(json, request->form)) {
        request->lost = "the Jenkins build ran with other parameters than were sent";
        return true;
    }
    if (!ojb_jenkins_download(request->jenkins, console_url, console, error))
        return false;
    if (!ojb_jenkins_outcome(request->where, request->job, &build, result, &result->error))
        g_array_set_size(result->parts, 0);
    return true;
}

static bool step(OjbJenkinsRequest *request, OjbJobResult *result, GError **error)
{
    if (!request->number && !ojb_jenkins_request_advance(request, error))
        return false;
    return !request->number || watch_build(request, result, error);
}

static bool has_ended(const OjbJobResult *result)
{
    return result->parts->len > 0 || result->error;
}

/* A proxy may answer 404 while the server behind it restarts. */
static bool is_refusal(const OjbJenkinsRequest *request, const GError *error)
{
    return g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE) && request->jenkins->status != 404;
}

static bool was_deleted(OjbJenkinsRequest *request)
{
    OjbJenkins *jenkins = request->jenkins;

    if (!request->number || jenkins->status != 404)
        return false;
    g_autoptr(json_t) job = ojb_jenkins_get(jenkins, jenkins->job_url, "name", NULL);
    g_autofree char *url = ojb_jenkins_build_url(jenkins, request->number);
    g_autoptr(json_t) build = job ? ojb_jenkins_get(jenkins, url, "number", NULL) : NULL;

    return job && !build && jenkins->status == 404;
}

static void follow(OjbJenkinsRequest *request, OjbJobResult *result)
{
    const double poll = request->where->poll > 0 ? request->where->poll : DEFAULT_POLL;
    double deadline = INFINITY; /* set by the first failure in a row */

    do {
        g_autoptr(GError) error = NULL;

        if (step(request, result, &error)) {
            deadline = INFINITY;
            if (request->lost)
                ojb_job_result_add_lost(result, "%s", request->lost);
        } else if (ojb_signals_caught()) {
            return;
        } else if (is_refusal(request, error)) {
            result->error = g_steal_pointer(&error);
        } else if (was_deleted(request)) {
            ojb_job_result_add_lost(result, "the Jenkins build %u was deleted", request->number);
        } else if (ojb_clock() > deadline) {
            ojb_jenkins_request_cancel(request);
            ojb_job_result_add_lost(result, "%s", error->message);
        } else {
            deadline = MIN(deadline, ojb_clock() + PATIENCE_POLLS * poll);
        }
        /* Out of step with the other supervisors, whose equal requests would be merged with ours.
         */
    } while (!has_ended(result) && ojb_sleep(poll * g_random_double_range(0.5, 1.5), NULL));
}

static bool execute(const OjbExecutorRecipe *where, const OjbJob *job, OjbJobResult *result)
{
    g_autoptr(OjbJenkins) jenkins = ojb_jenkins_new(where->url, where->job, NULL);
    g_auto(GStrv) form = ojb_jenkins_form(where, job, &result->error);
    OjbJenkinsRequest request = {.jenkins = jenkins, .where = where, .job = job, .form = form};

    if (!form)
        return true;
    g_random_set_seed((guint32)getpid()); /* forked supervisors would all draw the same numbers */
    jenkins->http->retries = 0;           /* the next poll is the retry */
    ojb_jenkins_request_load(&request);
    follow(&request, result);
    if (!has_ended(result) && !ojb_supervisor_orphaned())
        ojb_jenkins_request_cancel(&request);
    return has_ended(result);
}

static bool can_run(const OjbExecutorRecipe *where G_GNUC_UNUSED, const OjbRunSpec *spec,
                    GError **error)
{
    if (spec->inputs || spec->outputs)
        return ojb_fail_usage(error, "the JIT search shares files with its runs, which Jenkins "
                                     "cannot do: narrow on a machine that shows the failure");
    if (spec->product)
        return ojb_fail_usage(error, "Jenkins cannot test a product that exists only on this "
                                     "machine: use another executor for the tests");
    return !spec->placement.load ||
           ojb_fail_usage(error, "Jenkins cannot keep a machine busy during a test");
}

const OjbExecutor ojb_executor_jenkins = {
    .execute = execute,
    .can_run = can_run,
    .ready = "the Jenkins job takes the parameters",
    .check = check,
    .download = download,
    .outlives_us = true,
};
