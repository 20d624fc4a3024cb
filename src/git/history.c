#include "ancestry.h"
#include "repository.h"

#include "ojbisect/store/store.h"

OjbHistory *ojb_history_open(const OjbRecipe *recipe, const char *state,
                             const OjbObserver *observer)
{
    g_autofree char *folder = ojb_path_clones(state);

    return ojb_history_new(recipe, folder, observer);
}

OjbHistory *ojb_history_new(const OjbRecipe *recipe, const char *folder,
                            const OjbObserver *observer)
{
    OjbHistory *history = g_new(OjbHistory, 1);

    *history = (OjbHistory){
        .recipe = recipe,
        .observer = observer,
        .folder = g_canonicalize_filename(folder, NULL),
        .clones =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)ojb_clone_free),
        .said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return history;
}

void ojb_history_free(OjbHistory *history)
{
    if (!history)
        return;
    g_hash_table_unref(history->clones);
    g_hash_table_unref(history->said);
    g_free(history->folder);
    g_free(history);
}

OjbClone *ojb_history_clone(OjbHistory *history, const char *location, GError **error)
{
    OjbClone *clone = g_hash_table_lookup(history->clones, location);

    if (!clone && (clone = ojb_clone_open(history->folder, location, history->observer, error)))
        g_hash_table_insert(history->clones, g_strdup(location), clone);
    return clone;
}

bool ojb_repository_open(OjbHistory *history, const char *component, OjbRepository *repository,
                         GError **error)
{
    repository->component = ojb_recipe_component(history->recipe, component);
    if (!repository->component)
        return ojb_fail_usage(error, "unknown component '%s': %s has none of that name", component,
                              history->recipe->source);
    repository->clone = ojb_history_clone(history, repository->component->repo, error);
    if (!repository->clone)
        g_prefix_error(error, "component %s: ", component);
    return repository->clone != NULL;
}

git_commit *ojb_repository_commit(const OjbRepository *repository, const char *revision,
                                  GError **error)
{
    return ojb_clone_commit(repository->clone, repository->component->name, revision, error);
}

git_commit *ojb_repository_pin(const OjbRepository *repository, const char *revision,
                               GError **error)
{
    g_autoptr(git_commit) commit = ojb_repository_commit(repository, revision, error);

    return commit && ojb_clone_keep(repository->clone, git_commit_id(commit), error)
               ? g_steal_pointer(&commit)
               : NULL;
}

static git_commit *pin(OjbHistory *history, const char *component, const char *revision,
                       GError **error)
{
    OjbRepository repository;

    return ojb_repository_open(history, component, &repository, error)
               ? ojb_repository_pin(&repository, revision, error)
               : NULL;
}

char *ojb_history_resolve(OjbHistory *history, const char *component, const char *revision,
                          GError **error)
{
    g_autoptr(git_commit) commit = pin(history, component, revision, error);

    return commit ? ojb_sha_text(git_commit_id(commit)) : NULL;
}

bool ojb_history_precedes(OjbHistory *history, const char *component, const char *a, const char *b,
                          bool by_date, bool *precedes, GError **error)
{
    g_autoptr(git_commit) one = pin(history, component, a, error);
    g_autoptr(git_commit) other = one ? pin(history, component, b, error) : NULL;

    if (!other)
        return false;
    *precedes = !ojb_commit_contains(one, other) &&
                (ojb_commit_contains(other, one) ||
                 (by_date && git_commit_time(one) < git_commit_time(other)));
    return true;
}

static char *commit_at_date(const OjbRepository *repository, gint64 date, GError **error)
{
    const OjbComponent *component = repository->component;
    OjbClone *clone = repository->clone;
    g_autoptr(git_commit) commit =
        ojb_clone_find(clone, component->name, component->ref ? component->ref : "HEAD", error);

    /* A branch that we have up to a later date needs no fetch. */
    if (!commit || !ojb_clone_accept_stale(clone, git_commit_time(commit) >= date, error))
        return NULL;
    while (git_commit_time(commit) > date && git_commit_parentcount(commit) > 0) {
        g_autoptr(git_commit) child = g_steal_pointer(&commit);

        if (!ojb_clone_check(clone, git_commit_parent(&commit, child, 0), error)) {
            g_prefix_error(
                error,
                "cannot find the commit of %s at the bad end's date (name one with --%s REV): ",
                component->name, component->name);
            return NULL;
        }
    }
    return ojb_clone_keep(clone, git_commit_id(commit), error) ? ojb_sha_text(git_commit_id(commit))
                                                               : NULL;
}

OjbCandidate *ojb_history_fill(OjbHistory *history, const OjbCandidate *pins, gint64 date,
                               GError **error)
{
    g_autoptr(OjbCandidate) candidate = ojb_candidate_new();

    for (unsigned i = 0; i < history->recipe->components->len; i++) {
        const OjbComponent *component = history->recipe->components->pdata[i];
        g_autofree char *sha = g_strdup(ojb_candidate_get(pins, component->name));
        OjbRepository repository;

        if (!sha && ojb_repository_open(history, component->name, &repository, error))
            sha = commit_at_date(&repository, date, error);
        if (!sha)
            return NULL;
        ojb_candidate_set(candidate, component->name, sha);
    }
    return g_steal_pointer(&candidate);
}

OjbCandidate *ojb_history_complete(OjbHistory *history, const OjbCandidate *pins, GError **error)
{
    g_autoptr(OjbCandidate) resolved = ojb_candidate_new();
    gint64 date = pins->count > 0 ? G_MININT64 : G_MAXINT64;

    for (unsigned i = 0; i < pins->count; i++) {
        const OjbPin *given = &pins->pins[i];
        g_autoptr(git_commit) commit = pin(history, given->component, given->commit, error);

        if (!commit)
            return NULL;
        date = MAX(date, git_commit_time(commit));
        ojb_candidate_set(resolved, given->component, git_oid_tostr_s(git_commit_id(commit)));
    }
    return ojb_history_fill(history, resolved, date, error);
}

bool ojb_history_is_published(OjbHistory *history, const char *component, const char *commit,
                              bool *published, GError **error)
{
    g_autoptr(git_commit) found = NULL;
    g_autofree char *refs = NULL;
    OjbRepository repository;

    if (!ojb_repository_open(history, component, &repository, error) ||
        !ojb_clone_refresh(repository.clone, error) ||
        !(found = ojb_repository_commit(&repository, commit, error)))
        return false;

    const OjbGit git = ojb_clone_refs(repository.clone);
    g_autofree char *sha = ojb_sha_text(git_commit_id(found));
    if (!ojb_git_check(&git,
                       OJB_ARGV("for-each-ref", "--format=%(refname)", "--contains", sha,
                                "refs/heads", "refs/tags", "refs/remotes"),
                       &refs, error))
        return false;
    /* People fetch pull requests to names such as origin/pr/12 and origin/pull/12/head. */
    *published = g_regex_match_simple("^refs/(?!remotes/(.*/)?(pr|pull)/\\d)", refs,
                                      G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    return *published || ojb_clone_accept_stale(repository.clone, false, error);
}

char *ojb_history_read_file(OjbHistory *history, const char *component, const char *commit,
                            const char *path, GError **error)
{
    g_autoptr(git_commit) found = NULL;
    OjbRepository repository;

    return ojb_repository_open(history, component, &repository, error) &&
                   (found = ojb_repository_commit(&repository, commit, error))
               ? ojb_clone_read_file(repository.clone, found, path, error)
               : NULL;
}
