/*
 * Builds may pass files on outside their workspace. Clean builds are kept from those, and a test
 * that reads one of another build stops the hunt.
 */

#include "internal.h"

#include "ojbisect/base/files.h"

static const char *state_folder(const OjbRunner *runner)
{
    return ojb_store_folder(runner->session->store);
}

static OjbOutside *open_record(const OjbRunner *runner, GError **error)
{
    return ojb_outside_open(state_folder(runner), runner->recipe, error);
}

bool ojb_watch_build(const OjbRunner *runner, OjbTask *task, bool hides, GError **error)
{
    g_autoptr(OjbOutside) outside = open_record(runner, error);

    if (!outside)
        return false;
    g_autoptr(OjbPathMap) hide = hides ? ojb_outside_to_hide(outside) : ojb_path_map_new();
    /* Any command before those of build.run cleans, which is meant for the real files. */
    const unsigned first =
        g_strv_length(task->job->commands) - g_strv_length(runner->recipe->build.run);

    task->outside_changed_at = ojb_outside_changed_at(state_folder(runner), runner->recipe);
    return ojb_footprint_arrange(task->job, first, outside->places,
                                 task->start == OJB_START_INCREMENTAL ? NULL : hide, error);
}

void ojb_watched_build_clear(OjbWatchedBuild *watched)
{
    g_clear_pointer(&watched->footprint, ojb_footprint_free);
    g_clear_pointer(&watched->outside, ojb_outside_free);
    ojb_debt_clear(&watched->debt);
}

static bool learn(const OjbRunner *runner, const char *dir, bool succeeded, bool alone,
                  OjbWatchedBuild *watched, GError **error)
{
    watched->footprint = ojb_footprint_read(dir, runner->recipe->dir);
    if (!watched->footprint)
        return true;
    watched->outside = open_record(runner, error);
    if (!watched->outside || !ojb_outside_learn(watched->outside, watched->footprint, succeeded,
                                                alone, &watched->debt, error))
        return false;
    /* Other hunts need not wait while the product is copied. */
    g_clear_pointer(&watched->outside->lock, ojb_lock_free);
    return true;
}

bool ojb_watch_learn(const OjbRunner *runner, const OjbTask *task, bool succeeded,
                     OjbWatchedBuild *watched, GError **error)
{
    const bool alone =
        task->builds_beside == 0 &&
        (task->adopted ||
         ojb_outside_changed_at(state_folder(runner), runner->recipe) == task->outside_changed_at);

    return learn(runner, task->job->dir, succeeded, alone, watched, error);
}

bool ojb_watch_learn_unfinished(const OjbRunner *runner, const OjbBuildWorkspace *build_workspace,
                                GError **error)
{
    g_autofree char *job = ojb_build_workspace_unfinished(build_workspace);
    g_auto(OjbWatchedBuild) watched = {0};

    return !job || learn(runner, job, false, true, &watched, error);
}

bool ojb_watch_hid_something(const OjbWatchedBuild *watched)
{
    g_auto(GStrv) files = watched->footprint ? ojb_path_map_paths(watched->footprint->used) : NULL;
    g_auto(GStrv) made = watched->footprint ? ojb_path_map_paths(watched->footprint->left) : NULL;
    bool found = false;

    for (char **file = files; file && *file; file++)
        found |= ojb_footprint_hides(watched->footprint, *file);
    for (char **file = made; file && *file; file++)
        found |= ojb_footprint_hides(watched->footprint, *file);
    return found;
}

bool ojb_watch_refuse_build(const OjbWatchedBuild *watched, const char *label, GError **error)
{
    return ojb_fail_usage(error,
                          "%s cannot be built without what earlier builds left in '%s', outside "
                          "the workspace, and that could decide the answer. Build inside the "
                          "workspace, or give a build.clean that removes it, and go on with "
                          "'ojbisect resume --recipe FILE'. If it is the same for every commit, "
                          "delete '%s' and resume",
                          label, watched->debt.place, watched->outside->folder);
}

bool ojb_watch_test(const OjbRunner *runner, OjbTask *task, GError **error)
{
    OjbPointState *state = task->state;

    if (!state->product || !state->product->recipe ||
        !ojb_executor_for(&runner->recipe->test_executor)->takes_files)
        return true;
    /* Watching may disturb a test, so one run stands for all until a build changes something. */
    task->outside_changed_at = ojb_outside_changed_at(state_folder(runner), runner->recipe);
    if (task->outside_changed_at == state->outside_checked_at)
        return true;
    g_autoptr(OjbOutside) outside = open_record(runner, error);
    if (!outside)
        return false;
    g_autoptr(OjbPathMap) differences = ojb_outside_differences(outside, state->product->dir);
    if (g_hash_table_size(differences) > 0)
        return ojb_footprint_arrange(task->job, 0, differences, NULL, error);
    state->outside_checked_at = task->outside_changed_at;
    return true;
}

bool ojb_watch_check_test(const OjbRunner *runner, const OjbTask *task, const OjbJobResult *result,
                          GError **error)
{
    OjbPointState *state = task->state;
    g_autoptr(OjbFootprint) footprint = ojb_footprint_read(task->job->dir, runner->recipe->dir);

    ojb_footprint_remove(task->job->dir);
    if (!footprint || !state->product)
        return true;
    g_autoptr(OjbOutside) outside = open_record(runner, error);
    if (!outside)
        return false;
    g_autofree char *file = ojb_outside_misused(outside, footprint, state->product->dir);
    if (file)
        return ojb_fail_usage(error,
                              "the test of %s uses '%s', which builds write outside their "
                              "workspace, so it would test another commit's build. Install inside "
                              "the workspace, as with a prefix below $OJB_WORKSPACE, have the test "
                              "use $OJB_PRODUCT, and go on with 'ojbisect resume --recipe FILE'",
                              state->label, file);
    if (task->kind == OJB_TASK_RUN && result &&
        g_array_index(result->parts, OjbJobPart, 0).end != OJB_END_LOST)
        state->outside_checked_at = task->outside_changed_at;
    return true;
}
