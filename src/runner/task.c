/* Starting a job. It stays on the store's list of open jobs until it is recorded. */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"

#include <math.h>

#define MAX_LOSSES 10
#define QUOTED_LINES 12

const char *const ojb_task_kind_names[] = {"build", "prepare", "run", NULL};

OjbTask *ojb_task_new(OjbTaskKind kind, OjbPointState *state)
{
    OjbTask *task = g_new0(OjbTask, 1);

    task->kind = kind;
    task->state = state;
    return task;
}

void ojb_task_free(OjbTask *task)
{
    if (!task)
        return;
    ojb_job_free(task->job);
    ojb_build_workspace_free(task->build_workspace);
    g_free(task);
}

const OjbExecutorRecipe *ojb_task_place(const OjbRunner *runner, OjbTaskKind kind)
{
    return kind == OJB_TASK_BUILD ? &runner->recipe->build_executor
                                  : &runner->recipe->test_executor;
}

bool ojb_tasks_share_hosts(const OjbRunner *runner, OjbTaskKind one, OjbTaskKind other)
{
    return ojb_executors_share_hosts(ojb_task_place(runner, one), ojb_task_place(runner, other));
}

char *ojb_task_folder(const OjbRunner *runner, gint64 id)
{
    g_autofree char *jobs = ojb_path_jobs(runner->session->dir);

    return g_strdup_printf("%s/%" G_GINT64_FORMAT, jobs, id);
}

bool ojb_task_open(OjbLoop *loop, OjbTask *task, unsigned repeats, GError **error)
{
    OjbRunner *runner = loop->runner;
    g_autoptr(json_t) detail = json_pack(
        "{ss si si si so so}", "kind", ojb_task_kind_names[task->kind], "repeats", (int)repeats,
        "slot", (int)task->slot, "start", (int)task->start, "key", ojb_json_text(task->state->key),
        "workshop", ojb_json_text(task->build_workspace ? task->build_workspace->dir : NULL));
    g_autofree char *text = ojb_json_dump(detail);
    OjbOpenJob open = {
        .question = loop->question->name, .point = task->state->name, .detail = text};

    if (!ojb_records_open_job(runner->session, &open, error))
        return false;
    g_autofree char *dir = ojb_task_folder(runner, open.id);
    task->id = open.id;
    task->job = ojb_job_new(dir);
    task->job->state = g_strdup(ojb_store_folder(runner->session->store));
    task->job->repeats = repeats;
    task->job->is_build = task->kind == OJB_TASK_BUILD;
    task->job->starts_empty = task->start == OJB_START_EMPTY;
    task->job->log_limit = runner->recipe->storage.log;
    /* After a power cut the store may have forgotten a job whose folder is there. */
    return ojb_tree_remove(dir, error) && ojb_folder_make(dir, error);
}

void ojb_task_announce(OjbLoop *loop, const OjbTask *task)
{
    if (task->kind == OJB_TASK_BUILD)
        ojb_policy_set_build(loop->policy, &task->state->point, OJB_BUILD_STARTED);
    else
        loop->policy->methods->add_pending(loop->policy->self, &task->state->point,
                                           (int)task->job->repeats);
}

static void note_beside(OjbTask *task, const OjbTask *other)
{
    task->builds_beside += other->kind == OJB_TASK_BUILD;
    task->runs_beside += other->kind != OJB_TASK_BUILD;
}

bool ojb_task_launch(OjbLoop *loop, OjbTask **task, GError **error)
{
    OjbTask *launched = *task;
    const OjbExecutorRecipe *where = ojb_task_place(loop->runner, launched->kind);

    launched->job->takes_turns = ojb_executor_for(where)->is_here &&
                                 (launched->kind != OJB_TASK_RUN ||
                                  launched->job->placement.quiet || launched->job->placement.load);
    if (ojb_executor_for(where)->outlives_us && !launched->adopted &&
        !ojb_job_save(launched->job, error))
        return false;
    launched->supervisor = ojb_supervisor_start(where, launched->job, error);
    if (!launched->supervisor)
        return false;
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        OjbTask *other = loop->tasks->pdata[i];

        if (ojb_tasks_share_hosts(loop->runner, launched->kind, other->kind)) {
            note_beside(launched, other);
            note_beside(other, launched);
        }
    }
    launched->round = loop->losses;
    ojb_task_announce(loop, launched);
    g_ptr_array_add(loop->tasks, g_steal_pointer(task));
    return true;
}

bool ojb_task_note_loss(OjbLoop *loop, const OjbTask *task, const char *why, GError **error)
{
    const OjbRecipe *recipe = loop->runner->recipe;
    const double poll_seconds =
        task->kind == OJB_TASK_BUILD ? recipe->build_executor.poll : recipe->test_executor.poll;

    /* One outage takes all the jobs that are under way, and counts once. */
    if (task->round != loop->losses)
        return true;
    if (++loop->losses >= MAX_LOSSES)
        return ojb_fail_machine(error, "jobs were lost %d times in a row; the last time: %s",
                                MAX_LOSSES, why);
    ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP,
                      "a job was lost and will be tried again: %s", why);
    loop->paused_until =
        ojb_clock() + (poll_seconds > 0 ? poll_seconds : 1) * (exp2(MIN(loop->losses - 1, 6)) - 1);
    return true;
}

char *ojb_log_reference(const char *log)
{
    if (!log)
        return g_strdup("");
    g_autofree char *tail = ojb_file_tail(log, QUOTED_LINES);
    g_autoptr(GString) quoted = g_string_new(tail);

    g_string_replace(quoted, "\n", "\n  | ", 0);
    return g_strconcat("; see ", log, *tail ? ", which ends:\n  | " : "", quoted->str, NULL);
}
