/* Gets a point its product by building or downloading it, or finds that it cannot have one. */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/units.h"
#include "ojbisect/builds/key.h"
#include "ojbisect/builds/prebuilt.h"
#include "ojbisect/builds/resource_errors.h"
#include "ojbisect/recipe/credentials.h"
#include "ojbisect/recipe/listed_build.h"

#include <math.h>

/* Each new try of a clean build is kept from more, but it may also have left more behind. */
#define MAX_REJECTED 4

/* `task` and `part` are NULL where no command ran. */
static bool record(OjbLoop *loop, const OjbPointState *state, const OjbTask *task,
                   const OjbJobPart *part, OjbBuilt outcome, const char *note, GError **error)
{
    const OjbBuildRecord build = {
        .question = loop->question->name,
        .point = state->name,
        .candidate = state->candidate,
        .key = state->key,
        .outcome = outcome,
        .executed = task != NULL,
        .note = note,
        .seconds = part ? part->seconds : 0,
        .host = part ? part->host : NULL,
        .log = part ? part->log : NULL,
    };

    return ojb_records_close_job(loop->runner->session, task ? task->id : 0, &build, NULL, 0,
                                 error);
}

/* `note` is NULL for a plain failure of the command. */
static bool give_up(OjbLoop *loop, OjbPointState *state, const OjbTask *task,
                    const OjbJobPart *part, const char *note, GError **error)
{
    g_autofree char *why =
        part && !note ? g_strdup_printf("status %d", part->status) : g_strdup(note);
    const char *log = part ? part->log : NULL;

    /*
     * Somebody built this commit and saw it fail, so the recipe or the machine is the likelier
     * cause.
     */
    if (state->required) {
        g_autofree char *reference = ojb_log_reference(log);

        return record(loop, state, task, part, OJB_BUILT_ERROR, note, error) &&
               ojb_fail_machine(error,
                                "cannot go on without %s, which does not build (%s)%s\nTo find "
                                "what broke the build, hunt with the build as the test: ojbisect "
                                "GOOD..BAD -- COMMAND",
                                state->label, why, reference);
    }
    ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP, "%s does not build (%s)%s%s",
                      state->label, why, log ? "; see " : "", log ? log : "");
    loop->runner->health.failed_builds += task != NULL;
    g_hash_table_add(loop->broken, g_strdup(state->key));
    ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_BROKEN);
    return record(loop, state, task, part, OJB_BUILT_BROKEN, note, error);
}

/* `about` gives its URLs, and its commits if they may differ from the candidate's. */
static bool publish(OjbLoop *loop, OjbPointState *state, OjbDraft *draft, OjbProduct about,
                    GError **error)
{
    OjbRunner *runner = loop->runner;
    const bool imported = state->spec.url != NULL;
    g_autoptr(OjbCandidate) sources =
        ojb_candidate_of_role(runner->recipe, state->spec.candidate, OJB_ROLE_BUILD);

    about.key = state->key;
    about.candidate = about.candidate ? about.candidate : sources;
    about.origin = (char *)(imported ? OJB_ORIGIN_LISTED : OJB_ORIGIN_BUILT);
    about.recipe = imported ? NULL : runner->recipe_key;
    OjbProduct *product = ojb_draft_publish(draft, runner->cache, &about, error);
    if (!product)
        return false;
    ojb_point_state_hold(loop, state, product);
    ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_READY);
    return ojb_runner_prune(runner, runner->recipe->storage.cache, error);
}

/* Tests on a farm need only an archive's link. */
static bool needs_files(const OjbRunner *runner)
{
    return ojb_executor_for(&runner->recipe->test_executor)->takes_files;
}

static bool fetch_artifact(const OjbRunner *runner, const OjbJobResult *result, OjbDraft *draft,
                           GError **error)
{
    const char *url = result->artifact;
    const OjbExecutorRecipe *farm = &runner->recipe->build_executor;
    g_autofree char *archive = g_build_filename(draft->scratch, "archive", NULL);
    g_autofree char *label = ojb_url_label(url);

    if (!needs_files(runner))
        return true;
    ojb_observer_note(runner->observer, OJB_NOTE_STEP, "downloading %s", label);
    if (!ojb_executor_for(farm)->download(farm, url, archive, error) ||
        !ojb_draft_unpack(draft, archive, error))
        return false;
    return !result->test_image ||
           ojb_draft_fetch_extra(draft, OJB_EXTRA_TEST_IMAGE, result->test_image, runner->recipe,
                                 runner->observer, error);
}

/* A prebuilt product is gone. The search decides whether that point is worth a build. */
static bool do_without(OjbLoop *loop, OjbPointState *state, const char *why, GError **error)
{
    if (!ojb_recipe_can_build(loop->runner->recipe))
        return give_up(loop, state, NULL, NULL, why, error);
    ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP, "%s has to be built: %s", state->label,
                      why);
    g_clear_pointer(&state->spec.key, g_free);
    g_clear_pointer(&state->spec.url, g_free);
    g_free(state->key);
    state->key = ojb_runner_key(loop->runner, &state->spec, error);
    ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_UNTRIED);
    return state->key != NULL;
}

static bool link_is_gone(const OjbRunner *runner, const char *url)
{
    g_autoptr(OjbHttp) http = ojb_recipe_http(runner->recipe, NULL);

    http->retries = 0;
    http->timeout = 10; /* seconds; the whole loop waits for the answer */
    return ojb_http_is_gone(http, url);
}

bool ojb_build_drop_expired(OjbLoop *loop, OjbPointState *state, bool *expired, GError **error)
{
    const OjbRunner *runner = loop->runner;
    const OjbProduct *product = state->product;

    *expired = product && !product->path && !runner->links_are_hidden &&
               link_is_gone(runner, product->url);
    if (!*expired)
        return true;
    if (!ojb_cache_drop_link(runner->cache, product, error))
        return false;
    g_clear_pointer(&state->product, ojb_product_free);
    g_ptr_array_remove(loop->holding, state);
    return do_without(loop, state, "its archive has expired", error);
}

/* `listed` may be NULL. */
static OjbDraft *fetch_listed(const OjbRunner *runner, const char *url,
                              const OjbListedBuild *listed, GError **error)
{
    if (!needs_files(runner))
        return ojb_draft_new(runner->cache, error);
    g_autoptr(OjbDraft) draft =
        ojb_prebuilt_fetch(runner->cache, url, runner->recipe, runner->observer, error);

    for (unsigned i = 0; draft && listed && i < listed->extras->len; i++) {
        const OjbPair *extra = listed->extras->pdata[i];

        if (!ojb_draft_fetch_extra(draft, extra->name, extra->value, runner->recipe,
                                   runner->observer, error))
            return NULL;
    }
    return g_steal_pointer(&draft);
}

static bool fetch_prebuilt(OjbLoop *loop, OjbPointState *state, GError **error)
{
    const OjbRunner *runner = loop->runner;
    g_autoptr(GError) cause = NULL;
    g_autoptr(OjbListedBuild) listed = ojb_listed_build_find(runner->recipe, state->spec.url);
    g_autoptr(OjbDraft) draft = fetch_listed(runner, state->spec.url, listed, &cause);
    OjbProduct about = {.url = state->spec.url};

    if (listed) {
        about.candidate = listed->commits;
        about.test_image_url = (char *)ojb_pairs_get(listed->extras, OJB_EXTRA_TEST_IMAGE);
    }
    if (draft)
        return publish(loop, state, draft, about, error);
    /*
     * A missing archive has expired for good. An outage may pass, so it does not rule the archive
     * out.
     */
    if (g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE))
        return do_without(loop, state, cause->message, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static OjbBuildWorkspace *take_workspace(const OjbRunner *runner, GError **error)
{
    /* A job that outlives us holds no lock, so its workspace cannot be one that others share. */
    const char *owner = ojb_executor_for(&runner->recipe->build_executor)->outlives_us
                            ? runner->session->dir
                            : ojb_store_folder(runner->session->store);
    g_autofree char *folder = ojb_path_workspaces(owner);

    return ojb_build_workspace_take(folder, runner->recipe_key, error);
}

static GStrv products_of(const OjbRecipe *recipe)
{
    const OjbBuildRecipe *build = &recipe->build;
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();

    g_strv_builder_add(globs, build->product && !recipe->test.in_tree ? build->product : ".");
    for (unsigned i = 0; i < build->extras->len; i++)
        g_strv_builder_add(globs, ((const OjbPair *)build->extras->pdata[i])->value);
    return g_strv_builder_end(globs);
}

/*
 * `build_workspace` is that of an earlier attempt, which it takes, or NULL. `hides` is as for
 * ojb_watch_build().
 */
static bool attempt(OjbLoop *loop, OjbPointState *state, OjbBuildWorkspace *build_workspace,
                    OjbBuildStart start, bool hides, GError **error)
{
    const OjbRunner *runner = loop->runner;
    const OjbRecipe *recipe = runner->recipe;
    g_autoptr(OjbTask) task = ojb_task_new(OJB_TASK_BUILD, state);
    /* A farm with commands of its own has its own workspaces, and clears them. */
    g_auto(OjbBuildPlan) plan = {.start = OJB_START_EMPTY};

    if (ojb_executor_for(&recipe->build_executor)->takes_files) {
        task->build_workspace = build_workspace ? build_workspace : take_workspace(runner, error);
        if (!task->build_workspace ||
            !ojb_watch_learn_unfinished(runner, task->build_workspace, error) ||
            !ojb_build_workspace_prepare(task->build_workspace, runner->history, &recipe->build,
                                         state->spec.candidate, start, &plan, error))
            return false;
    }
    if (plan.conflict)
        return give_up(loop, state, NULL, NULL, plan.conflict, error);
    task->start = plan.start;
    if (!ojb_task_open(loop, task, 1, error))
        return false;

    OjbJob *job = task->job;
    const char *sources = task->build_workspace ? task->build_workspace->sources : NULL;
    job->cwd = g_strdup(sources ? sources : job->dir);
    job->commands = g_steal_pointer(&plan.commands);
    job->env =
        ojb_environment_end(ojb_environment_of_build(runner, state->spec.candidate, sources));
    job->timeout = recipe->build.timeout;
    job->products = products_of(recipe);
    job->reads = g_strdupv(recipe->build.inputs);
    job->writes = g_strdupv((char **)OJB_ARGV(sources));
    if (task->build_workspace &&
        (!ojb_watch_build(runner, task, hides, error) ||
         !ojb_build_workspace_begin(task->build_workspace, job->dir, error)))
        return false;
    return ojb_task_launch(loop, &task, error);
}

bool ojb_build_start(OjbLoop *loop, OjbPointState *state, GError **error)
{
    const OjbRecipe *recipe = loop->runner->recipe;
    g_autofree char *log = NULL;

    if (state->spec.url)
        return fetch_prebuilt(loop, state, error);
    if (state->spec.key)
        return do_without(loop, state, "its build is no longer in the cache", error);
    if (!ojb_recipe_can_build(recipe))
        return give_up(loop, state, NULL, NULL, "there is no build command", error);
    if (!state->required && !loop->runner->retrying &&
        !ojb_records_known_broken(loop->runner->session, state->key, &log, error))
        return false;
    if (log)
        return give_up(loop, state, NULL, &(OjbJobPart){.log = log},
                       "known from an earlier attempt", error);
    return attempt(loop, state, NULL,
                   state->spec.clean || loop->runner->retrying ? OJB_START_EMPTY
                                                               : OJB_START_INCREMENTAL,
                   state->spec.clean, error);
}

static bool save_view(const OjbWatchedBuild *watched, const OjbDraft *draft, GError **error)
{
    g_autofree char *entry = g_path_get_dirname(draft->product);

    return !watched->footprint || !watched->footprint->sums ||
           ojb_outside_save_view(watched->outside, watched->footprint, entry, error);
}

/* *missing is set if the build left no product. */
static bool collect(OjbLoop *loop, OjbTask *task, const OjbJobResult *result,
                    const OjbWatchedBuild *watched, char **missing, GError **error)
{
    const OjbRunner *runner = loop->runner;
    g_autoptr(OjbDraft) draft = ojb_draft_new(runner->cache, error);

    if (!task->build_workspace && !result->artifact)
        *missing = g_strdup("it left no artifact");
    if (!draft || *missing)
        return draft != NULL;
    const OjbBuildWorkspace fetched = {task->build_workspace ? task->build_workspace->dir : NULL,
                                       result->workspace};
    g_autofree char *fetched_files = g_build_filename(task->job->dir, OJB_JOB_FETCHED, NULL);
    if (task->build_workspace
            ? !ojb_build_workspace_harvest(result->workspace ? &fetched : task->build_workspace,
                                           runner->recipe, ojb_store_folder(runner->session->store),
                                           task->state->key, draft, missing, error)
            : !fetch_artifact(runner, result, draft, error))
        return false;
    ojb_tree_remove(fetched_files, NULL);
    /*
     * A server may answer 404 to clients that have not logged in, and every new build would then
     * look expired.
     */
    if (!needs_files(runner) && !runner->links_are_hidden &&
        link_is_gone(runner, result->artifact)) {
        loop->runner->links_are_hidden = true;
        ojb_observer_note(runner->observer, OJB_NOTE_WARNING,
                          "the server denies having a new build's archive, so expired archives "
                          "cannot be recognized; set $ARTIFACTORY_URL and $ARTIFACTORY_TOKEN");
    }
    if (!save_view(watched, draft, error))
        return false;
    /* A build of the search may stand in for a deciding one if it owes nothing to other builds. */
    const bool is_clean = task->start == OJB_START_EMPTY && !watched->debt.place &&
                          (task->state->spec.clean || !watched->debt.is_unsure);
    const OjbProduct about = {.url = result->artifact,
                              .test_image_url = result->test_image,
                              .clean_in = is_clean ? runner->identity : NULL};
    return *missing || publish(loop, task->state, draft, about, error);
}

/* `note` is for the record, and may be NULL. */
static bool retry(OjbLoop *loop, OjbTask *task, const OjbJobPart *part, const char *note,
                  OjbBuildStart start, bool hides, GError **error)
{
    OjbPointState *state = task->state;

    ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_UNTRIED);
    if (task->cancelled)
        return record(loop, state, task, part, OJB_BUILT_STOPPED, note, error);
    return record(loop, state, task, part, OJB_BUILT_RETRIED, note, error) &&
           attempt(loop, state, g_steal_pointer(&task->build_workspace), start, hides, error);
}

/* A build that was meant to be clean saw more or less outside its workspace than it should. */
static bool reject(OjbLoop *loop, OjbTask *task, const OjbJobPart *part,
                   const OjbWatchedBuild *watched, GError **error)
{
    const char *note = "it depended on files outside its workspace";

    ojb_build_workspace_end(task->build_workspace);
    if (!watched->debt.is_new || ++task->state->rejected_builds > MAX_REJECTED)
        return record(loop, task->state, task, part, OJB_BUILT_ERROR, note, error) &&
               ojb_watch_refuse_build(watched, task->state->label, error);
    ojb_observer_note(
        loop->runner->observer, OJB_NOTE_STEP,
        watched->debt.is_lack
            ? "%s needs '%s'; building it again with that"
            : "%s used what other builds left in '%s'; building it again without that",
        task->state->label, watched->debt.place);
    return retry(loop, task, part, note, OJB_START_EMPTY, true, error);
}

static bool failed(OjbLoop *loop, OjbTask *task, const OjbJobPart *part,
                   const OjbWatchedBuild *watched, const char *missing, GError **error)
{
    OjbPointState *state = task->state;
    const bool timed_out = part->end == OJB_END_TIMED_OUT;
    const char *note = timed_out ? "it timed out" : missing;
    const char *resource_error = ojb_resource_error_in(part);

    if (!resource_error && ojb_runner_disk_is_full(loop->runner))
        resource_error = "the disk is full";
    if (resource_error) {
        g_autofree char *reference = ojb_log_reference(part->log);
        g_autofree char *way_out =
            state->required || !loop->question->skippable
                ? g_strdup("")
                : g_strdup_printf("\nIf the commit is to blame: ojbisect skip --at %s",
                                  state->candidate);

        return record(loop, state, task, part, OJB_BUILT_ERROR, resource_error, error) &&
               ojb_fail_machine(error, "the build of %s failed because %s%s%s", state->label,
                                resource_error, reference, way_out);
    }
    if (task->build_workspace && !timed_out)
        ojb_build_workspace_end(task->build_workspace);
    if (state->spec.clean && watched->debt.is_new)
        return reject(loop, task, part, watched, error);
    /* Programs that are not watched still see the real files, so hiding can break a sound build. */
    if (state->spec.clean && ojb_watch_hid_something(watched)) {
        ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP,
                          "%s did not build; trying once more with what earlier builds left "
                          "outside the workspace",
                          state->label);
        return retry(loop, task, part, note, OJB_START_EMPTY, false, error);
    }
    /* Earlier output may be the cause. Without build.clean, finding out costs a whole build. */
    if (task->start != OJB_START_INCREMENTAL || !task->build_workspace ||
        !(loop->runner->recipe->build.clean || state->required || ojb_stale_output_in(part->log)))
        return give_up(loop, state, task, part, note, error);
    if (!task->cancelled)
        ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP,
                          "%s did not build; trying once more from clean", state->label);
    return retry(loop, task, part, note, OJB_START_CLEANED, false, error);
}

static bool has_succeeded(const OjbJobResult *result)
{
    const OjbJobPart *part = result ? &g_array_index(result->parts, OjbJobPart, 0) : NULL;

    return part && part->end == OJB_END_EXITED && part->status == 0;
}

static bool finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result,
                   const OjbWatchedBuild *watched, GError **error)
{
    OjbPointState *state = task->state;
    const OjbJobPart *part = result ? &g_array_index(result->parts, OjbJobPart, 0) : NULL;
    g_autofree char *missing = NULL;

    if (!part || part->end == OJB_END_LOST) {
        ojb_policy_set_build(loop->policy, &state->point, OJB_BUILD_UNTRIED);
        return record(loop, state, task, part, part ? OJB_BUILT_ERROR : OJB_BUILT_STOPPED,
                      part ? part->note : NULL, error) &&
               (!part || ojb_task_note_loss(loop, task, part->note, error));
    }
    loop->losses = 0;
    const bool succeeded = has_succeeded(result);
    if (!ojb_pricing_note_build(loop->runner, task, succeeded ? part->seconds : NAN, error))
        return false;
    if (!succeeded)
        return failed(loop, task, part, watched, NULL, error);
    if (state->spec.clean && watched->debt.place)
        return reject(loop, task, part, watched, error);
    /* Should this fail, the job stays open, and a resume collects it without building again. */
    if (!collect(loop, task, result, watched, &missing, error))
        return false;
    if (missing)
        return failed(loop, task, part, watched, missing, error);

    g_autofree char *took = ojb_duration_format(part->seconds);
    ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP, "built %s in %s", state->label, took);
    loop->runner->health.failed_builds = 0;
    ojb_mean_add(&loop->runner->build_seconds, part->seconds);
    if (!record(loop, state, task, part, OJB_BUILT, NULL, error))
        return false;
    if (task->build_workspace)
        ojb_build_workspace_end(task->build_workspace);
    return true;
}

bool ojb_build_finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result, GError **error)
{
    g_auto(OjbWatchedBuild) watched = {0};

    if (!ojb_watch_learn(loop->runner, task, has_succeeded(result), &watched, error) ||
        !finish(loop, task, result, &watched, error))
        return false;
    ojb_footprint_remove(task->job->dir);
    return true;
}
