#include "ojbisect/git/dates.h"

#include "route.h"

bool ojb_history_look_up(OjbHistory *history, const char *component, const char *revision,
                         char **commit, GError **error)
{
    g_autoptr(GError) cause = NULL;
    OjbRepository repository;

    if (!ojb_repository_open(history, component, &repository, error))
        return false;
    *commit = ojb_history_resolve(history, component, revision, &cause);
    if (*commit || g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

OjbCandidate *ojb_history_at(OjbHistory *history, gint64 time, GError **error)
{
    g_autoptr(OjbCandidate) none = ojb_candidate_new();

    return ojb_history_fill(history, none, time, error);
}

static bool time_of(const OjbRepository *repository, const git_commit *commit, gint64 *time,
                    GError **error)
{
    const OjbComponent *component = repository->component;
    git_repository *owner = repository->clone->repository;
    g_autoptr(GError) cause = NULL;
    g_autoptr(git_commit) tip = ojb_clone_find(repository->clone, component->name,
                                               component->ref ? component->ref : "HEAD", &cause);
    g_autoptr(git_commit) base = NULL;
    git_oid id;

    if (g_error_matches(cause, OJB_ERROR, OJB_ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    /* A commit that shares nothing with the branch has only its own date. */
    if (tip && git_merge_base(&id, owner, git_commit_id(tip), git_commit_id(commit)) == 0)
        git_commit_lookup(&base, owner, &id);
    *time = git_commit_time(base ? base : commit);
    return true;
}

bool ojb_history_time_of(OjbHistory *history, const char *component, const char *revision,
                         gint64 *time, GError **error)
{
    OjbRepository repository;

    if (!ojb_repository_open(history, component, &repository, error))
        return false;
    g_autoptr(git_commit) commit = ojb_repository_commit(&repository, revision, error);
    return commit && time_of(&repository, commit, time, error);
}

bool ojb_history_period(OjbHistory *history, const GPtrArray *ranges, bool find_fix,
                        gint64 period[2], GError **error)
{
    period[0] = period[1] = 0;
    for (unsigned i = 0; i < ranges->len; i++) {
        g_autoptr(OjbRoute) route = ojb_route_find(history, ranges->pdata[i], find_fix, error);

        if (!route)
            return false;
        if (route->commits->len < 2 || route->repository.component->role != OJB_ROLE_BUILD)
            continue;
        for (unsigned end = 0; end < 2; end++) {
            gint64 time = 0;

            if (!time_of(&route->repository,
                         route->commits->pdata[end ? route->commits->len - 1 : 0], &time, error))
                return false;
            /* A quiet repository's commit stays current long after its date. */
            period[end] = MAX(period[end], time);
        }
    }
    return true;
}
