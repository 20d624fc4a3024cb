/* From a site without a product to one with, or to the knowledge that it cannot have one. */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/units.h"
#include "ojbisect/net/http.h"
#include "ojbisect/prebuilt/prebuilt.h"
#include "ojbisect/product/key.h"
#include "ojbisect/product/shortage.h"

#define QUOTED_LINES 12

char *ojb_log_reference(const char *log)
{
    if (!log)
        return g_strdup("");
    g_autofree char *tail = ojb_file_tail(log, QUOTED_LINES);
    g_autoptr(GString) quoted = g_string_new(tail);

    g_string_replace(quoted, "\n", "\n  | ", 0);
    return g_strconcat("; see ", log, *tail ? ", which ends:\n  | " : "", quoted->str, NULL);
}

/* `task` and `part` are NULL where no command ran. */
static bool record(OjbLoop *loop, const OjbSite *site, const OjbTask *task, const OjbJobPart *part,
                   OjbBuilt outcome, const char *note, GError **error)
{
    const OjbBuildRecord build = {
        .question = loop->question->name,
        .point = site->name,
        .candidate = site->candidate,
        .key = site->key,
        .outcome = outcome,
        .executed = task != NULL,
        .note = note,
        .seconds = part ? part->seconds : 0,
        .host = part ? part->host : NULL,
        .log = part ? part->log : NULL,
    };

    return ojb_records_close_job(loop->probe->session, task ? task->id : 0, &build, NULL, 0, error);
}

/* `note` is NULL for a plain failure of the command. */
static bool give_up(OjbLoop *loop, OjbSite *site, const OjbTask *task, const OjbJobPart *part,
                    const char *note, GError **error)
{
    g_autofree char *why =
        part && !note ? g_strdup_printf("status %d", part->status) : g_strdup(note);
    const char *log = part ? part->log : NULL;

    /* It built for whoever saw it fail, so the recipe or the machine is the likelier cause. */
    if (site->vital) {
        g_autofree char *reference = ojb_log_reference(log);

        return record(loop, site, task, part, OJB_BUILT_ERROR, note, error) &&
               ojb_fail_machine(error, "cannot go on without %s, which does not build (%s)%s",
                                site->label, why, reference);
    }
    ojb_observer_note(loop->probe->observer, OJB_NOTE_STEP, "%s does not build (%s)%s%s",
                      site->label, why, log ? "; see " : "", log ? log : "");
    g_hash_table_add(loop->broken, g_strdup(site->key));
    ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_BROKEN);
    return record(loop, site, task, part, OJB_BUILT_BROKEN, note, error);
}

static bool publish(OjbLoop *loop, OjbSite *site, OjbDraft *draft, const char *url, GError **error)
{
    OjbProbe *probe = loop->probe;
    const bool imported = site->subject.url != NULL;
    g_autoptr(OjbCandidate) sources =
        ojb_candidate_of_role(probe->recipe, site->subject.candidate, OJB_ROLE_BUILD);
    const OjbProduct about = {
        .key = site->key,
        .url = (char *)url,
        .candidate = sources,
        .origin = (char *)(imported ? OJB_ORIGIN_LISTED : OJB_ORIGIN_BUILT),
        .recipe = imported ? NULL : probe->recipe_key,
    };
    OjbProduct *product = ojb_draft_publish(draft, probe->cache, &about, error);

    if (!product)
        return false;
    ojb_site_hold(loop, site, product);
    ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_READY);
    return ojb_probe_prune(probe, probe->recipe->storage.cache, error);
}

/* Tests on a farm need only an archive's link. */
static bool needs_files(const OjbProbe *probe)
{
    return ojb_executor_for(&probe->recipe->test_executor)->shares_files;
}

static bool fetch_artifact(const OjbProbe *probe, const char *url, OjbDraft *draft, GError **error)
{
    const OjbExecutorRecipe *farm = &probe->recipe->build_executor;
    g_autofree char *archive = g_build_filename(draft->scratch, "archive", NULL);
    g_autofree char *label = ojb_url_label(url);

    if (!needs_files(probe))
        return true;
    ojb_observer_note(probe->observer, OJB_NOTE_STEP, "downloading %s", label);
    return ojb_executor_for(farm)->download(farm, url, archive, error) &&
           ojb_draft_unpack(draft, archive, error);
}

/* A product that was made elsewhere is gone. Building it is left to the search's choice. */
static bool do_without(OjbLoop *loop, OjbSite *site, const char *why, GError **error)
{
    if (!ojb_recipe_can_build(loop->probe->recipe))
        return give_up(loop, site, NULL, NULL, why, error);
    ojb_observer_note(loop->probe->observer, OJB_NOTE_STEP, "%s has to be built: %s", site->label,
                      why);
    g_clear_pointer(&site->subject.key, g_free);
    g_clear_pointer(&site->subject.url, g_free);
    g_free(site->key);
    site->key = ojb_probe_key(loop->probe, &site->subject, error);
    ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_UNTRIED);
    return site->key != NULL;
}

static bool fetch_prebuilt(OjbLoop *loop, OjbSite *site, GError **error)
{
    const OjbProbe *probe = loop->probe;
    g_autoptr(GError) cause = NULL;
    g_autoptr(OjbDraft) draft =
        needs_files(probe)
            ? ojb_prebuilt_fetch(probe->cache, site->subject.url, probe->observer, &cause)
            : ojb_draft_new(probe->cache, &cause);

    if (draft)
        return publish(loop, site, draft, site->subject.url, error);
    /* Archives of nightlies expire, while an outage says nothing about this one. */
    if (g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE))
        return do_without(loop, site, cause->message, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static OjbWorkshop *take_workshop(const OjbProbe *probe, GError **error)
{
    /* A job that outlives us holds no lock, so its workspace cannot be one that others share. */
    const char *owner = ojb_executor_for(&probe->recipe->build_executor)->outlives_us
                            ? probe->session->dir
                            : ojb_store_folder(probe->session->store);
    g_autofree char *folder = g_build_filename(owner, OJB_STATE_WORKSPACES, NULL);

    return ojb_workshop_take(folder, probe->recipe_key, error);
}

/* `workshop` is that of a failed attempt, which it takes, or NULL. */
static bool attempt(OjbLoop *loop, OjbSite *site, OjbWorkshop *workshop, GError **error)
{
    const OjbProbe *probe = loop->probe;
    const OjbRecipe *recipe = probe->recipe;
    g_autoptr(OjbTask) task = ojb_task_new(OJB_TASK_BUILD, site);
    g_auto(OjbBuildPlan) plan = {0};

    if (ojb_executor_for(&recipe->build_executor)->shares_files) {
        task->workshop = workshop ? workshop : take_workshop(probe, error);
        if (!task->workshop || !ojb_workshop_prepare(task->workshop, probe->history, &recipe->build,
                                                     site->subject.candidate,
                                                     workshop || site->subject.clean, &plan, error))
            return false;
    }
    if (plan.conflict)
        return give_up(loop, site, NULL, NULL, plan.conflict, error);
    task->cleans = plan.cleans;
    if (!ojb_task_open(loop, task, 1, error))
        return false;

    OjbJob *job = task->job;
    const char *sources = task->workshop ? task->workshop->sources : NULL;
    job->cwd = g_strdup(sources ? sources : job->dir);
    job->commands = g_steal_pointer(&plan.commands);
    job->env =
        ojb_environment_end(ojb_environment_of_build(probe, site->subject.candidate, sources));
    job->timeout = recipe->build.timeout;
    return (!task->workshop || ojb_workshop_begin(task->workshop, job->dir, error)) &&
           ojb_task_launch(loop, &task, error);
}

bool ojb_build_start(OjbLoop *loop, OjbSite *site, GError **error)
{
    const OjbRecipe *recipe = loop->probe->recipe;
    g_autofree char *log = NULL;

    if (site->subject.url)
        return fetch_prebuilt(loop, site, error);
    if (site->subject.key)
        return do_without(loop, site, "its product has left the cache", error);
    if (!ojb_recipe_can_build(recipe))
        return give_up(loop, site, NULL, NULL, "there is no build command", error);
    if (!site->vital && !ojb_records_known_broken(loop->probe->session, site->key, &log, error))
        return false;
    if (log)
        return give_up(loop, site, NULL, &(OjbJobPart){.log = log}, "as an earlier session found",
                       error);
    return attempt(loop, site, NULL, error);
}

/* *missing is set if the build left no product. */
static bool collect(OjbLoop *loop, OjbTask *task, const OjbJobResult *result, char **missing,
                    GError **error)
{
    const OjbProbe *probe = loop->probe;
    g_autoptr(OjbDraft) draft = ojb_draft_new(probe->cache, error);

    if (!task->workshop && !result->artifact)
        *missing = g_strdup("it left no artifact");
    if (!draft || *missing)
        return draft != NULL;
    if (task->workshop
            ? !ojb_workshop_harvest(task->workshop, &probe->recipe->build, draft, missing, error)
            : !fetch_artifact(probe, result->artifact, draft, error))
        return false;
    return *missing || publish(loop, task->site, draft, result->artifact, error);
}

static bool failed(OjbLoop *loop, OjbTask *task, const OjbJobPart *part, const char *missing,
                   GError **error)
{
    OjbSite *site = task->site;
    const bool timed_out = part->end == OJB_END_TIMED_OUT;
    const char *note = timed_out ? "it timed out" : missing;
    const char *shortage = ojb_shortage_in(part);

    if (!shortage && ojb_probe_disk_is_full(loop->probe))
        shortage = "the disk is full";
    if (shortage) {
        g_autofree char *reference = ojb_log_reference(part->log);
        g_autofree char *way_out =
            site->vital || !loop->question->skippable
                ? g_strdup("")
                : g_strdup_printf("\nIf the commit is to blame: ojbisect skip --at %s",
                                  site->candidate);

        return record(loop, site, task, part, OJB_BUILT_ERROR, shortage, error) &&
               ojb_fail_machine(error, "the build of %s failed because %s%s%s", site->label,
                                shortage, reference, way_out);
    }
    if (task->workshop && !timed_out)
        ojb_workshop_end(task->workshop);
    if (!task->workshop || !loop->probe->recipe->build.clean || task->cleans)
        return give_up(loop, site, task, part, note, error);
    ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_UNTRIED);
    if (task->cancelled)
        return record(loop, site, task, part, OJB_BUILT_STOPPED, note, error);
    ojb_observer_note(loop->probe->observer, OJB_NOTE_STEP,
                      "%s did not build; trying once more after build.clean", site->label);
    return record(loop, site, task, part, OJB_BUILT_RETRIED, note, error) &&
           attempt(loop, site, g_steal_pointer(&task->workshop), error);
}

bool ojb_build_finish(OjbLoop *loop, OjbTask *task, const OjbJobResult *result, GError **error)
{
    OjbSite *site = task->site;
    const OjbJobPart *part = result ? &g_array_index(result->parts, OjbJobPart, 0) : NULL;
    g_autofree char *missing = NULL;

    if (!part || part->end == OJB_END_LOST) {
        ojb_policy_set_build(loop->policy, &site->point, OJB_BUILD_UNTRIED);
        return record(loop, site, task, part, part ? OJB_BUILT_ERROR : OJB_BUILT_STOPPED,
                      part ? part->note : NULL, error) &&
               (!part || ojb_loop_note_loss(loop, task, part->note, error));
    }
    loop->losses = 0;
    if (part->end != OJB_END_EXITED || part->status != 0)
        return failed(loop, task, part, NULL, error);
    /* Should this fail, the job stays open, and a resume collects it without building again. */
    if (!collect(loop, task, result, &missing, error))
        return false;
    if (missing)
        return failed(loop, task, part, missing, error);

    g_autofree char *took = ojb_duration_format(part->seconds);
    ojb_observer_note(loop->probe->observer, OJB_NOTE_STEP, "built %s in %s", site->label, took);
    ojb_mean_add(&loop->probe->build_seconds, part->seconds);
    if (!record(loop, site, task, part, OJB_BUILT, NULL, error))
        return false;
    if (task->workshop)
        ojb_workshop_end(task->workshop);
    return true;
}
