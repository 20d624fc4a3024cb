#include "ojbisect/git/graph.h"

#include "ancestry.h"
#include "combine.h"
#include "submodule.h"
#include "web.h"

struct OjbGraph {
    OjbHistory *history;
    OjbRepository repository; /* the clone is the submodule's, if it is one */
    /* The rest is NULL unless it is a submodule. */
    const OjbGraph *outer;
    char *onto;   /* the commit of `outer` in which its commits are tested */
    char *path;   /* in `outer` */
    char *prefix; /* in the component */
};

OjbGraph *ojb_graph_open(OjbHistory *history, const char *component, GError **error)
{
    OjbGraph graph = {history};

    return ojb_repository_open(history, component, &graph.repository, error)
               ? g_memdup2(&graph, sizeof graph)
               : NULL;
}

void ojb_graph_free(OjbGraph *graph)
{
    if (!graph)
        return;
    g_free(graph->onto);
    g_free(graph->path);
    g_free(graph->prefix);
    g_free(graph);
}

void ojb_commit_free(OjbCommit *commit)
{
    if (!commit)
        return;
    g_free(commit->sha);
    g_strfreev(commit->parents);
    g_free(commit->subject);
    g_free(commit);
}

static git_commit *find(const OjbGraph *graph, const char *sha, GError **error)
{
    return ojb_repository_commit(&graph->repository, sha, error);
}

static OjbCommit *describe(git_commit *found)
{
    const unsigned count = git_commit_parentcount(found);
    OjbCommit commit = {ojb_sha_text(git_commit_id(found)), g_new0(char *, count + 1),
                        ojb_commit_subject(found)};

    for (unsigned i = 0; i < count; i++)
        commit.parents[i] = ojb_sha_text(git_commit_parent_id(found, i));
    commit.pull_request = ojb_web_pull_request(commit.subject);
    return g_memdup2(&commit, sizeof commit);
}

OjbCommit *ojb_graph_commit(const OjbGraph *graph, const char *sha, GError **error)
{
    g_autoptr(git_commit) found = find(graph, sha, error);

    return found ? describe(found) : NULL;
}

GPtrArray *ojb_graph_line(const OjbGraph *graph, const char *tip, const char *const *known,
                          GError **error)
{
    g_autoptr(GPtrArray) limits = ojb_commits_new();

    for (; *known; known++) {
        git_commit *limit = find(graph, *known, error);

        if (!limit)
            return NULL;
        g_ptr_array_add(limits, limit);
    }

    g_autoptr(git_commit) start = find(graph, tip, error);
    g_autoptr(GPtrArray) line =
        start ? ojb_ancestry_line(graph->repository.clone, start, limits, error) : NULL;
    if (!line)
        return NULL;

    GPtrArray *commits = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_commit_free);
    for (unsigned i = line->len; i-- > 0;)
        g_ptr_array_add(commits, describe(line->pdata[i]));
    return commits;
}

bool ojb_graph_contains(const OjbGraph *graph, const char *commit, const char *ancestor)
{
    g_autoptr(git_commit) newer = find(graph, commit, NULL);
    g_autoptr(git_commit) older = find(graph, ancestor, NULL);

    return newer && older && ojb_commit_contains(newer, older);
}

bool ojb_graph_same_files(const OjbGraph *graph, const char *one, const char *other)
{
    g_autoptr(git_commit) first = find(graph, one, NULL);
    g_autoptr(git_commit) second = find(graph, other, NULL);

    return first && second && git_oid_equal(git_commit_tree_id(first), git_commit_tree_id(second));
}

bool ojb_graph_is_original(const OjbGraph *graph, const char *commit)
{
    g_autoptr(git_commit) found = find(graph, commit, NULL);

    return found && !graph->outer && !ojb_combine_made(found);
}

bool ojb_graph_touches(const OjbGraph *graph, OjbChange change, GStrv pathspecs)
{
    g_autoptr(git_commit) from = find(graph, change.from, NULL);
    g_autoptr(git_commit) to = find(graph, change.to, NULL);
    g_autoptr(git_diff) diff =
        from && to ? ojb_clone_diff(graph->repository.clone, from, to, pathspecs, NULL) : NULL;

    return !diff || git_diff_num_deltas(diff) > 0;
}

static char *sha_of(const git_commit *commit)
{
    return commit ? ojb_sha_text(git_commit_id(commit)) : NULL;
}

bool ojb_graph_merge(const OjbGraph *graph, const char *onto, const char *commit,
                     OjbOnConflict rule, char **made, GError **error)
{
    g_autoptr(git_commit) base = find(graph, onto, error);
    g_autoptr(git_commit) other = base ? find(graph, commit, error) : NULL;
    g_auto(OjbCombined) combined = {0};

    if (!other || !ojb_combine_merge(graph->repository.clone, base, other, rule, &combined, error))
        return false;
    *made = sha_of(combined.commit);
    return true;
}

bool ojb_graph_apply(const OjbGraph *graph, const char *onto, OjbChange change, OjbOnConflict rule,
                     char **made, GError **error)
{
    g_autoptr(git_commit) base = find(graph, onto, error);
    g_autoptr(git_commit) from = base ? find(graph, change.from, error) : NULL;
    g_autoptr(git_commit) to = from ? find(graph, change.to, error) : NULL;
    g_auto(OjbCombined) combined = {0};

    if (!to || !ojb_combine_apply(graph->repository.clone, base, from, to, rule, &combined, error))
        return false;
    *made = sha_of(combined.commit);
    return true;
}

static GPtrArray *submodules_at(const OjbGraph *graph, const char *sha, GError **error)
{
    g_autoptr(git_commit) commit = find(graph, sha, error);

    return commit ? ojb_submodules_read(graph->repository.clone, git_commit_tree_id(commit), error)
                  : NULL;
}

static const OjbSubmodule *submodule_named(const GPtrArray *submodules, const char *path)
{
    for (unsigned i = 0; i < submodules->len; i++) {
        if (strcmp(((const OjbSubmodule *)submodules->pdata[i])->path, path) == 0)
            return submodules->pdata[i];
    }
    return NULL;
}

static char *prefix_of(const OjbGraph *outer, const char *path)
{
    return g_build_filename(outer->prefix ? outer->prefix : "", path, NULL);
}

/* Whether the recipe omits it, or puts another component in its place. */
static bool stays_out(const OjbGraph *graph, const char *path)
{
    const OjbComponent *component = graph->repository.component;
    const GPtrArray *components = graph->history->recipe->components;
    g_autofree char *prefix = prefix_of(graph, path);
    g_autofree char *place =
        g_build_filename(strcmp(component->path, ".") == 0 ? "" : component->path, prefix, NULL);

    for (unsigned i = 0; i < components->len; i++) {
        if (strcmp(((const OjbComponent *)components->pdata[i])->path, place) == 0)
            return true;
    }
    return ojb_component_omits(component, prefix);
}

static void pin_move_free(void *data)
{
    OjbPinMove *move = data;

    g_free(move->path);
    g_free(move->from);
    g_free(move->to);
    g_free(move);
}

GPtrArray *ojb_graph_pin_moves(const OjbGraph *graph, OjbChange change, GError **error)
{
    g_autoptr(GPtrArray) before = submodules_at(graph, change.from, error);
    g_autoptr(GPtrArray) after = before ? submodules_at(graph, change.to, error) : NULL;

    if (!after)
        return NULL;

    GPtrArray *moves = g_ptr_array_new_with_free_func(pin_move_free);
    for (unsigned i = 0; i < after->len; i++) {
        const OjbSubmodule *new = after->pdata[i];
        const OjbSubmodule *old = submodule_named(before, new->path);

        /* One that moves to another repository has no commits between its pins. */
        if (!old || strcmp(old->commit, new->commit) == 0 || g_strcmp0(old->url, new->url) != 0 ||
            stays_out(graph, new->path))
            continue;

        const OjbPinMove move = {g_strdup(new->path), g_strdup(old->commit), g_strdup(new->commit)};
        g_ptr_array_add(moves, g_memdup2(&move, sizeof move));
    }
    return moves;
}

char *ojb_graph_repin(const OjbGraph *graph, const char *onto, const char *path, const char *pin,
                      GError **error)
{
    git_tree_update update = {
        .action = GIT_TREE_UPDATE_UPSERT, .filemode = GIT_FILEMODE_COMMIT, .path = path};
    OjbClone *clone = graph->repository.clone;
    g_autoptr(git_commit) base = find(graph, onto, error);
    g_autoptr(git_tree) tree = NULL;
    git_oid id;

    if (!base)
        return NULL;

    int code = git_oid_fromstr(&update.id, pin);
    if (code == 0)
        code = git_commit_tree(&tree, base);
    if (code == 0)
        code = git_tree_create_updated(&id, clone->repository, tree, 1, &update);
    if (!ojb_clone_check(clone, code, error))
        return NULL;
    if (git_oid_equal(&id, git_tree_id(tree)))
        return g_strdup(onto);

    g_autofree char *message = g_strdup_printf("Pin %s to %s\n", path, pin);
    g_autoptr(git_commit) made = ojb_combine_commit(clone, &id, message, base, NULL, error);
    return sha_of(made);
}

OjbGraph *ojb_graph_enter(const OjbGraph *outer, const char *onto, const OjbPinMove *move,
                          GError **error)
{
    g_autoptr(GPtrArray) submodules = submodules_at(outer, onto, error);

    if (!submodules)
        return NULL;

    /* The clone has to have both pins, and the user's own may lack either. */
    OjbSubmodule wanted = *submodule_named(submodules, move->path);
    wanted.commit = move->to;
    OjbClone *clone = ojb_submodule_clone(outer->history, &wanted, error);
    if (clone && !ojb_clone_obtain(clone, move->from, NULL)) {
        wanted.commit = move->from;
        clone = ojb_submodule_clone(outer->history, &wanted, error);
    }
    if (!clone || !ojb_clone_obtain(clone, move->to, error))
        return NULL;

    const OjbGraph graph = {
        outer->history,       {outer->repository.component, clone}, outer, g_strdup(onto),
        g_strdup(move->path), prefix_of(outer, move->path)};
    return g_memdup2(&graph, sizeof graph);
}

const char *ojb_graph_submodule(const OjbGraph *graph)
{
    return graph->prefix;
}

char *ojb_graph_lift(const OjbGraph *graph, const char *commit, GError **error)
{
    if (!graph->outer)
        return g_strdup(commit);

    g_autofree char *pinned =
        ojb_graph_repin(graph->outer, graph->onto, graph->path, commit, error);
    return pinned ? ojb_graph_lift(graph->outer, pinned, error) : NULL;
}
