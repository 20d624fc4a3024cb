/*
 * A job is known by a random name, which is noted in its folder before it is submitted. So it can
 * be found again whenever we are killed, and cancelled without touching anyone else's.
 */

#include "node.h"
#include "queue.h"
#include "refusal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/text.h"
#include "ojbisect/exec/executor.h"

#define NOTE "slurm.json"
#define SCRIPT_LOG "slurm.log"

#define DEFAULT_POLL 5.0
#define PATIENCE_POLLS 120 /* of an outage */
#define VETO_SECONDS 5     /* that Slurm has to say that a finished job was in fact cut short */
#define FILE_SECONDS 90    /* for a file to cross the shared file system */
#define STOP_SECONDS 10    /* for a node to stop a job that was given up */

typedef struct {
    const OjbExecutorRecipe *where;
    const OjbJob *job;
    OjbJobResult *result;
    const char *name;
    double poll;
    gint64 since; /* older listings of the queue cannot show the job */
} Submission;

static GStrv sbatch_arguments(const OjbExecutorRecipe *where, const char *const *defaults,
                              const char *last)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    g_strv_builder_add_many(words, "sbatch", "--nodes=1", "--export=ALL", NULL);
    if (where->partition)
        g_strv_builder_add_many(words, "--partition", where->partition, NULL);
    if (where->constraint)
        g_strv_builder_add_many(words, "--constraint", where->constraint, NULL);
    g_strv_builder_addv(words, (const char **)defaults);
    g_strv_builder_addv(words, (const char **)where->options);
    /* The script opens its own log, since Slurm would read a % in the path as a pattern. */
    g_strv_builder_add_many(words, "--no-requeue", "--chdir=/", "--output=/dev/null", last, NULL);
    return g_strv_builder_end(words);
}

static bool explain(const GError *cause, GError **error)
{
    if (ojb_slurm_refuses_settings(cause->message))
        return ojb_fail_usage(error, "Slurm refuses the executor's settings: %s", cause->message);
    return ojb_fail_machine(error, "cannot submit to Slurm: %s", cause->message);
}

static bool check(const OjbExecutorRecipe *where, GError **error)
{
    g_auto(GStrv) argv = sbatch_arguments(where, OJB_ARGV("--test-only"), NULL);
    g_autoptr(GError) cause = NULL;

    return ojb_slurm_call((const char *const *)argv, "#!/bin/sh\ntrue\n", NULL, &cause) ||
           explain(cause, error);
}

static char *batch_script(const Submission *s)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *log_path = g_build_filename(s->job->dir, SCRIPT_LOG, NULL);

    /* After an upgrade the path is marked like this, and holds the new program. */
    if (self && g_str_has_suffix(self, " (deleted)"))
        *strrchr(self, ' ') = '\0';
    const char *path = s->where->program ? s->where->program : self;
    g_autofree char *program = g_shell_quote(path ? path : "ojbisect");
    g_autofree char *dir = g_shell_quote(s->job->dir);
    g_autofree char *log = g_shell_quote(log_path);

    return g_strdup_printf("#!/bin/sh\nexec %s job %s >>%s 2>&1\n", program, dir, log);
}

static bool call_sbatch(const Submission *s, bool avoid, GError **error)
{
    g_autofree char *script = batch_script(s);
    g_autofree char *name = g_strconcat("--job-name=", s->name, NULL);
    g_autofree char *hosts = avoid ? g_strjoinv(",", s->job->avoid_hosts) : NULL;
    const char *wishes[6] = {NULL};
    unsigned count = 0;

    if (s->job->placement.exclusive || s->job->placement.load)
        wishes[count++] = "--exclusive";
    if (s->job->placement.host) {
        wishes[count++] = "--nodelist";
        wishes[count++] = s->job->placement.host;
    }
    if (avoid) {
        wishes[count++] = "--exclude";
        wishes[count++] = hosts;
    }
    g_auto(GStrv) argv = sbatch_arguments(s->where, wishes, name);
    return ojb_slurm_call((const char *const *)argv, script, NULL, error);
}

/*
 * If Slurm refuses the list of hosts to avoid, for example because no node is left, any node will
 * do.
 */
static bool offer(const Submission *s, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (s->job->avoid_hosts && s->job->avoid_hosts[0]) {
        if (call_sbatch(s, true, &cause))
            return true;
        if (!ojb_slurm_refuses_settings(cause->message)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
    return call_sbatch(s, false, error);
}

static bool write_note(const Submission *s, bool submitted)
{
    g_autofree char *path = g_build_filename(s->job->dir, NOTE, NULL);
    g_autoptr(json_t) note = json_pack("{ss sb}", "name", s->name, "submitted", submitted);

    return ojb_json_write(path, note, &s->result->error);
}

static OjbSlurmNews ask(const Submission *s, double max_age)
{
    g_autofree char *folder = g_path_get_dirname(s->job->dir);

    return ojb_slurm_news(s->where, folder, s->name, s->since, max_age);
}

/* Returns once the node has stopped using the job's files, or the wait for that has timed out. */
static void give_up(const Submission *s)
{
    const double deadline = ojb_clock() + STOP_SECONDS;

    ojb_slurm_node_dismiss(s->job);
    if (!ojb_slurm_cancel(s->where, s->name))
        g_debug("the node has to notice the dismissal");
    while (ojb_slurm_node_started(s->job) && !ojb_slurm_node_ended(s->job) &&
           ojb_clock() < deadline)
        g_usleep(G_USEC_PER_SEC / 20);
}

static void lose(const Submission *s, const OjbSlurmNews *news)
{
    g_autofree char *log = g_build_filename(s->job->dir, SCRIPT_LOG, NULL);
    g_autofree char *said = g_strstrip(ojb_file_tail(log, 1));

    give_up(s);
    if (news->script_failed && !g_file_test(log, G_FILE_TEST_EXISTS))
        ojb_job_result_add_lost(s->result, "%s: does the node see the state folder?",
                                news->account);
    else
        ojb_job_result_add_lost(s->result, "%s%s%s", news->account, *said ? ": " : "", said);
    g_array_index(s->result->parts, OjbJobPart, 0).host = g_strdup(news->node);
}

/*
 * Returns true once Slurm has the job. With `unsure`, the queue is searched first, because an
 * earlier attempt may have succeeded although its answer was lost.
 */
static bool submit(Submission *s, bool unsure)
{
    const double deadline = ojb_clock() + PATIENCE_POLLS * s->poll;
    g_autofree char *problem = NULL;

    do {
        g_auto(OjbSlurmNews) news = unsure ? ask(s, s->poll) : (OjbSlurmNews){OJB_SLURM_ABSENT};
        g_autoptr(GError) cause = NULL;

        if (news.phase > OJB_SLURM_ABSENT || ojb_slurm_node_started(s->job))
            return true;
        if (news.phase == OJB_SLURM_NO_NEWS) {
            problem = problem ? problem : g_steal_pointer(&news.account);
            continue;
        }
        const bool taken = offer(s, &cause);
        s->since = g_get_real_time();
        if (taken)
            return true;
        if (ojb_slurm_refuses_settings(cause->message))
            return explain(cause, &s->result->error);
        g_free(problem);
        problem = g_strdup(cause->message);
        unsure = true;
    } while (ojb_clock() < deadline && ojb_sleep(s->poll, NULL));
    if (!ojb_signals_caught())
        lose(s, &(OjbSlurmNews){.account = problem});
    return false;
}

/* The times at which things were last or first seen, on ojb_clock(); 0 for never. */
typedef struct {
    double active; /* last in the queue, or else when we began to look */
    double ended;  /* the node's account */
} Sightings;

/* True if the news, or the lack of it, settles the result. */
static bool settle(const Submission *s, const OjbSlurmNews *news, Sightings *seen)
{
    const double now = ojb_clock();
    const bool unopposed = seen->ended > 0 && now - seen->ended > VETO_SECONDS;

    switch (news->phase) {
    case OJB_SLURM_ACTIVE:
        seen->active = now;
        return unopposed && ojb_slurm_node_collect(s->job, s->result);
    case OJB_SLURM_NO_NEWS:
        if (unopposed && ojb_slurm_node_collect(s->job, s->result))
            return true;
        if (now - seen->active < PATIENCE_POLLS * s->poll)
            return false;
        break;
    case OJB_SLURM_COMPLETED:
    case OJB_SLURM_ABSENT:
        if (ojb_slurm_node_collect(s->job, s->result))
            return true;
        if (news->phase == OJB_SLURM_COMPLETED && now - seen->active < FILE_SECONDS)
            return false;
        break;
    case OJB_SLURM_UNFIT:
        give_up(s);
        ojb_fail_usage(&s->result->error, "%s, and cannot start with the executor's settings",
                       news->account);
        return true;
    case OJB_SLURM_ABORTED:
        break;
    }
    lose(s, news);
    return true;
}

static void follow(const Submission *s)
{
    const double hurry = MIN(s->poll, 1);
    Sightings seen = {.active = ojb_clock()};
    double asked = ojb_clock();

    while (ojb_sleep(hurry / 5, NULL)) {
        if (seen.ended == 0 && ojb_slurm_node_ended(s->job))
            seen.ended = ojb_clock();
        if (seen.ended == 0 && ojb_clock() - asked < s->poll)
            continue;

        g_auto(OjbSlurmNews) news = ask(s, seen.ended > 0 ? hurry : s->poll);
        asked = ojb_clock();
        ojb_job_set_delay(s->job, news.delay);
        if (settle(s, &news, &seen))
            return;
    }
}

static char *invent_name(const OjbJob *job)
{
    /* GLib's shared generator would give all forked supervisors the same numbers. */
    g_autoptr(GRand) random = g_rand_new();

    return g_strdup_printf("ojbisect-%s-%08x%08x", job->is_build ? "build" : "run",
                           g_rand_int(random), g_rand_int(random));
}

static bool execute(const OjbExecutorRecipe *where, const OjbJob *job, OjbJobResult *result)
{
    g_autofree char *path = g_build_filename(job->dir, NOTE, NULL);
    g_autoptr(json_t) note = ojb_json_read(path, NULL);
    g_autofree char *fresh = invent_name(job);
    const char *noted = ojb_json_get_text(note, "name");
    Submission s = {
        .where = where,
        .job = job,
        .result = result,
        .name = noted ? noted : fresh,
        .poll = where->poll > 0 ? where->poll : DEFAULT_POLL,
        .since = g_get_real_time(),
    };

    if (!noted && !(ojb_job_save(job, &result->error) && write_note(&s, false)))
        return true;
    if (json_is_true(json_object_get(note, "submitted")))
        follow(&s);
    else if (submit(&s, noted != NULL))
        write_note(&s, true) ? follow(&s) : give_up(&s);

    if (result->parts->len > 0 || result->error)
        return true;
    if (!ojb_supervisor_orphaned())
        give_up(&s);
    return false;
}

const OjbExecutor ojb_executor_slurm = {
    .execute = execute,
    .check = check,
    .ready = "Slurm would take a job",
    .outlives_us = true,
    .takes_files = true,
};
