#include "jenkins_ticket.h"

#include "jenkins_parameters.h"

#include <errno.h>
#include <unistd.h>

#define NOTE "jenkins.json"

void ojb_ticket_load(OjbTicket *ticket)
{
    g_autofree char *path = g_build_filename(ticket->job->dir, NOTE, NULL);
    g_autoptr(json_t) note = ojb_json_read(path, NULL);

    ticket->floor = ojb_json_get_count(note, "floor");
    ticket->item = ojb_json_get_count(note, "item");
    ticket->number = ojb_json_get_count(note, "number");
}

static bool save(const OjbTicket *ticket, GError **error)
{
    g_autofree char *path = g_build_filename(ticket->job->dir, NOTE, NULL);
    g_autoptr(json_t) note =
        json_pack("{sI sI sI}", "floor", (json_int_t)ticket->floor, "item",
                  (json_int_t)ticket->item, "number", (json_int_t)ticket->number);

    return ojb_json_write(path, note, error);
}

/*
 * Jenkins merges equal requests that wait, and one build must not count for two jobs. So an item
 * belongs to the job that first makes a link of its name, beside the jobs' folders. `item` stays 0
 * if that was another.
 */
static bool claim(OjbTicket *ticket, unsigned item, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(ticket->job->dir);
    g_autofree char *us = g_path_get_basename(ticket->job->dir);
    g_autofree char *link =
        g_strdup_printf("%s/.jenkins-%x-%u", folder, g_str_hash(ticket->jenkins->job_url), item);

    if (symlink(us, link) != 0 && errno != EEXIST)
        return ojb_fail_errno(error, "cannot make '%s'", link);
    g_autofree char *owner = g_file_read_link(link, NULL);
    if (g_strcmp0(owner, us) == 0)
        ticket->item = item;
    return save(ticket, error);
}

/* The ids, as unsigned, of the waiting items that ask this job for what we want. */
static GArray *waiting_twins(OjbTicket *ticket, GError **error)
{
    g_autofree char *url = g_strconcat(ticket->jenkins->root, "queue/", NULL);
    g_autofree char *name = g_path_get_basename(ticket->jenkins->job);
    g_autoptr(json_t) queue =
        ojb_jenkins_get(ticket->jenkins, url, "items[id,task[name]," OJB_JENKINS_GIVEN "]", error);
    const json_t *items = json_object_get(queue, "items");

    if (!queue)
        return NULL;
    GArray *twins = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const unsigned id = ojb_json_get_count(item, "id");

        if (g_strcmp0(ojb_json_get_text(json_object_get(item, "task"), "name"), name) == 0 &&
            !ojb_jenkins_difference(item, ticket->form))
            g_array_append_val(twins, id);
    }
    return twins;
}

/* Finds the build of our item, or without an item any fitting one that no job has claimed. */
static bool search_builds(OjbTicket *ticket, GError **error)
{
    g_autoptr(json_t) job = ojb_jenkins_get(ticket->jenkins, ticket->jenkins->job_url,
                                            "builds[number,queueId," OJB_JENKINS_GIVEN "]", error);
    const json_t *builds = json_object_get(job, "builds");

    for (size_t i = json_array_size(builds); i-- > 0;) {
        const json_t *build = json_array_get(builds, i);
        const unsigned number = ojb_json_get_count(build, "number");
        const unsigned item = ojb_json_get_count(build, "queueId");

        if (number < ticket->floor || ojb_jenkins_difference(build, ticket->form))
            continue;
        if (!ticket->item && !claim(ticket, item, error))
            return false;
        if (ticket->item && ticket->item == item) {
            ticket->number = number;
            return save(ticket, error);
        }
    }
    return job != NULL;
}

/* Looks for what became of a request whose answer we never saw. */
static bool recover(OjbTicket *ticket, const GArray *twins, GError **error)
{
    for (unsigned i = 0; i < twins->len && !ticket->item; i++) {
        if (!claim(ticket, g_array_index(twins, unsigned, i), error))
            return false;
    }
    return ticket->item || search_builds(ticket, error);
}

static bool request(OjbTicket *ticket, GError **error)
{
    OjbJenkins *jenkins = ticket->jenkins;
    g_autofree char *url = g_strconcat(jenkins->job_url, "buildWithParameters?delay=0sec", NULL);
    g_autofree char *location = NULL;
    g_autoptr(json_t) declared =
        ojb_jenkins_get(jenkins, jenkins->job_url, "nextBuildNumber," OJB_JENKINS_DECLARED, error);

    if (!declared || !ojb_jenkins_accepts(ticket->where, declared, ticket->form, error))
        return false;
    ticket->floor = MAX(ojb_json_get_count(declared, "nextBuildNumber"), 1);
    if (!save(ticket, error))
        return false;
    /* A request that a signal cut short might reach the queue after we had looked for it. */
    jenkins->http->finish = true;
    const bool posted =
        ojb_jenkins_post(jenkins, url, (const char *const *)ticket->form, &location, error);
    jenkins->http->finish = false;
    if (!posted)
        return false;

    const char *id = location ? strstr(location, "queue/item/") : NULL;
    if (!id)
        return ojb_fail_machine(error, "Jenkins named no queue item for '%s'", jenkins->job);
    /* Newer servers say with a 303 that the item was there before. */
    const guint64 item = g_ascii_strtoull(id + strlen("queue/item/"), NULL, 10);
    if (jenkins->status != 303 && !claim(ticket, (unsigned)item, error))
        return false;
    if (!ticket->item)
        ticket->floor = 0;
    return save(ticket, error);
}

static bool enter_queue(OjbTicket *ticket, bool may_request, GError **error)
{
    g_autoptr(GArray) twins = waiting_twins(ticket, error);

    if (!twins || (ticket->floor && !recover(ticket, twins, error)))
        return false;
    /* A twin would swallow our request, so that waits until the twin has started. */
    return ticket->item || twins->len > 0 || !may_request || request(ticket, error);
}

static bool watch_item(OjbTicket *ticket, GError **error)
{
    g_autofree char *url = g_strdup_printf("%squeue/item/%u/", ticket->jenkins->root, ticket->item);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) item = ojb_jenkins_get(
        ticket->jenkins, url, "cancelled,executable[number]," OJB_JENKINS_GIVEN, &cause);

    if (!item && ticket->jenkins->status != 404) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    /* An item is forgotten minutes after it starts, and after a crash its id may be another's. */
    if (!item || ojb_jenkins_difference(item, ticket->form)) {
        if (!search_builds(ticket, error))
            return false;
        ticket->lost = ticket->number ? NULL : "Jenkins has forgotten the request";
        return true;
    }
    if (json_is_true(json_object_get(item, "cancelled")))
        ticket->lost = "the request was cancelled in the Jenkins queue";
    ticket->number = ojb_json_get_count(json_object_get(item, "executable"), "number");
    return !ticket->number || save(ticket, error);
}

bool ojb_ticket_advance(OjbTicket *ticket, GError **error)
{
    if (!ticket->item && !enter_queue(ticket, true, error))
        return false;
    return !ticket->item || ticket->number || watch_item(ticket, error);
}

static void withdraw(OjbTicket *ticket)
{
    g_autofree char *url =
        g_strdup_printf("%squeue/cancelItem?id=%u", ticket->jenkins->root, ticket->item);

    if (!watch_item(ticket, NULL) || ticket->number || ticket->lost)
        return;
    /* Some servers answer a success with 404, and the item may have started meanwhile. */
    if (!ojb_jenkins_post(ticket->jenkins, url, NULL, NULL, NULL))
        g_debug("the item may still be waiting");
    watch_item(ticket, NULL);
}

void ojb_ticket_cancel(OjbTicket *ticket)
{
    ticket->jenkins->http->finish = true;
    ticket->jenkins->http->timeout = 10;
    ticket->jenkins->http->patience = 0;
    ticket->lost = NULL;
    if (ticket->floor && !ticket->item)
        enter_queue(ticket, false, NULL);
    if (ticket->item && !ticket->number)
        withdraw(ticket);
    if (!ticket->number)
        return;

    g_autofree char *url = g_strdup_printf("%s%u/stop", ticket->jenkins->job_url, ticket->number);
    if (!ojb_jenkins_post(ticket->jenkins, url, NULL, NULL, NULL))
        g_debug("the build may still be running");
}
