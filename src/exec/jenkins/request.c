#include "request.h"

#include "parameters.h"
#include "stop.h"

#include <errno.h>
#include <unistd.h>

#define NOTE "jenkins.json"
#define MERGED 303 /* the answer to a request that equals one that is waiting already */

void ojb_jenkins_request_load(OjbJenkinsRequest *request)
{
    g_autofree char *path = g_build_filename(request->job->dir, NOTE, NULL);
    g_autoptr(json_t) note = ojb_json_read(path, NULL);

    request->floor = ojb_json_get_count(note, "floor");
    request->item = ojb_json_get_count(note, "item");
    request->number = ojb_json_get_count(note, "number");
    request->repeated = json_is_true(json_object_get(note, "repeated"));
}

static bool save(const OjbJenkinsRequest *request, GError **error)
{
    g_autofree char *path = g_build_filename(request->job->dir, NOTE, NULL);
    g_autoptr(json_t) note = json_pack("{sI sI sI sb}", "floor", (json_int_t)request->floor, "item",
                                       (json_int_t)request->item, "number",
                                       (json_int_t)request->number, "repeated", request->repeated);

    return ojb_json_write(path, note, error);
}

/*
 * Jenkins merges equal requests that wait, and one build must not count for two jobs. So an item
 * belongs to the job that first makes a link of its name, beside the jobs' folders. `item` stays 0
 * if that was another.
 */
static bool claim(OjbJenkinsRequest *request, unsigned item, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(request->job->dir);
    g_autofree char *us = g_path_get_basename(request->job->dir);
    g_autofree char *link =
        g_strdup_printf("%s/.jenkins-%x-%u", folder, g_str_hash(request->jenkins->job_url), item);

    if (symlink(us, link) != 0 && errno != EEXIST)
        return ojb_fail_errno(error, "cannot make '%s'", link);
    g_autofree char *owner = g_file_read_link(link, NULL);
    if (g_strcmp0(owner, us) == 0)
        request->item = item;
    return save(request, error);
}

/* The ids, as unsigned, of the waiting items that ask this job for what we want. */
static GArray *waiting_twins(OjbJenkinsRequest *request, GError **error)
{
    g_autofree char *url = g_strconcat(request->jenkins->root, "queue/", NULL);
    g_autofree char *name = g_path_get_basename(request->jenkins->job);
    g_autoptr(json_t) queue =
        ojb_jenkins_get(request->jenkins, url, "items[id,task[name]," OJB_JENKINS_GIVEN "]", error);
    const json_t *items = json_object_get(queue, "items");

    if (!queue)
        return NULL;
    GArray *twins = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const unsigned id = ojb_json_get_count(item, "id");

        if (g_strcmp0(ojb_json_get_text(json_object_get(item, "task"), "name"), name) == 0 &&
            !ojb_jenkins_difference(item, request->form))
            g_array_append_val(twins, id);
    }
    return twins;
}

/* Finds the build of our item, or without an item any fitting one that no job has claimed. */
static bool search_builds(OjbJenkinsRequest *request, GError **error)
{
    g_autoptr(json_t) job = ojb_jenkins_get(request->jenkins, request->jenkins->job_url,
                                            "builds[number,queueId," OJB_JENKINS_GIVEN "]", error);
    const json_t *builds = json_object_get(job, "builds");

    for (size_t i = json_array_size(builds); i-- > 0;) {
        const json_t *build = json_array_get(builds, i);
        const unsigned number = ojb_json_get_count(build, "number");
        const unsigned item = ojb_json_get_count(build, "queueId");

        if (number < request->floor || ojb_jenkins_difference(build, request->form))
            continue;
        if (!request->item && !claim(request, item, error))
            return false;
        if (request->item && request->item == item) {
            request->number = number;
            return save(request, error);
        }
    }
    return job != NULL;
}

/* Looks for what became of a request whose answer we never saw. */
static bool recover(OjbJenkinsRequest *request, const GArray *twins, GError **error)
{
    for (unsigned i = 0; i < twins->len && !request->item; i++) {
        if (!claim(request, g_array_index(twins, unsigned, i), error))
            return false;
    }
    return request->item || search_builds(request, error);
}

static bool submit(OjbJenkinsRequest *request, GError **error)
{
    OjbJenkins *jenkins = request->jenkins;
    g_autofree char *url = g_strconcat(jenkins->job_url, "buildWithParameters?delay=0sec", NULL);
    g_autofree char *location = NULL;
    g_autoptr(json_t) declared =
        ojb_jenkins_get(jenkins, jenkins->job_url, "nextBuildNumber," OJB_JENKINS_DECLARED, error);

    if (!declared || !ojb_jenkins_accepts(request->where, declared, request->form, error))
        return false;
    request->floor = MAX(ojb_json_get_count(declared, "nextBuildNumber"), 1);
    if (!save(request, error))
        return false;
    /* A request that a signal cut short might reach the queue after we had looked for it. */
    jenkins->http->finish = true;
    const bool posted =
        ojb_jenkins_post(jenkins, url, (const char *const *)request->form, &location, error);
    jenkins->http->finish = false;
    if (!posted)
        return false;

    const char *id = location ? strstr(location, "queue/item/") : NULL;
    if (!id)
        return ojb_fail_machine(error, "Jenkins named no queue item for '%s'", jenkins->job);
    if (jenkins->status != MERGED)
        return claim(request, (unsigned)g_ascii_strtoull(id + strlen("queue/item/"), NULL, 10),
                     error);
    request->floor = 0;
    return save(request, error);
}

static bool enter_queue(OjbJenkinsRequest *request, bool may_request, GError **error)
{
    g_autoptr(GArray) twins = waiting_twins(request, error);

    if (!twins || (request->floor && !recover(request, twins, error)))
        return false;
    /*
     * Jenkins would merge our request into an equal one that is waiting, so ours waits until that
     * has started.
     */
    return request->item || twins->len > 0 || !may_request || submit(request, error);
}

static bool watch_item(OjbJenkinsRequest *request, GError **error)
{
    g_autofree char *url =
        g_strdup_printf("%squeue/item/%u/", request->jenkins->root, request->item);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) item = ojb_jenkins_get(
        request->jenkins, url, "cancelled,executable[number]," OJB_JENKINS_GIVEN, &cause);

    if (!item && request->jenkins->status != 404) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    /* An item is forgotten minutes after it starts, and after a crash its id may be another's. */
    if (!item || ojb_jenkins_difference(item, request->form)) {
        if (!search_builds(request, error))
            return false;
        request->lost = request->number ? NULL : "Jenkins has forgotten the request";
        return true;
    }
    if (json_is_true(json_object_get(item, "cancelled")))
        request->lost = "the request was cancelled in the Jenkins queue";
    request->number = ojb_json_get_count(json_object_get(item, "executable"), "number");
    return !request->number || save(request, error);
}

bool ojb_jenkins_request_advance(OjbJenkinsRequest *request, GError **error)
{
    if (!request->item && !enter_queue(request, true, error))
        return false;
    return !request->item || request->number || watch_item(request, error);
}

bool ojb_jenkins_request_repeat(OjbJenkinsRequest *request, GError **error)
{
    request->floor = request->item = request->number = 0;
    request->repeated = true;
    return save(request, error);
}

static bool withdraw(OjbJenkinsRequest *request, GError **error)
{
    g_autofree char *url =
        g_strdup_printf("%squeue/cancelItem?id=%u", request->jenkins->root, request->item);
    g_autoptr(GError) refusal = NULL;
    const bool posted = watch_item(request, &refusal) &&
                        (request->number || request->lost ||
                         ojb_jenkins_post(request->jenkins, url, NULL, NULL, &refusal));

    /* The item may have started meanwhile, which is one reason for a refusal. */
    if (!request->number && !request->lost)
        watch_item(request, NULL);
    if (posted || request->number || request->lost)
        return true;
    return ojb_fail_machine(error, "a request for '%s' is still in the Jenkins queue (%s)",
                            request->jenkins->job, refusal->message);
}

bool ojb_jenkins_request_cancel(OjbJenkinsRequest *request, GError **error)
{
    request->jenkins->http->finish = true;
    request->jenkins->http->timeout = 10;
    request->jenkins->http->patience = 0;
    request->lost = NULL;
    if (request->floor && !request->item)
        enter_queue(request, false, NULL);
    if (request->item && !request->number && !withdraw(request, error))
        return false;
    return !request->number || ojb_jenkins_stop(request->jenkins, request->number,
                                                request->job->repeats, request->where->poll, error);
}
