#include "outcome.h"
#include "parameters.h"
#include "request.h"
#include "stop.h"
#include "watch.h"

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

/* One job, as its supervisor follows it. */
typedef struct {
    OjbJenkinsRequest request;
    OjbJobResult *result;
    char *console;          /* a path */
    OjbConsoleWatch *watch; /* NULL for a build job */
} Job;

/* The job's own time limit is in hours, and covers all its iterations. */
static void end_if_hung(Job *self, const OjbJenkinsBuild *build)
{
    const OjbJenkinsRequest *request = &self->request;
    const double timeout = request->job->timeout;
    g_autoptr(GError) error = NULL;

    if (timeout == 0 || ojb_console_watch_test_seconds(self->watch) <= timeout)
        return;
    if (!ojb_jenkins_stop(request->jenkins, request->number, request->job->repeats,
                          request->where->poll, &error))
        self->result->warning = g_strdup(error->message);
    if (!ojb_jenkins_check_console(request->where, request->job, build, &self->result->error))
        return;
    ojb_jenkins_cut_short(build, OJB_END_TIMED_OUT, NULL, self->result);
    g_array_index(self->result->parts, OjbJobPart, 0).seconds = timeout;
}

/* A compiler can crash or run out of memory on one agent, so only a second failure counts. */
static bool repeat_failed_build(Job *self, GError **error)
{
    GArray *parts = self->result->parts;
    const OjbJobPart *part = &g_array_index(parts, OjbJobPart, 0);

    if (!self->request.job->is_build || self->request.repeated || part->status == 0)
        return true;
    g_array_set_size(parts, 0);
    return ojb_jenkins_request_repeat(&self->request, error);
}

/* Fills in the result if the build is over. */
static bool watch_build(Job *self, GError **error)
{
    OjbJenkinsRequest *request = &self->request;
    g_autofree char *url = ojb_jenkins_build_url(request->jenkins, request->number);
    g_autofree char *console_url = g_strconcat(url, "consoleText", NULL);
    g_autoptr(json_t) json =
        ojb_jenkins_get(request->jenkins, url, OJB_JENKINS_OUTCOME "," OJB_JENKINS_GIVEN, error);
    const OjbJenkinsBuild build = {json, url, self->console};

    if (!json)
        return false;
    if (ojb_jenkins_difference(json, request->form)) {
        request->lost = "the Jenkins build ran with other parameters than were sent";
        return true;
    }
    /* A pipeline may have a result long before its last iteration. */
    if (!json_is_false(json_object_get(json, "building")) || !ojb_json_get_text(json, "result")) {
        /* The copy of the console is optional, so an error here is ignored until the next poll. */
        if (self->watch && ojb_console_watch_update(self->watch, request->jenkins, url, NULL))
            end_if_hung(self, &build);
        return true;
    }
    if (!ojb_jenkins_download(request->jenkins, console_url, self->console, error))
        return false;
    if (!ojb_jenkins_outcome(request->where, request->job, &build, self->result,
                             &self->result->error))
        return true;
    return repeat_failed_build(self, error);
}

static bool step(Job *self, GError **error)
{
    if (!self->request.number && !ojb_jenkins_request_advance(&self->request, error))
        return false;
    return !self->request.number || watch_build(self, error);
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

/* A job keeps its last ten builds or so, and discards a slow one as soon as it ends. */
static void end_as_deleted(const Job *self)
{
    const OjbJenkinsRequest *request = &self->request;
    g_autofree char *url = ojb_jenkins_build_url(request->jenkins, request->number);
    const OjbJenkinsBuild build = {NULL, url, self->console};

    if (!self->watch || !ojb_console_watch_has_test(self->watch))
        ojb_job_result_add_lost(self->result, "the Jenkins build %u was deleted", request->number);
    else if (ojb_jenkins_check_console(request->where, request->job, &build, &self->result->error))
        ojb_jenkins_cut_short(&build, OJB_END_LOST, "was deleted", self->result);
}

static void follow(Job *self)
{
    OjbJenkinsRequest *request = &self->request;
    OjbJobResult *result = self->result;
    const double poll = request->where->poll > 0 ? request->where->poll : DEFAULT_POLL;
    double deadline = INFINITY; /* set by the first failure in a row */

    do {
        g_autoptr(GError) error = NULL;

        if (step(self, &error)) {
            deadline = INFINITY;
            if (request->lost)
                ojb_job_result_add_lost(result, "%s", request->lost);
        } else if (ojb_signals_caught()) {
            return;
        } else if (is_refusal(request, error)) {
            result->error = g_steal_pointer(&error);
        } else if (was_deleted(request)) {
            end_as_deleted(self);
        } else if (ojb_clock() > deadline) {
            ojb_jenkins_request_cancel(request, NULL);
            ojb_job_result_add_lost(result, "%s", error->message);
        } else {
            deadline = MIN(deadline, ojb_clock() + PATIENCE_POLLS * poll);
        }
        /*
         * The random delay keeps supervisors apart, since Jenkins would merge their equal requests.
         */
    } while (!has_ended(result) && ojb_sleep(poll * g_random_double_range(0.5, 1.5), NULL));
}

static bool execute(const OjbExecutorRecipe *where, const OjbJob *job, OjbJobResult *result)
{
    g_autoptr(OjbJenkins) jenkins = ojb_jenkins_new(where->url, where->job, NULL);
    g_auto(GStrv) form = ojb_jenkins_form(where, job, &result->error);
    g_autofree char *console = g_build_filename(job->dir, OJB_JOB_LOG, NULL);
    g_autoptr(OjbConsoleWatch) watch = job->is_build ? NULL : ojb_console_watch_new(console);
    g_autoptr(GError) left = NULL;
    Job self = {{jenkins, where, job, form}, result, console, watch};

    if (!form)
        return true;
    g_random_set_seed((guint32)getpid()); /* forked supervisors would all draw the same numbers */
    jenkins->http->retries = 0;           /* the next poll is the retry */
    ojb_jenkins_request_load(&self.request);
    follow(&self);
    if (has_ended(result) || ojb_supervisor_orphaned())
        return has_ended(result);
    if (ojb_jenkins_request_cancel(&self.request, &left))
        return false;
    result->warning = g_strdup(left->message);
    return true;
}

static bool can_run(const OjbExecutorRecipe *where, const OjbRunSpec *spec, GError **error)
{
    if (spec->inputs || spec->outputs)
        return ojb_fail_usage(error, "the JIT search shares files with its runs, which Jenkins "
                                     "cannot do: narrow on a machine that shows the failure");
    if (spec->product)
        return ojb_fail_usage(error, "Jenkins cannot test a product that exists only on this "
                                     "machine: use another executor for the tests");
    if (spec->command || spec->cut > 0)
        return ojb_fail_usage(error, "a Jenkins job runs its whole test, and no part of it");
    if (spec->placement.load)
        return ojb_fail_usage(error, "Jenkins cannot keep a machine busy during a test");
    return ojb_jenkins_can_carry(where, spec, error);
}

const OjbExecutor ojb_executor_jenkins = {
    .execute = execute,
    .can_run = can_run,
    .ready = "the Jenkins job takes the parameters",
    .check = check,
    .download = download,
    .outlives_us = true,
};
