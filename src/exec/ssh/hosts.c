#include "hosts.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"

#include <math.h>
#include <unistd.h>

/* An unreachable host is passed over for this long. */
#define REST_SECONDS 300

static char *down_path(const OjbRemoteJob *remote)
{
    return g_build_filename(remote->records, "down", NULL);
}

double ojb_ssh_host_down_for(const OjbRemoteJob *remote)
{
    g_autofree char *path = down_path(remote);
    const gint64 since = ojb_file_changed_at(path);

    return since ? (double)g_get_real_time() / 1e6 - (double)since / 1e9 : INFINITY;
}

void ojb_ssh_host_set_down(const OjbRemoteJob *remote, bool down)
{
    g_autofree char *path = down_path(remote);

    if (down)
        g_file_set_contents(path, "", 0, NULL);
    else
        unlink(path);
}

/* Lower is better. Among hosts that are down, the one that was tried longest ago is next. */
static double rank(const OjbRemoteJob *remote)
{
    const OjbJob *job = remote->job;
    const double down_for = ojb_ssh_host_down_for(remote);

    if (job->placement.host)
        return strcmp(job->placement.host, remote->host) != 0;
    if (down_for < REST_SECONDS)
        return 2 + REST_SECONDS - down_for;
    return job->avoid_hosts && g_strv_contains((const char *const *)job->avoid_hosts, remote->host);
}

static GPtrArray *best_hosts(const OjbExecutorRecipe *where, const OjbJob *job)
{
    GPtrArray *best = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_remote_job_free);
    double lowest = INFINITY;

    for (char **host = where->hosts; *host; host++) {
        g_autoptr(OjbRemoteJob) remote = ojb_remote_job_new(where, job, *host);
        const double own = rank(remote);

        if (own < lowest)
            g_ptr_array_set_size(best, 0);
        if (own <= lowest)
            g_ptr_array_add(best, g_steal_pointer(&remote));
        lowest = MIN(lowest, own);
    }
    return best;
}

static bool take_seat(const OjbRemoteJob *remote, unsigned number, OjbLock **seat, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/seat-%u", remote->records, number);

    return ojb_folder_make(remote->records, error) &&
           ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, 0, seat, error);
}

OjbRemoteJob *ojb_ssh_choose_host(const OjbExecutorRecipe *where, const OjbJob *job, OjbLock **seat,
                                  GError **error)
{
    g_autoptr(GPtrArray) hosts = best_hosts(where, job);

    for (unsigned number = 1;; number++) {
        for (unsigned i = 0; i < hosts->len; i++) {
            /* Seat 0 is for exclusive jobs, which wait for whichever host is free first. */
            if (!take_seat(hosts->pdata[i], job->placement.exclusive ? 0 : number, seat, error))
                return NULL;
            if (*seat)
                return g_ptr_array_steal_index(hosts, i);
        }
        if (job->placement.exclusive && !ojb_sleep(0.05, error))
            return NULL;
    }
}
