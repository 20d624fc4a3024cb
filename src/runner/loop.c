#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/units.h"

#include <math.h>
#include <poll.h>

#define SAVE_SECONDS 5
/*
 * When a search has ended, a run that is under way gets this many times the mean run time, and at
 * least OVERTIME_SECONDS.
 */
#define OVERTIME_RUNS 10
#define OVERTIME_SECONDS 5

static OjbCosts costs_of(const OjbRunner *runner)
{
    const OjbTotals measured = {.build_seconds = runner->build_seconds.mean,
                                .run_seconds = runner->run_seconds.mean};

    return ojb_evidence_costs(runner->recipe, &measured);
}

typedef struct {
    bool run;
    bool build;
} Vacancy;

/* Whether a new task must wait, because it would disturb a running one or be disturbed by it. */
static bool must_wait(const OjbLoop *loop, OjbTaskKind kind, const OjbPlacement *placement)
{
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        const OjbTask *task = loop->tasks->pdata[i];
        const OjbPlacement *theirs = &task->job->placement;
        const bool crowds = ojb_executor_for(ojb_task_place(loop->runner, kind))->crowds;

        if (!ojb_tasks_share_hosts(loop->runner, kind, task->kind))
            continue;
        if ((placement->quiet && task->kind == OJB_TASK_BUILD) ||
            (theirs->quiet && kind == OJB_TASK_BUILD) ||
            (crowds && placement->load != theirs->load))
            return true;
    }
    return false;
}

static Vacancy vacancy_in(const OjbLoop *loop, const OjbCosts *costs)
{
    const OjbRecipe *recipe = loop->runner->recipe;
    const bool one_farm = ojb_tasks_share_hosts(loop->runner, OJB_TASK_BUILD, OJB_TASK_RUN) &&
                          !ojb_executor_for(&recipe->test_executor)->is_here;
    const bool overlap = ojb_recipe_jobs(recipe) > 1;
    const unsigned total = loop->tasks->len;
    unsigned builds = 0;

    for (unsigned i = 0; i < total; i++) {
        const OjbTask *task = loop->tasks->pdata[i];

        /*
         * The folders that an earlier process's jobs use are unknown, so those jobs must end first.
         */
        if (task->adopted)
            return (Vacancy){0};
        builds += task->kind == OJB_TASK_BUILD;
    }
    if (ojb_clock() < loop->paused_until ||
        (one_farm && total >= MAX(costs->runners, costs->builders)))
        return (Vacancy){0};
    return (Vacancy){.run = total - builds < costs->runners && (overlap || builds == 0),
                     .build = builds < costs->builders && (overlap || total == 0) &&
                              !must_wait(loop, OJB_TASK_BUILD, &(OjbPlacement){0})};
}

/* *roomy is false if jobs have to end before room can be made. */
static bool make_room(OjbLoop *loop, bool *roomy, GError **error)
{
    OjbRunner *runner = loop->runner;
    const uint64_t wanted = runner->recipe->storage.min_free;

    *roomy = ojb_disk_free(runner->session->dir) >= wanted;
    if (*roomy || loop->tasks->len > 0)
        return true;
    ojb_test_dirs_drop(runner);

    g_autoptr(GPtrArray) products = ojb_cache_list(runner->cache);
    const uint64_t lacking = wanted - MIN(wanted, ojb_disk_free(runner->session->dir));
    uint64_t cached = 0;
    for (unsigned i = 0; i < products->len; i++)
        cached += ((const OjbProduct *)products->pdata[i])->size;
    /* Cached builds took hours, so they are evicted only if that frees enough space. */
    if (lacking > 0 && lacking <= cached && !ojb_runner_prune(runner, cached - lacking, error))
        return false;

    const uint64_t available = ojb_disk_free(runner->session->dir);
    g_autofree char *left = ojb_size_format(available);
    g_autofree char *minimum = ojb_size_format(wanted);
    *roomy = available >= wanted;
    return *roomy || ojb_fail_machine(error,
                                      "the disk is nearly full: '%s' has %s free, and "
                                      "storage.min_free is %s",
                                      ojb_store_folder(runner->session->store), left, minimum);
}

static bool is_being_built(const OjbLoop *loop, const char *key)
{
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        const OjbTask *task = loop->tasks->pdata[i];

        if (task->kind == OJB_TASK_BUILD && strcmp(task->state->key, key) == 0)
            return true;
    }
    return false;
}

/* *moved is false if the action has to wait for a job to end. */
static bool act(OjbLoop *loop, const OjbAction *action, Vacancy vacancy, bool *moved,
                GError **error)
{
    OjbPointState *state = ojb_point_state_get(loop, &action->point, error);
    bool at_hand = false;
    const OjbCosts costs = costs_of(loop->runner);
    bool waits = false;

    if (!state || !ojb_point_state_review(loop, state, &costs, &waits, error) ||
        !ojb_point_state_acquire(loop, state, &at_hand, error))
        return false;
    *moved = !waits;
    if (waits)
        return true;
    if (at_hand && action->kind == OJB_ACTION_BUILD) {
        ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_READY);
        return true;
    }
    if (!at_hand && g_hash_table_contains(loop->broken, state->key)) {
        ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_BROKEN);
        loop->policy->methods->skip(loop->policy->self, &state->point);
        return true;
    }
    /*
     * The point was chosen because it was cached. Now that it needs a build, another may be better.
     */
    if (!at_hand && action->kind == OJB_ACTION_RUN && !state->spec.key && !state->missed &&
        !is_being_built(loop, state->key)) {
        state->missed = true;
        ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_UNTRIED);
        return true;
    }
    loop->out_of_budget = ojb_runner_over_budget(loop->runner);
    *moved =
        !loop->out_of_budget && (at_hand ? !must_wait(loop, OJB_TASK_RUN, &state->spec.placement)
                                         : vacancy.build && !is_being_built(loop, state->key));
    if (*moved && (!ojb_task_sweep(loop, error) || !make_room(loop, moved, error)))
        return false;
    if (!*moved)
        return true;
    bool expired = false;
    if (at_hand && !ojb_build_drop_expired(loop, state, &expired, error))
        return false;
    if (expired)
        return true;
    const unsigned least = loop->policy->takes_more_runs ? loop->runner->least_repeats : 0;
    if (!ojb_edit_watch_check(loop, !at_hand, error))
        return false;
    /* A run may find its product evicted, or not yet downloaded. */
    return at_hand ? ojb_run_start(loop, state, MAX(action->runs, least), error)
                   : ojb_build_start(loop, state, error);
}

static bool is_untried_archive(const OjbPointState *state)
{
    return state && state->spec.url && !state->has_result;
}

/*
 * A farm has idle builders to spare, but one run of an archived build may show that most builds are
 * needless. So they wait for the first results of the archives that the policy wants.
 */
static OjbAction choose(OjbLoop *loop, Vacancy vacancy, const OjbCosts *costs)
{
    const OjbPolicy *policy = loop->policy;

    if (costs->builders == 1 || !vacancy.build || !loop->runner->recipe->build.prebuilt[0])
        return policy->methods->next(policy->self, vacancy.run, vacancy.build);
    const OjbAction run = vacancy.run ? policy->methods->next(policy->self, true, false)
                                      : (OjbAction){OJB_ACTION_WAIT};
    bool waiting = run.kind == OJB_ACTION_RUN &&
                   is_untried_archive(ojb_point_state_get(loop, &run.point, NULL));

    for (unsigned i = 0; i < loop->tasks->len; i++)
        waiting |= is_untried_archive(((const OjbTask *)loop->tasks->pdata[i])->state);
    return waiting ? run : policy->methods->next(policy->self, vacancy.run, true);
}

/* The callback for build prices points to the loop, so it is removed when the loop ends. */
static OjbCosts tell_costs(OjbLoop *loop, bool with_prices)
{
    const OjbRunner *runner = loop->runner;
    OjbCosts costs = costs_of(runner);

    if (with_prices && json_object_size(runner->prices) > 0 && runner->build_seconds.mean > 0) {
        costs.build_share = ojb_pricing_share;
        costs.data = loop;
    }
    if (loop->policy->methods->set_costs)
        loop->policy->methods->set_costs(loop->policy->self, &costs);
    return costs;
}

static bool start_jobs(OjbLoop *loop, GError **error)
{
    /* The points of a search over methods or files all share one build. */
    const OjbCosts costs = tell_costs(loop, !loop->question->skips_early);

    for (bool moved = true;
         moved && !loop->out_of_budget && !ojb_health_in_doubt(&loop->runner->health);) {
        const Vacancy vacancy = vacancy_in(loop, &costs);

        if (!vacancy.run && !vacancy.build)
            break;
        const OjbAction action = choose(loop, vacancy, &costs);
        if (action.kind == OJB_ACTION_WAIT || action.kind == OJB_ACTION_DONE)
            break;
        if (!ojb_signals_check(error) || !act(loop, &action, vacancy, &moved, error))
            return false;
    }
    return true;
}

static bool finish_task(OjbLoop *loop, unsigned index, GError **error)
{
    g_autoptr(OjbTask) task = g_ptr_array_steal_index(loop->tasks, index);
    g_autoptr(OjbJobResult) result = ojb_supervisor_finish(task->supervisor);

    /* A signal to the whole process tree reaches the supervisors too. */
    task->cancelled |= ojb_signals_caught() != 0;
    if (result && result->least_repeats)
        loop->runner->least_repeats = result->least_repeats;
    task->state->has_result |= task->kind == OJB_TASK_RUN;
    return ojb_task_finish(loop, task, result, error);
}

static bool await_jobs(OjbLoop *loop, GError **error)
{
    const unsigned count = loop->tasks->len;
    g_autofree struct pollfd *ends = g_new0(struct pollfd, count + 1);

    for (unsigned i = 0; i < count; i++)
        ends[i] = (struct pollfd){ojb_supervisor_fd(((OjbTask *)loop->tasks->pdata[i])->supervisor),
                                  POLLIN};
    ojb_progress_show(loop);
    poll(ends, count, 250);
    ojb_edit_watch_glance(loop->runner);
    for (unsigned i = 0, gone = 0; i < count; i++) {
        if (ends[i].revents && !finish_task(loop, i - gone++, error))
            return false;
    }
    ojb_runner_over_budget(loop->runner);
    if (ojb_clock() < loop->saved_at + SAVE_SECONDS)
        return ojb_signals_check(error);
    loop->saved_at = ojb_clock();
    return ojb_session_save_spent(loop->runner->session, error) && ojb_signals_check(error);
}

static void cancel(OjbTask *task)
{
    if (!task->cancelled)
        ojb_supervisor_cancel(task->supervisor);
    task->cancelled = true;
}

static void cancel_all(OjbLoop *loop)
{
    for (unsigned i = 0; i < loop->tasks->len; i++)
        cancel(loop->tasks->pdata[i]);
}

/* Runs that have started finish and count, since dropping the slow ones would bias the rate. */
static void cancel_idle_work(OjbLoop *loop)
{
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        if (((const OjbTask *)loop->tasks->pdata[i])->kind == OJB_TASK_RUN)
            return;
    }
    cancel_all(loop);
}

/* Without test.timeout, a run that hangs would outlast both the budget and the answer. */
static void cancel_overdue_runs(OjbLoop *loop, bool ending)
{
    OjbRunner *runner = loop->runner;
    const OjbRecipe *recipe = runner->recipe;
    const double usual = MAX(runner->run_seconds.mean, recipe->test.cost);
    const double overtime = usual > 0 ? OVERTIME_RUNS * usual : recipe->search.budget;

    if (!ending || loop->ending_at == 0)
        loop->ending_at = ending ? ojb_clock() : 0;
    if (!ending || recipe->test.timeout > 0 ||
        ojb_executor_for(&recipe->test_executor)->outlives_us ||
        ojb_clock() < loop->ending_at + MAX(overtime, OVERTIME_SECONDS))
        return;
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        OjbTask *task = loop->tasks->pdata[i];

        if (task->kind != OJB_TASK_RUN || task->cancelled)
            continue;
        ojb_runner_warn(runner,
                        "a run of %s did not end, and was dropped. If the test can hang, set "
                        "test.timeout",
                        task->state->label);
        cancel(task);
    }
}

static bool drive(OjbLoop *loop, GError **error)
{
    for (;;) {
        const bool paused = ojb_clock() < loop->paused_until;

        if (!start_jobs(loop, error))
            return false;
        const bool done = loop->policy->methods->is_done(loop->policy->self);
        if (done)
            cancel_idle_work(loop);
        cancel_overdue_runs(loop, done || ojb_runner_over_budget(loop->runner));
        if (loop->tasks->len == 0 && !loop->out_of_budget &&
            ojb_health_in_doubt(&loop->runner->health))
            return true;
        if (loop->tasks->len == 0 && (done || loop->out_of_budget)) {
            loop->out_of_budget = !done;
            return true;
        }
        if (loop->tasks->len == 0 && !paused)
            return ojb_fail_machine(error, "the search '%s' has nothing left to try",
                                    loop->question->name);
        if (!await_jobs(loop, error))
            return false;
    }
}

/* An edit may also be the cause of an error, such as a script that was saved half written. */
static bool drive_unedited(OjbLoop *loop, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const bool ended = drive(loop, &cause);

    if (!ojb_signals_caught() && !ojb_edit_watch_check(loop, !ended || loop->runs > 0, error))
        return false;
    if (!ended)
        g_propagate_error(error, g_steal_pointer(&cause));
    return ended;
}

/* Ends all jobs after an error or a signal. Those that had finished are still recorded. */
static void wind_down(OjbLoop *loop)
{
    cancel_all(loop);
    while (loop->tasks->len > 0)
        finish_task(loop, 0, NULL);
}

bool ojb_loop_run(OjbRunner *runner, const OjbQuestion *question, const OjbPolicy *policy,
                  OjbSkipRule *rule, const OjbRecords *records, bool *out_of_budget, GError **error)
{
    g_autofree char *stage = g_strndup(question->name, strcspn(question->name, ":"));
    g_autoptr(GHashTable) states =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)ojb_point_state_free);
    g_autoptr(GHashTable) broken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) holding = g_ptr_array_new();
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    OjbLoop loop = {runner, question, policy, stage, states,
                    broken, holding,  tasks,  rule,  .saved_at = ojb_clock()};

    if (records)
        ojb_policy_replay(policy, records, question->required, rule);
    const bool ended =
        (!records || ojb_task_adopt_all(&loop, records, error)) && drive_unedited(&loop, error);
    wind_down(&loop);
    tell_costs(&loop, false);
    *out_of_budget = loop.out_of_budget;
    return ended;
}
