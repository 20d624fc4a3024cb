#include "outcome.h"

#include "commits.h"

#include "ojbisect/base/files.h"

#define TAIL_LINES 300

static bool result_is(const OjbJenkinsBuild *build, const char *result)
{
    return g_strcmp0(ojb_json_get_text(build->json, "result"), result) == 0;
}

static bool ends_with(const OjbJenkinsBuild *build, const char *pattern)
{
    g_autofree char *tail = ojb_file_tail(build->console, TAIL_LINES);

    return g_regex_match_simple(pattern, tail, 0, 0);
}

/* How the build was cut short, or NULL if it ran its course. */
static const char *interruption(const OjbJenkinsBuild *build)
{
    static const char agent_lost[] =
        "ChannelClosedException|RequestAbortedException|AgentOfflineException|RemovedNodeCause|"
        "Agent (went offline|was removed|has been removed)|Unexpected termination of the channel|"
        "wrapper script does not seem to be touching the log file";

    if (result_is(build, "SUCCESS") || result_is(build, "UNSTABLE"))
        return NULL;
    if (!result_is(build, "FAILURE"))
        return result_is(build, "ABORTED") ? "was aborted" : "was not built";
    return ends_with(build, agent_lost) ? "lost its agent" : NULL;
}

/* Returns why a failed build job is not the fault of its commits, or NULL if it may be. */
static char *excuse(const OjbJenkinsBuild *build, const OjbJenkinsConsole *console)
{
    static const char other_work[] =
        "^(Queue|Setup|Get Source|Archive)$|(?i)checkout|clone|upload|publish|deploy";
    static const char unreachable[] =
        "fatal: unable to access|Could not resolve host|Could not read from remote repository|"
        "Error cloning remote repo|Failed to fetch from|Connection timed out";

    if (console->stage && g_regex_match_simple(other_work, console->stage, 0, 0))
        return g_strdup_printf("failed in the stage '%s'", console->stage);
    if (console->is_pipeline && !console->stage)
        return g_strdup("failed before its first stage");
    /* OpenJ9's pipeline reports its own time limit as a failure. */
    if (ends_with(build, OJB_JENKINS_TIMED_OUT "|Aborted by "))
        return g_strdup("was interrupted");
    return ends_with(build, unreachable) ? g_strdup("could not reach a server") : NULL;
}

/* Adds a part that stands for the whole build. `what` it did may be NULL. */
static void add_part(const OjbJenkinsBuild *build, OjbJobPart part, const char *what,
                     OjbJobResult *result)
{
    g_autofree char *label = ojb_url_label(build->url);
    /* A pipeline has no `builtOn`, and names its agents in the console. */
    const char *agent = ojb_json_get_text(build->json, "builtOn");

    part.started = ojb_json_get_number(build->json, "timestamp") / 1000;
    part.seconds = ojb_json_get_number(build->json, "duration") / 1000;
    part.host = agent && *agent ? g_strdup(agent) : NULL;
    part.log = g_strdup(build->console);
    part.note = what ? g_strdup_printf("the Jenkins build %s %s", label, what) : NULL;
    g_array_append_val(result->parts, part);
}

void ojb_jenkins_cut_short(const OjbJenkinsBuild *build, OjbJobEnd end, const char *what,
                           OjbJobResult *result)
{
    add_part(build, (OjbJobPart){.end = end, .console = true}, what, result);
}

static bool read_build_job(const OjbExecutorRecipe *where, const OjbJob *job,
                           const OjbJenkinsBuild *build, const OjbJenkinsConsole *console,
                           OjbJobResult *result, GError **error)
{
    g_autofree char *lost = g_strdup(interruption(build));

    if (!lost && result_is(build, "FAILURE"))
        lost = excuse(build, console);
    if (lost) {
        add_part(build, (OjbJobPart){.end = OJB_END_LOST}, lost, result);
        return true;
    }
    if (result_is(build, "FAILURE")) {
        add_part(build, (OjbJobPart){.status = 1}, "failed", result);
        return true;
    }
    if (!ojb_jenkins_check_built(job, console, build->url, error))
        return false;
    result->artifact = ojb_jenkins_product(build->json, build->url, where->artifact, error);
    if (!result->artifact)
        return false;
    result->test_image = ojb_jenkins_test_image(build->json, build->url);
    add_part(build, (OjbJobPart){.status = 0}, NULL, result);
    return true;
}

/* A job waits for an agent, downloads the JDK and compiles the tests before its first run. */
static unsigned runs_worth_setup(const OjbJob *job, const OjbJenkinsBuild *build,
                                 const OjbJenkinsConsole *console)
{
    const double setup =
        ojb_json_get_number(build->json, "duration") / 1000 - console->test_seconds;

    if (console->test_seconds <= 0)
        return 0;
    return (unsigned)CLAMP(setup * job->repeats / console->test_seconds, 1, G_MAXINT);
}

static bool outlasted_timeout(const OjbJob *job, const OjbJenkinsBuild *build,
                              const OjbJenkinsConsole *console)
{
    const double end = (ojb_json_get_number(build->json, "timestamp") +
                        ojb_json_get_number(build->json, "duration")) /
                       1000;

    return job->timeout > 0 && console->test_start > 0 && end - console->test_start > job->timeout;
}

static bool read_test_job(const OjbExecutorRecipe *where, const OjbJob *job,
                          const OjbJenkinsBuild *build, OjbJobResult *result, GError **error)
{
    const char *lost = interruption(build);
    g_auto(OjbJenkinsConsole) console = {0};
    OjbConsoleCut cut = OJB_CUT_NOWHERE;

    if (!ojb_jenkins_console_cut(build->console, &cut, error) ||
        !ojb_jenkins_console_read(build->console, &console, error))
        return false;
    if (!ojb_jenkins_check_tested(where, job, &console, build->url, error))
        return false;
    if (cut == OJB_CUT_AT_TIME_LIMIT && outlasted_timeout(job, build, &console)) {
        ojb_jenkins_cut_short(build, OJB_END_TIMED_OUT, NULL, result);
    } else if (lost || cut != OJB_CUT_NOWHERE) {
        ojb_jenkins_cut_short(build, OJB_END_LOST, lost ? lost : "was interrupted", result);
    } else {
        add_part(build, (OjbJobPart){.console = true}, "executed no test", result);
        result->least_repeats = runs_worth_setup(job, build, &console);
    }
    return true;
}

bool ojb_jenkins_check_console(const OjbExecutorRecipe *where, const OjbJob *job,
                               const OjbJenkinsBuild *build, GError **error)
{
    g_auto(OjbJenkinsConsole) console = {0};

    return ojb_jenkins_console_read(build->console, &console, error) &&
           ojb_jenkins_check_tested(where, job, &console, build->url, error);
}

bool ojb_jenkins_outcome(const OjbExecutorRecipe *where, const OjbJob *job,
                         const OjbJenkinsBuild *build, OjbJobResult *result, GError **error)
{
    g_auto(OjbJenkinsConsole) console = {0};

    if (!job->is_build)
        return read_test_job(where, job, build, result, error);
    return ojb_jenkins_console_read(build->console, &console, error) &&
           read_build_job(where, job, build, &console, result, error);
}
