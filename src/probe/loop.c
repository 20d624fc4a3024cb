#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/units.h"

#include <math.h>
#include <poll.h>

#define SHOW_SECONDS 0.1
#define SAVE_SECONDS 5
#define MAX_LOSSES 10
/* Once nothing more starts, a run gets so many times the mean, and at least so many seconds. */
#define OVERTIME_RUNS 10
#define OVERTIME_SECONDS 5

static OjbCosts costs_of(const OjbProbe *probe)
{
    const OjbTotals measured = {.build_seconds = probe->build_seconds.mean,
                                .run_seconds = probe->run_seconds.mean};

    return ojb_evidence_costs(probe->recipe, &measured);
}

bool ojb_loop_note_loss(OjbLoop *loop, const OjbTask *task, const char *why, GError **error)
{
    const OjbRecipe *recipe = loop->probe->recipe;
    const double poll_seconds =
        task->kind == OJB_TASK_BUILD ? recipe->build_executor.poll : recipe->test_executor.poll;

    /* One outage takes all the jobs that are under way, and counts once. */
    if (task->round != loop->losses)
        return true;
    if (++loop->losses >= MAX_LOSSES)
        return ojb_fail_machine(error, "jobs were lost %d times in a row; the last time: %s",
                                MAX_LOSSES, why);
    ojb_observer_note(loop->probe->observer, OJB_NOTE_STEP,
                      "a job was lost and will be tried again: %s", why);
    loop->paused_until =
        ojb_clock() + (poll_seconds > 0 ? poll_seconds : 1) * (exp2(MIN(loop->losses - 1, 6)) - 1);
    return true;
}

typedef struct {
    bool run;
    bool build;
} Vacancy;

static Vacancy vacancy_in(const OjbLoop *loop, const OjbCosts *costs)
{
    const OjbRecipe *recipe = loop->probe->recipe;
    const OjbExecutorKind kind = recipe->test_executor.kind;
    const bool together = kind == recipe->build_executor.kind;
    const unsigned total = loop->tasks->len;
    unsigned builds = 0;

    for (unsigned i = 0; i < total; i++) {
        const OjbTask *task = loop->tasks->pdata[i];

        /* Nobody knows which folders the jobs of an earlier process use, so they end first. */
        if (task->adopted)
            return (Vacancy){0};
        builds += task->kind == OJB_TASK_BUILD;
    }
    if (ojb_clock() < loop->paused_until ||
        (together && kind != OJB_EXECUTOR_LOCAL && total >= MAX(costs->runners, costs->builders)))
        return (Vacancy){0};

    /* A build beside a measurement would spoil its score. */
    const bool overlap = ojb_recipe_jobs(recipe) > 1 &&
                         !(recipe->test.metric && together && kind == OJB_EXECUTOR_LOCAL);
    return (Vacancy){.run = total - builds < costs->runners && (overlap || builds == 0),
                     .build = builds < costs->builders && (overlap || total == 0)};
}

/* *roomy is false if jobs have to end before room can be made. */
static bool make_room(OjbLoop *loop, bool *roomy, GError **error)
{
    OjbProbe *probe = loop->probe;
    const uint64_t wanted = probe->recipe->storage.min_free;

    *roomy = ojb_disk_free(probe->session->dir) >= wanted;
    if (*roomy || loop->tasks->len > 0)
        return true;
    ojb_material_drop(probe);

    g_autoptr(GPtrArray) products = ojb_cache_list(probe->cache);
    const uint64_t lacking = wanted - MIN(wanted, ojb_disk_free(probe->session->dir));
    uint64_t cached = 0;
    for (unsigned i = 0; i < products->len; i++)
        cached += ((const OjbProduct *)products->pdata[i])->size;
    /* Hours of builds are not thrown away unless that can help. */
    if (lacking > 0 && lacking <= cached && !ojb_probe_prune(probe, cached - lacking, error))
        return false;

    const uint64_t available = ojb_disk_free(probe->session->dir);
    g_autofree char *left = ojb_size_format(available);
    g_autofree char *minimum = ojb_size_format(wanted);
    *roomy = available >= wanted;
    return *roomy || ojb_fail_machine(error,
                                      "the disk is nearly full: '%s' has %s free, and "
                                      "storage.min_free is %s",
                                      ojb_store_folder(probe->session->store), left, minimum);
}

static bool is_being_built(const OjbLoop *loop, const char *key)
{
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        const OjbTask *task = loop->tasks->pdata[i];

        if (task->kind == OJB_TASK_BUILD && strcmp(task->site->key, key) == 0)
            return true;
    }
    return false;
}

/* *moved is false if the action has to wait for a job to end. */
static bool act(OjbLoop *loop, const OjbAction *action, Vacancy vacancy, bool *moved,
                GError **error)
{
    OjbSite *site = ojb_site_get(loop, &action->point, error);
    bool at_hand = false;

    if (!site || !ojb_site_acquire(loop, site, &at_hand, error))
        return false;
    *moved = true;
    if (at_hand && action->kind == OJB_ACTION_BUILD) {
        ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_READY);
        return true;
    }
    if (!at_hand && g_hash_table_contains(loop->broken, site->key)) {
        ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_BROKEN);
        ojb_policy_skip(loop->policy, &site->point);
        return true;
    }
    /* It was chosen for being free. At the price of a build, another point may be the better. */
    if (!at_hand && action->kind == OJB_ACTION_RUN && !site->subject.key && !site->missed &&
        !is_being_built(loop, site->key)) {
        site->missed = true;
        ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_UNTRIED);
        return true;
    }
    loop->out_of_budget = ojb_probe_over_budget(loop->probe);
    *moved =
        !loop->out_of_budget && (at_hand || (vacancy.build && !is_being_built(loop, site->key)));
    if (*moved && (!ojb_task_sweep(loop, error) || !make_room(loop, moved, error)))
        return false;
    if (!*moved)
        return true;
    /* A run may find its product evicted, or not yet downloaded. */
    return at_hand ? ojb_run_start(loop, site, action->runs, error)
                   : ojb_build_start(loop, site, error);
}

static bool start_jobs(OjbLoop *loop, GError **error)
{
    const OjbCosts costs = costs_of(loop->probe);

    if (loop->policy->search)
        ojb_search_set_costs(loop->policy->search, &costs);
    for (bool moved = true; moved && !loop->out_of_budget;) {
        const Vacancy vacancy = vacancy_in(loop, &costs);

        if (!vacancy.run && !vacancy.build)
            break;
        const OjbAction action = ojb_policy_next(loop->policy, vacancy.run, vacancy.build);
        if (action.kind == OJB_ACTION_WAIT || action.kind == OJB_ACTION_DONE)
            break;
        if (!ojb_signals_check(error) || !act(loop, &action, vacancy, &moved, error))
            return false;
    }
    return true;
}

static char *describe_step(const OjbLoop *loop)
{
    static const char *const verbs[] = {"building", "preparing", "testing"};
    const OjbTask *newest = loop->tasks->len ? loop->tasks->pdata[loop->tasks->len - 1] : NULL;

    return newest ? g_strconcat(verbs[newest->kind], " ", newest->site->label, NULL)
                  : g_strdup("waiting to try again");
}

static void show_progress(OjbLoop *loop)
{
    const OjbProbe *probe = loop->probe;
    OjbSearch *search = loop->policy->search;

    if (!probe->observer || !probe->observer->progress ||
        ojb_clock() < loop->shown_at + SHOW_SECONDS)
        return;
    g_autofree char *step = describe_step(loop);
    OjbProgress progress = {loop->stage, step, .spent = probe->session->spent, .expected = NAN};
    if (search) {
        g_autoptr(GArray) suspects = ojb_search_suspects(search);
        const double base = ojb_search_base_probability(search);
        const double run_cost = costs_of(probe).run;

        progress.suspects = ojb_search_shortlist(search);
        progress.leader = suspects->len ? g_array_index(suspects, OjbSuspect, 0).probability : base;
        /* Before anything was measured, the figure would be a guess of a guess. */
        if (probe->run_seconds.count > 0 || run_cost == probe->recipe->test.cost)
            progress.expected = ojb_search_remaining(search);
    }
    probe->observer->progress(&progress, probe->observer->data);
    loop->shown_at = ojb_clock();
}

static bool finish_task(OjbLoop *loop, unsigned index, GError **error)
{
    g_autoptr(OjbTask) task = g_ptr_array_steal_index(loop->tasks, index);
    g_autoptr(OjbJobResult) result = ojb_minder_finish(task->minder);

    /* A signal to the whole process tree reaches the minders too. */
    task->cancelled |= ojb_signals_caught() != 0;
    return ojb_task_finish(loop, task, result, error);
}

static bool await_jobs(OjbLoop *loop, GError **error)
{
    const unsigned count = loop->tasks->len;
    g_autofree struct pollfd *ends = g_new0(struct pollfd, count + 1);

    for (unsigned i = 0; i < count; i++)
        ends[i] =
            (struct pollfd){ojb_minder_fd(((OjbTask *)loop->tasks->pdata[i])->minder), POLLIN};
    show_progress(loop);
    poll(ends, count, 250);
    for (unsigned i = 0, gone = 0; i < count; i++) {
        if (ends[i].revents && !finish_task(loop, i - gone++, error))
            return false;
    }
    ojb_probe_over_budget(loop->probe);
    if (ojb_clock() < loop->saved_at + SAVE_SECONDS)
        return ojb_signals_check(error);
    loop->saved_at = ojb_clock();
    return ojb_session_save_spent(loop->probe->session, error) && ojb_signals_check(error);
}

static void cancel(OjbTask *task)
{
    if (!task->cancelled)
        ojb_minder_cancel(task->minder);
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
    OjbProbe *probe = loop->probe;
    const OjbRecipe *recipe = probe->recipe;
    const double usual = MAX(probe->run_seconds.mean, recipe->test.cost);
    const double overtime = usual > 0 ? OVERTIME_RUNS * usual : recipe->search.budget;

    if (!ending || loop->ending_at == 0)
        loop->ending_at = ending ? ojb_clock() : 0;
    if (!ending || recipe->test.timeout > 0 || recipe->test_executor.kind != OJB_EXECUTOR_LOCAL ||
        ojb_clock() < loop->ending_at + MAX(overtime, OVERTIME_SECONDS))
        return;
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        OjbTask *task = loop->tasks->pdata[i];

        if (task->kind != OJB_TASK_RUN || task->cancelled)
            continue;
        ojb_probe_warn(probe,
                       "a run of %s did not end, and was dropped. If the test can hang, set "
                       "test.timeout",
                       task->site->label);
        cancel(task);
    }
}

static bool drive(OjbLoop *loop, GError **error)
{
    for (;;) {
        const bool paused = ojb_clock() < loop->paused_until;

        if (!start_jobs(loop, error))
            return false;
        const bool done = ojb_policy_is_done(loop->policy);
        if (done)
            cancel_idle_work(loop);
        cancel_overdue_runs(loop, done || ojb_probe_over_budget(loop->probe));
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

/* After an error or a signal. What had finished all the same is still recorded. */
static void wind_down(OjbLoop *loop)
{
    cancel_all(loop);
    while (loop->tasks->len > 0)
        finish_task(loop, 0, NULL);
}

static void recall_streaks(OjbLoop *loop, const OjbRecords *records)
{
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);
        const unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(loop->streaks, run->point));

        g_hash_table_insert(loop->streaks, (void *)run->point,
                            GUINT_TO_POINTER(ojb_policy_streak(loop->policy, before, run)));
    }
}

bool ojb_loop_run(OjbProbe *probe, const OjbQuestion *question, OjbPolicy *policy,
                  bool *out_of_budget, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(probe->session, question->name, error);

    if (!records)
        return false;
    g_autofree char *stage = g_strndup(question->name, strcspn(question->name, ":"));
    g_autoptr(GHashTable) sites =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)ojb_site_free);
    g_autoptr(GHashTable) streaks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) broken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) holding = g_ptr_array_new();
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    OjbLoop loop = {probe,   question, policy,  stage, sites,
                    streaks, broken,   holding, tasks, .saved_at = ojb_clock()};

    ojb_policy_load(policy, records, question->vital);
    recall_streaks(&loop, records);
    const bool ended = ojb_task_adopt_all(&loop, records, error) && drive(&loop, error);
    wind_down(&loop);
    *out_of_budget = loop.out_of_budget;
    return ended;
}
