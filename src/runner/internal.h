#pragma once

/* The files of the runner, in the order of their layers: each calls only those before it. */

#include "ojbisect/builds/build_workspace.h"
#include "ojbisect/builds/outside.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/runner/runner.h"

/* A mean that grows as jobs end. */
typedef struct {
    double mean;
    unsigned count;
} OjbMean;

/* The question of the builds and runs that check the machine. */
#define OJB_MACHINE_QUESTION "machine"

/* What is needed to check whether the machine still works. */
typedef struct {
    OjbCandidate *built;    /* NULL, or one that this recipe has built */
    OjbRunSpec worked;      /* of the last run that passed or failed; zeros if there was none */
    unsigned failed_builds; /* in a row, at whatever points */
    unsigned unusable_runs; /* likewise */
    unsigned false_alarms;
    bool checking;
    bool rebuilding; /* the check must really build, and not use the cache */
} OjbHealth;

typedef struct OjbEditWatch OjbEditWatch;

struct OjbRunner {
    OjbSession *session;
    const OjbRecipe *recipe;
    const OjbObserver *observer;
    OjbHistory *history;
    OjbJudge *judge;
    char *cache;
    char *recipe_key;    /* made when the first candidate needs it */
    char *test_dirs;     /* the folder of test sources and prepared folders */
    GHashTable *sources; /* the test sources that this process has checked out */
    GHashTable *kept;    /* candidate to the number of run folders kept */
    GHashTable *tallies; /* the runs of each build, for progress.c */
    char *bad_end;       /* the candidates whose failures the focus learns, as text; or NULL */
    char *good_end;
    OjbCandidate *released; /* the commits for products that are folders, or NULL */
    bool read_release;
    OjbMean build_seconds;
    OjbMean run_seconds;
    unsigned least_repeats; /* as the last test job found */
    bool links_are_hidden;  /* a server denied having an archive that it had just been given */
    double clock_base;      /* the clock's reading when session->spent was 0 */
    double began;           /* Unix time */
    char *identity;         /* of the session, as in OjbProduct.clean_in */
    OjbHealth health;
    OjbEditWatch *edit_watch; /* NULL unless edits are being watched for */
    json_t *prices;           /* as in builds/price.h; NULL while builds are not priced */
    OjbCandidate *last_built; /* what the workspace holds */
    unsigned builds_noted;
    bool retrying; /* build even what earlier sessions found broken */
    bool swept;    /* no job of an earlier process is left */
};

/* runner.c */
/* Also brings session->spent up to date. */
bool ojb_runner_over_budget(OjbRunner *runner);
/* Whether some run has worked, which could be repeated to check the machine. */
bool ojb_health_can_run_again(const OjbHealth *health);
bool ojb_health_doubts_builds(const OjbHealth *health);
bool ojb_health_in_doubt(const OjbHealth *health);
void ojb_mean_add(OjbMean *mean, double value);
/* The build's key in the cache. */
char *ojb_runner_key(OjbRunner *runner, const OjbRunSpec *spec, GError **error);
/* Counts a run towards storage.keep_failures, and says whether its folder stays. */
bool ojb_runner_keeps_folder(OjbRunner *runner, const OjbRun *run);
/* Whether so little is left that a job may have failed for it. */
bool ojb_runner_disk_is_full(const OjbRunner *runner);
OJB_MUST_CHECK bool ojb_runner_prune(OjbRunner *runner, uint64_t limit, GError **error);

/* test_dirs.c */
/* The test's OJB_WORKSPACE, checked out. NULL without an error if *conflict is set. */
char *ojb_test_dirs_sources(OjbRunner *runner, const OjbRunSpec *spec, char **conflict,
                            GError **error);
/* The test's OJB_TEST_DIR for a slot. Builds with the same `identity` share it. */
char *ojb_test_dirs_folder(const OjbRunner *runner, const char *identity, unsigned slot);
bool ojb_test_dirs_is_ready(const char *folder);
OJB_MUST_CHECK bool ojb_test_dirs_set_ready(const char *folder, GError **error);
/* Removes all of it. No job may be running. */
void ojb_test_dirs_drop(OjbRunner *runner);

/* environment.c: these give owned "NAME=value" strings. `product` may be NULL. */
GPtrArray *ojb_environment_of_build(const OjbRunner *runner, const OjbCandidate *candidate,
                                    const char *workspace);
GPtrArray *ojb_environment_of_test(const OjbRunner *runner, const OjbRunSpec *spec,
                                   const OjbProduct *product, const char *workspace);
/* The extras of a run's product, as "OJB_EXTRA_NAME=folder". `product` may be NULL. */
GStrv ojb_extras_of(const OjbRunner *runner, const OjbRunSpec *spec, const OjbProduct *product);
/* Fails if the test uses one of build.extras that the product lacks. */
OJB_MUST_CHECK bool ojb_extras_check(const OjbRunner *runner, const OjbRunSpec *spec,
                                     const OjbProduct *product, GError **error);
/* Gives a product that is a folder the commits of ojb_runner_take_tests_of(). */
OJB_MUST_CHECK bool ojb_runner_add_sources(OjbRunner *runner, OjbRunSpec *spec, GError **error);
/* A test's OjbJob.late_env. */
GPtrArray *ojb_environment_to_expand(const OjbRecipe *recipe, const OjbRunSpec *spec);
void ojb_environment_add(GPtrArray *env, const char *name, const char *value);
GStrv ojb_environment_end(GPtrArray *env);

/* policy.c */
/* Tells the policy and the rule what is stored. `required` is never skipped. */
void ojb_policy_replay(const OjbPolicy *policy, const OjbRecords *records, const OjbPoint *required,
                       OjbSkipRule *rule);
void ojb_policy_set_build(const OjbPolicy *policy, const OjbPoint *point, OjbBuildState state);

/* What the loop knows about one point. */
typedef struct {
    OjbPoint point;
    char *name; /* the point as text */
    OjbRunSpec spec;
    char *spec_hash; /* once it is stored */
    char *candidate; /* as text, or NULL */
    char *label;
    char *key;           /* NULL if the spec names its product's folder */
    OjbProduct *product; /* while it is held */
    bool required;
    bool is_reviewed;          /* it needs no clean build for the sake of reproducing the failure */
    bool has_result;           /* one of its runs has ended in this loop */
    bool missed;               /* the policy has been told that its product was evicted */
    guint64 used;              /* the loop's count of runs when it last ran; 0 if it has not */
    gint64 outside_checked_at; /* the ojb_outside_changed_at() at which its test was last watched */
    unsigned rejected_builds;  /* for what they used outside their workspace */
    double price;              /* of its build, or NAN */
    unsigned priced_at;        /* the runner's builds_noted at that time */
} OjbPointState;

typedef enum {
    OJB_TASK_BUILD,
    OJB_TASK_PREPARE,
    OJB_TASK_RUN,
} OjbTaskKind;

extern const char *const ojb_task_kind_names[];

/* A job under way. */
typedef struct {
    OjbTaskKind kind;
    gint64 id;
    gint64 shared_since; /* ojb_inventory_sound_since() as a run began; 0 if it cannot be spoiled */
    gint64 outside_changed_at; /* ojb_outside_changed_at() as it began */
    OjbPointState *state;
    OjbJob *job;
    OjbSupervisor *supervisor;
    OjbBuildWorkspace *build_workspace; /* of a build that shares our files */
    OjbBuildStart start;                /* of a build */
    unsigned slot;                      /* of a preparation or run */
    unsigned round;                     /* the loop's losses when it started */
    unsigned builds_beside;
    unsigned runs_beside;
    bool adopted; /* from an earlier process */
    bool cancelled;
} OjbTask;

typedef struct {
    OjbRunner *runner;
    const OjbQuestion *question;
    const OjbPolicy *policy;
    char *stage;
    GHashTable *states; /* name to OjbPointState */
    GHashTable *broken; /* the keys that are known not to build */
    GPtrArray *holding; /* the points that hold a product */
    GPtrArray *tasks;
    OjbSkipRule *skip_rule;
    guint64 runs;
    unsigned losses; /* rounds in a row in which the farm lost jobs */
    double paused_until;
    double ending_at; /* since when nothing more is to start, or 0 */
    double shown_at;
    double saved_at;
    bool out_of_budget;
} OjbLoop;

/* edit_watch.c. Without a watch, these notice nothing. */
/* Looks for edits, unless that was done a moment ago. */
void ojb_edit_watch_glance(OjbRunner *runner);
/* Whether a build that has just ended may have been made in another way than its key says. */
bool ojb_edit_watch_spoils_build(OjbRunner *runner);
/* Fails if an edit has been seen, or with `afresh` is seen now. The loop then has to end. */
OJB_MUST_CHECK bool ojb_edit_watch_check(OjbLoop *loop, bool afresh, GError **error);
/* The hash of the test's scripts, as they were when the work started. */
const char *ojb_edit_watch_test_key(const OjbRunner *runner);

/* setting.c */
OJB_MUST_CHECK bool ojb_runner_learn_failure(OjbRunner *runner, const OjbPointState *state,
                                             const OjbRunVerdict *verdict, GError **error);

/* outside.c */
typedef struct {
    OjbFootprint *footprint; /* NULL if the build could not be watched, and so are the others */
    OjbOutside *outside;
    OjbDebt debt;
} OjbWatchedBuild;

void ojb_watched_build_clear(OjbWatchedBuild *watched);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbWatchedBuild, ojb_watched_build_clear)

/* If it `hides`, the build does not see what earlier builds have passed on. */
OJB_MUST_CHECK bool ojb_watch_build(const OjbRunner *runner, OjbTask *task, bool hides,
                                    GError **error);
/* Records what a build left outside its workspace, however it ended. */
OJB_MUST_CHECK bool ojb_watch_learn(const OjbRunner *runner, const OjbTask *task, bool succeeded,
                                    OjbWatchedBuild *watched, GError **error);
/* The same for any build there whose session was killed and has not been resumed. */
OJB_MUST_CHECK bool ojb_watch_learn_unfinished(const OjbRunner *runner,
                                               const OjbBuildWorkspace *build_workspace,
                                               GError **error);
bool ojb_watch_hid_something(const OjbWatchedBuild *watched);
/* Sets the error for a clean build whose debt cannot be avoided, and returns false. */
bool ojb_watch_refuse_build(const OjbWatchedBuild *watched, const char *label, GError **error);
/* These two are for a run or a preparation. The second fails if it used another build's file. */
OJB_MUST_CHECK bool ojb_watch_test(const OjbRunner *runner, OjbTask *task, GError **error);
OJB_MUST_CHECK bool ojb_watch_check_test(const OjbRunner *runner, const OjbTask *task,
                                         const OjbJobResult *result, GError **error);

/* guard.c */
char *ojb_guard_copy_folder(const OjbTask *task);
/* Before a run: gives it a private copy where it needs one, which changes its job and `env`. */
OJB_MUST_CHECK bool ojb_guard_before(const OjbRunner *runner, OjbTask *task, GPtrArray *env,
                                     GError **error);
/* Makes a product intact, or else drops it and clears *product. `written` may be NULL. */
OJB_MUST_CHECK bool ojb_guard_mend(OjbRunner *runner, OjbProduct **product, char **written,
                                   GError **error);
/* Whether the product of a run has had to be mended since the run began. */
bool ojb_guard_was_disturbed(const OjbTask *task);
/* After a run: mends its product, and says whether that was changed while it ran. */
OJB_MUST_CHECK bool ojb_guard_after(OjbLoop *loop, const OjbTask *task, const OjbJobResult *result,
                                    bool *spoiled, GError **error);

/* point_state.c */
OjbPointState *ojb_point_state_get(OjbLoop *loop, const OjbPoint *point, GError **error);
void ojb_point_state_free(OjbPointState *state);
/* Takes the reference, and lets go of products that have not been run for a while. */
void ojb_point_state_hold(OjbLoop *loop, OjbPointState *state, OjbProduct *product);
/* Holds the point's product if the cache has it. *at_hand says whether it can run now. */
OJB_MUST_CHECK bool ojb_point_state_acquire(OjbLoop *loop, OjbPointState *state, bool *at_hand,
                                            GError **error);

/*
 * Earlier output can hide the failure in a build of the bad end. If that has only passed for a
 * while, the point becomes a clean build. *waits is set if its runs have to end first.
 */
OJB_MUST_CHECK bool ojb_point_state_review(OjbLoop *loop, OjbPointState *state,
                                           const OjbCosts *costs, bool *waits, GError **error);

/* pricing.c */
/* `seconds` is NAN for a build that failed. */
OJB_MUST_CHECK bool ojb_pricing_note_build(OjbRunner *runner, const OjbTask *task, double seconds,
                                           GError **error);
/* OjbCosts.build_share, with the loop as `data`. */
double ojb_pricing_share(const OjbPoint *point, void *data);

/* progress.c */
/* Counts a run of an earlier process. */
void ojb_progress_recall_run(OjbRunner *runner, const OjbRun *run);
/* Counts a new run, and tells the user if it is the first of its build, or the first to fail. */
void ojb_progress_tell_run(OjbLoop *loop, const OjbPointState *state, const OjbRun *run);
void ojb_progress_show(OjbLoop *loop);

/* task.c */
OjbTask *ojb_task_new(OjbTaskKind kind, OjbPointState *state);
void ojb_task_free(OjbTask *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbTask, ojb_task_free)
/* Notes it in the store and gives it a job with a folder, for the caller to fill in. */
OJB_MUST_CHECK bool ojb_task_open(OjbLoop *loop, OjbTask *task, unsigned repeats, GError **error);
/* Starts it, and moves it into the loop if that worked. */
OJB_MUST_CHECK bool ojb_task_launch(OjbLoop *loop, OjbTask **task, GError **error);
/* Whether the jobs of these two kinds may meet on one host. */
bool ojb_tasks_share_hosts(const OjbRunner *runner, OjbTaskKind one, OjbTaskKind other);
const OjbExecutorRecipe *ojb_task_place(const OjbRunner *runner, OjbTaskKind kind);
char *ojb_task_folder(const OjbRunner *runner, gint64 id);
/* Tells the policy that it is under way. */
void ojb_task_announce(OjbLoop *loop, const OjbTask *task);
/* Backs off after a lost job, and fails when the farm keeps losing them. */
OJB_MUST_CHECK bool ojb_task_note_loss(OjbLoop *loop, const OjbTask *task, const char *why,
                                       GError **error);
/* "; see LOG", and the last lines of that log. */
char *ojb_log_reference(const char *log);

/* building.c and running.c. Starting may also settle the matter without a job. */
OJB_MUST_CHECK bool ojb_build_start(OjbLoop *loop, OjbPointState *state, GError **error);
/* Drops the point's product if that is only a URL, and the server no longer has the file. */
OJB_MUST_CHECK bool ojb_build_drop_expired(OjbLoop *loop, OjbPointState *state, bool *expired,
                                           GError **error);
OJB_MUST_CHECK bool ojb_build_finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result,
                                     GError **error);
OJB_MUST_CHECK bool ojb_run_start(OjbLoop *loop, OjbPointState *state, unsigned wanted,
                                  GError **error);
OJB_MUST_CHECK bool ojb_run_finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result,
                                   GError **error);
OJB_MUST_CHECK bool ojb_prepare_finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result,
                                       GError **error);

/* recovery.c */
/* Records how it ended. `result` is NULL if it was cut short. */
OJB_MUST_CHECK bool ojb_task_finish(OjbLoop *loop, OjbTask *task, OjbJobResult *result,
                                    GError **error);
/* Takes over the jobs that a killed process left in this question. */
OJB_MUST_CHECK bool ojb_task_adopt_all(OjbLoop *loop, const OjbRecords *records, GError **error);
/* Ends the jobs that a killed process left in other questions. */
OJB_MUST_CHECK bool ojb_task_sweep(OjbLoop *loop, GError **error);

/* loop.c */
/*
 * Runs until the policy is done, the budget is spent, or the machine is in doubt. `records` is NULL
 * if the policy has been told them before.
 */
OJB_MUST_CHECK bool ojb_loop_run(OjbRunner *runner, const OjbQuestion *question,
                                 const OjbPolicy *policy, OjbSkipRule *rule,
                                 const OjbRecords *records, bool *out_of_budget, GError **error);

/* outage.c */
/* As ojb_runner_follow(), with `records` as above. */
OJB_MUST_CHECK bool ojb_follow_on(OjbRunner *runner, const OjbQuestion *question,
                                  const OjbPolicy *policy, const OjbRecords *records,
                                  bool *out_of_budget, GError **error);
