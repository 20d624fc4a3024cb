#include "ancestry.h"

typedef bool (*Test)(const git_commit *commit, const GPtrArray *others);

GPtrArray *ojb_commits_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)git_commit_free);
}

git_commit *ojb_commit_ref(git_commit *commit)
{
    git_commit *copy = NULL;

    git_commit_dup(&copy, commit);
    return copy;
}

bool ojb_commit_contains(const git_commit *commit, const git_commit *ancestor)
{
    return git_oid_equal(git_commit_id(commit), git_commit_id(ancestor)) ||
           git_graph_descendant_of(git_commit_owner(commit), git_commit_id(commit),
                                   git_commit_id(ancestor)) == 1;
}

bool ojb_commits_contain(const GPtrArray *commits, const git_commit *ancestor)
{
    for (unsigned i = 0; i < commits->len; i++) {
        if (ojb_commit_contains(commits->pdata[i], ancestor))
            return true;
    }
    return false;
}

bool ojb_commit_contains_any(const git_commit *commit, const GPtrArray *ancestors)
{
    for (unsigned i = 0; i < ancestors->len; i++) {
        if (ojb_commit_contains(commit, ancestors->pdata[i]))
            return true;
    }
    return false;
}

static bool is_unknown(const git_commit *commit, const GPtrArray *known)
{
    return !ojb_commits_contain(known, commit);
}

static bool is_between(const git_commit *commit, const GPtrArray *good)
{
    return ojb_commit_contains_any(commit, good) && is_unknown(commit, good);
}

static git_commit *last_of(const GPtrArray *commits)
{
    return commits->pdata[commits->len - 1];
}

/* Adds first parents until the list has that length or a root. Gives libgit2's result. */
static int extend(GPtrArray *line, unsigned length)
{
    while (line->len < length && git_commit_parentcount(last_of(line)) > 0) {
        git_commit *parent = NULL;
        const int code = git_commit_parent(&parent, last_of(line), 0);

        if (code < 0)
            return code;
        g_ptr_array_add(line, parent);
    }
    return 0;
}

/*
 * The tip and its first parents while they pass a test, which never passes again after it has
 * failed. Each test walks the graph, so the line grows by doubling and its end is bisected.
 */
static GPtrArray *first_parents_while(const OjbClone *clone, git_commit *tip, Test test,
                                      const GPtrArray *others, GError **error)
{
    g_autoptr(GPtrArray) line = ojb_commits_new();
    unsigned passed = 0;

    g_ptr_array_add(line, ojb_commit_ref(tip));
    while (passed < line->len && test(last_of(line), others)) {
        passed = line->len;

        /* The end of a shallow clone matters only once the line has come up to it. */
        const int code = extend(line, 2 * passed);
        if (passed == line->len && !ojb_clone_check(clone, code, error))
            return NULL;
    }
    for (unsigned failed = line->len - 1; passed < failed;) {
        const unsigned middle = passed + (failed - passed) / 2;

        if (test(line->pdata[middle], others))
            passed = middle + 1;
        else
            failed = middle;
    }
    g_ptr_array_set_size(line, (int)passed);
    return g_steal_pointer(&line);
}

GPtrArray *ojb_ancestry_line(const OjbClone *clone, git_commit *tip, const GPtrArray *known,
                             GError **error)
{
    return first_parents_while(clone, tip, is_unknown, known, error);
}

static git_commit *parent_towards(const OjbClone *clone, const git_commit *commit,
                                  const GPtrArray *good, GError **error)
{
    for (unsigned i = 0;; i++) {
        g_autoptr(git_commit) parent = NULL;

        if (!ojb_clone_check(clone, git_commit_parent(&parent, commit, i), error))
            return NULL;
        if (ojb_commit_contains_any(parent, good))
            return g_steal_pointer(&parent);
    }
}

GPtrArray *ojb_ancestry_path(const OjbClone *clone, git_commit *tip, const GPtrArray *good,
                             GError **error)
{
    g_autoptr(GPtrArray) path = ojb_commits_new();
    g_autoptr(git_commit) next = ojb_commit_ref(tip);

    while (is_between(next, good)) {
        GPtrArray *line = first_parents_while(clone, next, is_between, good, error);

        if (!line)
            return NULL;
        g_ptr_array_extend_and_steal(path, line);
        git_commit_free(next);
        next = parent_towards(clone, last_of(path), good, error);
        if (!next)
            return NULL;
    }
    g_ptr_array_add(path, g_steal_pointer(&next));
    return g_steal_pointer(&path);
}
