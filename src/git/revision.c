/* From what a user typed to a commit. */

#include "clone.h"

static bool is_full_sha(const char *revision)
{
    return ojb_sha_like(revision) && strlen(revision) == OJB_SHA_DIGITS;
}

static git_commit *lookup(const OjbClone *clone, const char *sha)
{
    g_autoptr(git_object) object = NULL;
    git_object *commit = NULL;
    git_oid id;

    if (!is_full_sha(sha) || git_oid_fromstr(&id, sha) < 0 ||
        git_object_lookup(&object, clone->repository, &id, GIT_OBJECT_ANY) < 0 ||
        git_object_peel(&commit, object, GIT_OBJECT_COMMIT) < 0)
        return NULL;
    return (git_commit *)commit;
}

/*
 * Git itself reads names, so that each means what it does to the user. They go through standard
 * input, where none can be an option. As with `git switch`, a remote's branch needs no prefix.
 */
static bool ask_git(const OjbClone *clone, const char *revision, git_commit **commit,
                    GError **error)
{
    g_autofree char *questions = g_strdup_printf("%s^{commit}\nrefs/remotes/upstream/%s^{commit}\n"
                                                 "refs/remotes/origin/%s^{commit}\n",
                                                 revision, revision, revision);
    g_auto(OjbProcessResult) result = {0};
    OjbGit git = ojb_clone_refs(clone);

    git.input = questions;
    if (!ojb_git_run(&git, OJB_ARGV("cat-file", "--batch-check=%(objectname)"), &result, error))
        return false;

    g_auto(GStrv) answers = g_strsplit(result.out, "\n", -1);
    for (char **answer = answers; *answer && !*commit; answer++)
        *commit = lookup(clone, *answer);
    return true;
}

static bool is_ambiguous(const OjbClone *clone, const char *revision)
{
    g_autoptr(git_object) object = NULL;
    git_oid id;

    return ojb_sha_like(revision) && git_oid_fromstrn(&id, revision, strlen(revision)) == 0 &&
           git_object_lookup_prefix(&object, clone->repository, &id, strlen(revision),
                                    GIT_OBJECT_ANY) == GIT_EAMBIGUOUS;
}

static const char *why_unknown(const OjbClone *clone, const char *revision)
{
    const OjbGit git = ojb_clone_refs(clone);
    g_autofree char *shallow = ojb_clone_shallow(clone);
    g_autofree char *refs = NULL;

    if (shallow)
        return ", which is a shallow clone (run 'git fetch --unshallow' there)";
    if (ojb_git_check(&git, OJB_ARGV("for-each-ref", "--count=1"), &refs, NULL) && !*refs)
        return ", which is empty";
    if (clone->source)
        return " (it may need a 'git fetch')";
    return ojb_sha_like(revision) ? " (only branches and tags are fetched; for a commit of a pull "
                                    "request or from before a force-push, use a local clone)"
                                  : "";
}

static void explain(OjbClone *clone, const char *component, const char *revision, GError **error)
{
    if (is_ambiguous(clone, revision))
        ojb_fail_usage(error, "ambiguous short SHA '%s' of %s in '%s': give more digits with --%s",
                       revision, component, clone->label, component);
    else if (!ojb_clone_accept_stale(clone, false, error))
        g_prefix_error(error, "revision '%s' of %s is not here yet: ", revision, component);
    else
        ojb_fail_usage(error,
                       "unknown revision '%s' of %s in '%s'%s: name a commit, tag or branch of "
                       "that repository with --%s",
                       revision, component, clone->label, why_unknown(clone, revision), component);
}

git_commit *ojb_clone_find(OjbClone *clone, const char *component, const char *revision,
                           GError **error)
{
    git_commit *commit = lookup(clone, revision);

    if (commit)
        return commit;
    if (!ojb_clone_refresh(clone, error))
        return NULL;
    if (is_full_sha(revision))
        commit = lookup(clone, revision);
    else if (!strpbrk(revision, "\r\n") && !ask_git(clone, revision, &commit, error))
        return NULL;
    if (!commit)
        explain(clone, component, revision, error);
    return commit;
}

git_commit *ojb_clone_commit(OjbClone *clone, const char *component, const char *revision,
                             GError **error)
{
    g_autoptr(git_commit) commit = ojb_clone_find(clone, component, revision, error);

    if (!commit)
        return NULL;

    const bool by_sha =
        is_full_sha(revision) || ojb_sha_matches(git_oid_tostr_s(git_commit_id(commit)), revision);
    return ojb_clone_accept_stale(clone, by_sha, error) ? g_steal_pointer(&commit) : NULL;
}
