#include "ojbisect/git/authorship.h"

#include "repository.h"

#include "ojbisect/git/change.h"

void ojb_authorship_clear(OjbAuthorship *authorship)
{
    g_clear_pointer(&authorship->author, g_free);
    g_clear_pointer(&authorship->files, g_strfreev);
}

bool ojb_history_authorship(OjbHistory *history, const char *component, const char *commit,
                            OjbAuthorship *authorship, GError **error)
{
    OjbRepository repository;

    if (!ojb_repository_open(history, component, &repository, error))
        return false;
    g_autoptr(git_commit) found = ojb_repository_commit(&repository, commit, error);
    g_autoptr(git_commit) merged = NULL;
    if (!found)
        return false;
    const bool is_merge = git_commit_parent(&merged, found, 1) == 0;
    authorship->author = g_strdup(git_commit_author(is_merge ? merged : found)->name);
    authorship->time = git_commit_time(found);
    if (git_commit_parentcount(found) == 0)
        return true;
    g_autofree char *parent = g_strdup(git_oid_tostr_s(git_commit_parent_id(found, 0)));
    authorship->files =
        ojb_history_changed_files(history, component, (OjbChange){parent, commit}, error);
    return authorship->files != NULL;
}
