/* Runs of a point that has its product, and the preparation that comes before them. */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/builds/resource_errors.h"
#include "ojbisect/net/http.h"
#include "ojbisect/runner/launch.h"

#include <math.h>

/* What a prepared folder depends on: variants of one product share it. */
static char *identity_of(const OjbLoop *loop, const OjbPointState *state)
{
    return g_strconcat(state->candidate ? state->candidate : "", " ",
                       state->key ? state->key : state->spec.product,
                       ojb_edit_watch_test_key(loop->runner), NULL);
}

static unsigned free_slot(const OjbLoop *loop, const char *identity)
{
    g_autofree bool *taken = g_new0(bool, loop->tasks->len + 1);
    unsigned slot = 0;

    for (unsigned i = 0; i < loop->tasks->len; i++) {
        const OjbTask *task = loop->tasks->pdata[i];
        g_autofree char *theirs = identity_of(loop, task->state);

        if (task->kind != OJB_TASK_BUILD && task->slot < loop->tasks->len &&
            !strcmp(theirs, identity))
            taken[task->slot] = true;
    }
    while (taken[slot])
        slot++;
    return slot;
}

static char *run_folder(const OjbTask *task)
{
    return g_build_filename(task->job->dir, "run", NULL);
}

/* `task` is NULL where no command ran. */
static OjbRun run_of(const OjbLoop *loop, const OjbPointState *state, const OjbTask *task,
                     const OjbJobPart *part)
{
    return (OjbRun){
        .question = loop->question->name,
        .point = state->name,
        .candidate = state->candidate,
        .variant = state->spec.label,
        .spec = state->spec_hash,
        .origin = state->product ? state->product->origin : NULL,
        .score = NAN,
        .started = part->started,
        .seconds = part->seconds,
        .host = part->host,
        .log = part->log,
        .dir = task ? task->job->dir : NULL,
        .builds_beside = task ? task->builds_beside : 0,
        .runs_beside = task ? task->runs_beside : 0,
    };
}

static bool store_spec(const OjbLoop *loop, OjbPointState *state, GError **error)
{
    if (!state->spec_hash)
        state->spec_hash = ojb_records_add_spec(loop->runner->session->store, &state->spec, error);
    return state->spec_hash != NULL;
}

static bool stop_at_required(const OjbPointState *state, const OjbRun *run, GError **error)
{
    g_autofree char *reference = ojb_log_reference(run->log);

    if (run->trouble == OJB_TROUBLE_SKIP)
        return ojb_fail_machine(error, "cannot go on without %s, which cannot be tested: %s%s",
                                state->label, run->note, reference);
    if (run->outcome == OJB_OUTCOME_OTHER)
        return ojb_fail_machine(error,
                                "%s failed in another way than the one being hunted, %d times in a "
                                "row: %s (%s). To hunt that failure, name it with --fail-on%s",
                                state->label, OJB_MAX_STREAK, run->note,
                                run->signature ? run->signature : "no symptom", reference);
    return ojb_fail_machine(error, "the test of %s did not really run, %d times in a row: %s%s",
                            state->label, OJB_MAX_STREAK, run->note, reference);
}

/* A test may rightly skip its candidate, so it takes several such skips to doubt the machine. */
#define SKIP_WEIGHT 4

static void note_health(OjbLoop *loop, const OjbRun *run)
{
    OjbHealth *health = &loop->runner->health;

    if (run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL ||
        (run->outcome == OJB_OUTCOME_OTHER && loop->policy->counts_others))
        health->unusable_runs = 0;
    else if (run->trouble != OJB_TROUBLE_LOST)
        health->unusable_runs +=
            run->trouble == OJB_TROUBLE_SKIP && !loop->question->skips_early ? SKIP_WEIGHT : 1;
}

/* Passes a run that has been stored on to the policy. */
static bool take_in(OjbLoop *loop, OjbPointState *state, const OjbRun *run, GError **error)
{
    const OjbPolicy *policy = loop->policy;

    policy->methods->add_run(policy->self, &state->point, run);
    if (run->outcome != OJB_OUTCOME_ERROR)
        ojb_mean_add(&loop->runner->run_seconds, run->seconds);
    note_health(loop, run);
    ojb_progress_tell_run(loop, state, run);
    if (!ojb_skip_rule_add(loop->skip_rule, run))
        return true;
    if (state->required)
        return stop_at_required(state, run, error);
    ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP, "skipping %s: %s", state->label,
                      run->note);
    policy->methods->skip(policy->self, &state->point);
    return true;
}

static bool skip(OjbLoop *loop, OjbPointState *state, const OjbTask *task, const OjbJobPart *part,
                 const char *why, GError **error)
{
    OjbRun run = run_of(loop, state, task, part);

    run.outcome = OJB_OUTCOME_ERROR;
    run.trouble = OJB_TROUBLE_SKIP;
    run.note = why;
    return ojb_records_close_job(loop->runner->session, task ? task->id : 0, NULL, &run, 1,
                                 error) &&
           take_in(loop, state, &run, error);
}

static bool fill_prepare(OjbJob *job, const OjbRecipe *recipe, const char *folder, GError **error)
{
    job->cwd = g_strdup(folder);
    job->commands = g_strdupv((char **)OJB_ARGV(recipe->test.prepare));
    job->timeout = recipe->build.timeout;
    job->writes = g_strdupv((char **)OJB_ARGV(folder));
    return ojb_tree_remove(folder, error) && ojb_folder_make(folder, error);
}

static bool write_inputs(const OjbRunSpec *spec, const char *dir, GError **error)
{
    for (char **input = spec->inputs; input && *input; input++) {
        g_auto(GStrv) sides = g_strsplit(*input, "=", 2);
        g_autofree char *path = g_build_filename(dir, sides[0], NULL);

        if (!ojb_file_write(path, sides[1], error))
            return false;
    }
    return true;
}

static bool fill_run(OjbLoop *loop, OjbTask *task, GPtrArray *env, GError **error)
{
    const OjbTestRecipe *test = &loop->runner->recipe->test;
    const char *const patterns[] = {test->fail_on, test->require, test->metric};
    g_autoptr(GStrvBuilder) keep = g_strv_builder_new();
    const OjbRunSpec *spec = &task->state->spec;
    const OjbPolicy *policy = loop->policy;
    OjbJob *job = task->job;

    job->cwd = run_folder(task);
    job->commands = g_strdupv((char **)OJB_ARGV(spec->command ? spec->command : test->run));
    job->timeout = spec->limit > 0 ? spec->limit : test->timeout;
    if (spec->cut > 0)
        job->timeout = spec->cut;
    job->outputs = g_strdupv(spec->outputs);
    job->placement = spec->placement;
    job->placement.host = g_strdup(spec->placement.host);
    for (unsigned i = 0; i < test->services->len; i++)
        ojb_job_add_service(job, test->services->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (patterns[i])
            g_strv_builder_add(keep, patterns[i]);
    }
    job->keep = g_strv_builder_end(keep);
    if (policy->methods->hosts_to_avoid && !spec->placement.host &&
        !ojb_executor_for(&loop->runner->recipe->test_executor)->is_here)
        job->avoid_hosts = policy->methods->hosts_to_avoid(policy->self);
    ojb_environment_add(env, "OJB_RUN_DIR", job->cwd);
    g_ptr_array_add(env, g_strdup_printf("OJB_ITERATIONS=%u", job->repeats));
    if (spec->inputs || spec->outputs)
        ojb_environment_add(env, "OJB_FILES", job->dir);
    return ojb_folder_make(job->cwd, error) && write_inputs(spec, job->dir, error) &&
           ojb_guard_before(loop->runner, task, env, error);
}

/* `sources` and `prepared` may be NULL. */
static GStrv paths_read(const OjbRunner *runner, const OjbPointState *state, const char *sources,
                        const char *prepared)
{
    g_auto(GStrv) extras = ojb_extras_of(runner, &state->spec, state->product);
    g_autofree char *tree =
        state->product ? g_build_filename(state->product->dir, "tree", NULL) : NULL;
    const char *const paths[] = {state->product ? state->product->path : state->spec.product, tree,
                                 sources, prepared};
    g_autoptr(GStrvBuilder) reads = g_strv_builder_new();

    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (paths[i] && g_file_test(paths[i], G_FILE_TEST_EXISTS))
            g_strv_builder_add(reads, paths[i]);
    }
    for (char **extra = extras; *extra; extra++)
        g_strv_builder_add(reads, strchr(*extra, '=') + 1);
    g_strv_builder_addv(reads, (const char **)runner->recipe->test.inputs);
    return g_strv_builder_end(reads);
}

static bool check_reachable(const OjbPointState *state, GError **error)
{
    return (state->product && state->product->url && ojb_url_is_http(state->product->url)) ||
           ojb_fail_usage(error,
                          "Jenkins cannot test %s, which exists only on this machine: it "
                          "needs a product that Jenkins built, or one with a URL",
                          state->label);
}

bool ojb_run_start(OjbLoop *loop, OjbPointState *state, unsigned wanted, GError **error)
{
    OjbRunner *runner = loop->runner;
    const OjbRecipe *recipe = runner->recipe;
    const bool takes_files = ojb_executor_for(&recipe->test_executor)->takes_files;
    g_autofree char *conflict = NULL;
    g_autofree char *sources = ojb_test_dirs_sources(runner, &state->spec, &conflict, error);

    if ((!sources && !conflict) || !store_spec(loop, state, error))
        return false;
    if (conflict)
        return skip(loop, state, NULL, &(OjbJobPart){0}, conflict, error);
    if (!(takes_files ? ojb_extras_check(runner, &state->spec, state->product, error)
                      : check_reachable(state, error)) ||
        !ojb_executor_can_run(&recipe->test_executor, &state->spec, error))
        return false;

    g_autoptr(OjbTask) task = ojb_task_new(OJB_TASK_RUN, state);
    g_autoptr(GPtrArray) env =
        ojb_environment_of_test(runner, &state->spec, state->product, sources);
    g_autofree char *folder = NULL;
    if (takes_files && recipe->test.prepare) {
        g_autofree char *identity = identity_of(loop, state);

        task->slot = free_slot(loop, identity);
        folder = ojb_test_dirs_folder(runner, identity, task->slot);
        ojb_environment_add(env, "OJB_TEST_DIR", folder);
        task->kind = ojb_test_dirs_is_ready(folder) ? OJB_TASK_RUN : OJB_TASK_PREPARE;
    }
    state->used = ++loop->runs;
    if (!ojb_task_open(loop, task,
                       takes_files ? 1 : CLAMP(wanted, 1, recipe->test_executor.iterations),
                       error) ||
        (task->kind == OJB_TASK_RUN ? !fill_run(loop, task, env, error)
                                    : !fill_prepare(task->job, recipe, folder, error)))
        return false;
    task->job->env = ojb_environment_end(g_steal_pointer(&env));
    task->job->late_env = ojb_environment_end(ojb_environment_to_expand(recipe, &state->spec));
    if (task->kind == OJB_TASK_RUN && takes_files)
        ojb_launch_wrap(task->job, state->product ? state->product->path : state->spec.product);
    if (!ojb_watch_test(runner, task, error))
        return false;
    /* Without sources of its own, a test gets the recipe's folder, which is not ours to copy. */
    task->job->reads = paths_read(runner, state, strcmp(sources, recipe->dir) != 0 ? sources : NULL,
                                  task->kind == OJB_TASK_RUN ? folder : NULL);
    return ojb_task_launch(loop, &task, error);
}

bool ojb_prepare_finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result, GError **error)
{
    const OjbJobPart *part = result ? &g_array_index(result->parts, OjbJobPart, 0) : NULL;
    const bool ran = part && part->end != OJB_END_LOST;
    const bool failed = ran && (part->end != OJB_END_EXITED || part->status != 0);
    const char *resource_error = failed ? ojb_resource_error_in(part) : NULL;
    g_autofree char *identity = identity_of(loop, task->state);
    g_autofree char *folder = ojb_test_dirs_folder(loop->runner, identity, task->slot);

    /* The tests are compiled with the JDK under test, so its crash there is a failure. */
    if (failed && !resource_error && ojb_log_shows_crash(part->log))
        return ojb_run_finish(loop, task, result, error);
    if (failed && !resource_error)
        return skip(loop, task->state, task, part, "test.prepare failed", error);
    /* An earlier process may have started it, in the folder of other scripts. */
    const bool ready = ran && !failed && g_file_test(folder, G_FILE_TEST_IS_DIR);
    if ((ready && !ojb_test_dirs_set_ready(folder, error)) ||
        !ojb_records_close_job(loop->runner->session, task->id, NULL, NULL, 0, error))
        return false;
    if (resource_error)
        return ojb_fail_machine(error, "test.prepare failed because %s; see %s", resource_error,
                                part->log);
    return ran || !part || ojb_task_note_loss(loop, task, part->note, error);
}

/* Adds the runs of one part. Their strings are put into `strings`. */
static bool judge(OjbLoop *loop, OjbTask *task, const OjbJobPart *part, GStringChunk *strings,
                  GArray *runs, GError **error)
{
    const OjbQuestion *question = loop->question;
    g_autoptr(GArray) verdicts =
        ojb_judge_part(loop->runner->judge, &task->state->spec, part, task->job->dir, error);
    double started = part->started;

    if (!verdicts || !store_spec(loop, task->state, error))
        return false;
    for (unsigned i = 0; i < verdicts->len; i++) {
        OjbRunVerdict *verdict = &g_array_index(verdicts, OjbRunVerdict, i);
        OjbRun run = run_of(loop, task->state, task, part);

        /*
         * This run may be repeated to check the machine. That has no review, so the judge's own
         * verdict decides.
         */
        if (verdict->outcome == OJB_OUTCOME_PASS || verdict->outcome == OJB_OUTCOME_FAIL) {
            ojb_run_spec_clear(&loop->runner->health.worked);
            loop->runner->health.worked = ojb_run_spec_copy(&task->state->spec);
        }
        run.started = started;
        run.seconds = verdict->seconds;
        run.host = verdict->host ? g_string_chunk_insert(strings, verdict->host) : NULL;
        run.log = verdict->log ? g_string_chunk_insert(strings, verdict->log) : NULL;
        if (!ojb_runner_learn_failure(loop->runner, task->state, verdict, error))
            return false;
        if (question->review && verdict->trouble != OJB_TROUBLE_LOST &&
            !question->review(question->data, &task->state->point, &run, verdict, error))
            return false;
        g_autofree char *signature =
            verdict->symptom ? ojb_symptom_signature(verdict->symptom) : NULL;
        run.outcome = verdict->outcome;
        run.trouble = verdict->trouble;
        run.score = verdict->score;
        run.signature = signature ? g_string_chunk_insert(strings, signature) : NULL;
        run.note = verdict->note ? g_string_chunk_insert(strings, verdict->note) : NULL;
        g_array_append_val(runs, run);
        /* The iterations of one console follow each other. */
        started += started > 0 ? run.seconds : 0;
    }
    return true;
}

/*
 * A full disk makes good candidates fail too. We can check our own disk, but for others, such as
 * /tmp, only the log tells. Returns false if the hunt has to stop, which it need not if a farm has
 * other hosts.
 */
static bool check_disk(const OjbRunner *runner, OjbRun *run)
{
    const bool ours = run->outcome != OJB_OUTCOME_PASS && ojb_runner_disk_is_full(runner);
    const bool unexplained = run->outcome == OJB_OUTCOME_OTHER ||
                             (run->outcome == OJB_OUTCOME_FAIL && !runner->recipe->test.fail_on);
    const bool another = unexplained && isnan(run->score) && ojb_disk_error_in(run->log);

    if (ours || another) {
        run->outcome = OJB_OUTCOME_ERROR;
        run->trouble = OJB_TROUBLE_LOST;
        run->note = "the disk was full";
    }
    return !ours && !(another && ojb_executor_for(&runner->recipe->test_executor)->is_here);
}

bool ojb_run_finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result, GError **error)
{
    OjbRunner *runner = loop->runner;
    g_autoptr(GArray) judged = g_array_new(FALSE, FALSE, sizeof(OjbRun));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autofree char *cwd = run_folder(task);
    g_autofree char *copy = ojb_guard_copy_folder(task);
    bool going = true;
    bool roomy = true;
    bool keep = false;
    bool spoiled = false;

    if (!ojb_guard_after(loop, task, result, &spoiled, error))
        return false;
    for (unsigned i = 0; going && result && i < result->parts->len; i++)
        going =
            judge(loop, task, &g_array_index(result->parts, OjbJobPart, i), strings, judged, error);
    OjbRun *runs = (OjbRun *)judged->data;
    const unsigned count = judged->len;
    for (unsigned i = 0; going && i < count; i++) {
        if (spoiled) {
            runs[i].outcome = OJB_OUTCOME_ERROR;
            runs[i].trouble = OJB_TROUBLE_LOST;
            runs[i].score = NAN;
            runs[i].note = "the product was written to during the run";
        }
        roomy &= check_disk(runner, &runs[i]);
        keep |= ojb_runner_keeps_folder(runner, &runs[i]);
    }
    if (!going) {
        /* The job is closed, because otherwise a resume would meet the same error at once. */
        (void)!ojb_records_close_job(runner->session, task->id, NULL, NULL, 0, NULL);
        return false;
    }
    /*
     * The run's folder is removed first, to make room for the record. A resume needs only the log.
     */
    const bool ours = !roomy && ojb_runner_disk_is_full(runner);
    if (!roomy || !keep || !runner->recipe->test.in_tree ||
        ojb_disk_free(cwd) / 2 < runner->recipe->storage.min_free)
        ojb_tree_remove(copy, NULL);
    if (!roomy)
        ojb_tree_remove(cwd, NULL);
    if (!ojb_records_close_job(runner->session, task->id, NULL, runs, count, error))
        return false;
    if (!keep || ojb_disk_free(cwd) / 2 < runner->recipe->storage.min_free)
        ojb_tree_remove(cwd, NULL);
    if (ours)
        return ojb_fail_machine(error, "the disk that holds '%s' is full", runner->session->dir);
    if (!roomy)
        return ojb_fail_machine(error,
                                "the test failed because a disk is full; see %s. If that is "
                                "not why, hunt with a --fail-on that names the failure",
                                runs[0].log);
    for (unsigned i = 0; i < count; i++) {
        if (runs[i].trouble != OJB_TROUBLE_LOST)
            loop->losses = 0;
        else if (!ojb_task_note_loss(loop, task, runs[i].note, error))
            return false;
        if (!take_in(loop, task->state, &runs[i], error))
            return false;
    }
    return true;
}
