/* The end of a job, and the jobs that a killed process left behind. */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/secrets.h"
#include "ojbisect/base/text.h"

/* Ends what a farm may still be running for a job that has no supervisor. */
static bool call_off(const OjbExecutorRecipe *where, const char *dir, GError **error)
{
    g_autoptr(OjbJob) job = ojb_executor_for(where)->outlives_us ? ojb_job_load(dir, NULL) : NULL;
    OjbSupervisor *supervisor = job ? ojb_supervisor_start(where, job, error) : NULL;

    if (supervisor) {
        ojb_supervisor_cancel(supervisor);
        ojb_job_result_free(ojb_supervisor_finish(supervisor));
    }
    return supervisor || !job;
}

/* This comes after judging, since a pattern of the recipe may match a secret's text. */
static void hide_secrets(const OjbTask *task, const OjbJobResult *result)
{
    g_auto(GStrv) names = ojb_folder_list(task->job->dir);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(task->job->dir, *name, NULL);

        if (g_str_has_suffix(path, ".log"))
            ojb_secrets_hide_in_file(path);
    }
    for (unsigned i = 0; result && i < result->parts->len; i++) {
        const char *log = g_array_index(result->parts, OjbJobPart, i).log;

        if (log && strchr(ojb_path_within(log, task->job->dir), '/'))
            ojb_secrets_hide_in_file(log);
    }
}

bool ojb_task_finish(OjbLoop *loop, OjbTask *task, OjbJobResult *result, GError **error)
{
    g_autoptr(GError) fatal = result ? g_steal_pointer(&result->error) : NULL;
    const OjbJobResult *usable = result && result->parts->len > 0 ? result : NULL;
    bool recorded = false;

    if (result && result->warning)
        ojb_observer_note(loop->runner->observer, OJB_NOTE_WARNING, "%s", result->warning);
    if (!result && !task->cancelled &&
        !call_off(ojb_task_place(loop->runner, task->kind), task->job->dir, error))
        return false;
    if (task->kind == OJB_TASK_BUILD) {
        /* Such a build counts as cut short, so that its product never reaches the cache. */
        const bool spoiled = usable && ojb_edit_watch_spoils_build(loop->runner);

        recorded = ojb_build_finish(loop, task, spoiled ? NULL : usable, error);
    } else {
        loop->policy->methods->add_pending(loop->policy->self, &task->state->point,
                                           -(int)task->job->repeats);
        /* The job is closed without its runs, which say nothing of their candidate. */
        if (!ojb_watch_check_test(loop->runner, task, usable, error)) {
            (void)!ojb_records_close_job(loop->runner->session, task->id, NULL, NULL, 0, NULL);
            hide_secrets(task, result);
            return false;
        }
        recorded = task->kind == OJB_TASK_RUN ? ojb_run_finish(loop, task, usable, error)
                                              : ojb_prepare_finish(loop, task, usable, error);
    }
    hide_secrets(task, result);
    if (!recorded)
        return false;
    /*
     * An error from an earlier process may have been repaired since. If not, it will occur again.
     */
    if (fatal && !task->adopted && !ojb_guard_was_disturbed(task)) {
        g_propagate_error(error, g_steal_pointer(&fatal));
        return false;
    }
    return usable || task->cancelled || task->adopted ||
           ojb_task_note_loss(loop, task, "a job ended without a result", error);
}

static OjbTaskKind kind_of(const json_t *detail)
{
    const int kind = ojb_text_index(ojb_json_get_text(detail, "kind"), ojb_task_kind_names);

    return kind < 0 ? OJB_TASK_PREPARE : (OjbTaskKind)kind;
}

/* Ends a job that is of no use any more, and forgets it. */
static bool abandon(OjbRunner *runner, const OjbOpenJob *open, OjbTaskKind kind, GError **error)
{
    g_autofree char *dir = ojb_task_folder(runner, open->id);

    return call_off(ojb_task_place(runner, kind), dir, error) &&
           ojb_records_close_job(runner->session, open->id, NULL, NULL, 0, error);
}

static bool adopt(OjbLoop *loop, const OjbOpenJob *open, GError **error)
{
    const OjbPoint point = ojb_point_parse(open->point);
    g_autoptr(json_t) detail = json_loads(open->detail, 0, NULL);
    g_autofree char *dir = ojb_task_folder(loop->runner, open->id);
    g_autofree char *result_path = g_build_filename(dir, OJB_JOB_RESULT, NULL);
    g_autoptr(OjbJobResult) result = ojb_job_result_load(result_path);
    g_autoptr(OjbTask) task =
        ojb_task_new(kind_of(detail), ojb_point_state_get(loop, &point, error));
    const char *build_workspace = ojb_json_get_text(detail, "workshop");
    bool at_hand = false;

    if (!task->state || !ojb_point_state_acquire(loop, task->state, &at_hand, error))
        return false;
    task->build_workspace =
        build_workspace ? ojb_build_workspace_retake(build_workspace, dir) : NULL;
    /* A build script was edited, or another hunt has used the workspace. */
    if (task->kind == OJB_TASK_BUILD &&
        (g_strcmp0(ojb_json_get_text(detail, "key"), task->state->key) != 0 ||
         (build_workspace && !task->build_workspace)))
        return abandon(loop->runner, open, task->kind, error);

    task->id = open->id;
    task->adopted = true;
    task->start = (OjbBuildStart)ojb_json_get_count(detail, "start");
    task->slot = ojb_json_get_count(detail, "slot");
    task->job = result ? NULL : ojb_job_load(dir, NULL);
    if (task->job)
        return ojb_task_launch(loop, &task, error);
    task->job = ojb_job_new(dir);
    task->job->repeats = ojb_json_get_count(detail, "repeats");
    ojb_task_announce(loop, task);
    return ojb_task_finish(loop, task, result, error);
}

bool ojb_task_adopt_all(OjbLoop *loop, const OjbRecords *records, GError **error)
{
    for (unsigned i = 0; i < records->jobs->len; i++) {
        if (!adopt(loop, &g_array_index(records->jobs, OjbOpenJob, i), error))
            return false;
    }
    return true;
}

bool ojb_task_sweep(OjbLoop *loop, GError **error)
{
    OjbRunner *runner = loop->runner;

    if (runner->swept)
        return true;
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, NULL, error);
    if (!records)
        return false;
    for (unsigned i = 0; i < records->jobs->len; i++) {
        const OjbOpenJob *open = &g_array_index(records->jobs, OjbOpenJob, i);
        g_autoptr(json_t) detail = json_loads(open->detail, 0, NULL);

        if (strcmp(open->question, loop->question->name) != 0 &&
            !abandon(runner, open, kind_of(detail), error))
            return false;
    }
    runner->swept = true;
    return true;
}
