#include "ojbisect/git/workspace.h"

#include "lfs.h"
#include "ojbisect/base/files.h"
#include "patch.h"
#include "repository.h"
#include "submodule.h"
#include "worktree.h"

/* What one folder is to hold. */
typedef struct {
    OjbClone *clone;
    const OjbComponent *component; /* that it is, or is a submodule of */
    const char *path;              /* in the workspace */
    const char *prefix;            /* in the component: "" unless it is a submodule */
    const char *commit;
    const GPtrArray *patches;
} Part;

/* The places of the components inside a part, relative to it. The strings are the recipe's. */
static GPtrArray *nested_paths(const OjbRecipe *recipe, const Part *part)
{
    g_autofree char *prefix =
        strcmp(part->path, ".") == 0 ? g_strdup("") : g_strconcat(part->path, "/", NULL);
    GPtrArray *paths = g_ptr_array_new();

    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *other = recipe->components->pdata[i];

        if (g_str_has_prefix(other->path, prefix) && strcmp(other->path, part->path) != 0)
            g_ptr_array_add(paths, other->path + strlen(prefix));
    }
    return paths;
}

/* What a tree has in a nested component's way: anything at its path, or no folder above it. */
static char *find_obstacle(const git_tree *tree, const char *path)
{
    for (const char *end = path;; end++) {
        end = strchrnul(end, '/');

        g_autofree char *prefix = g_strndup(path, (size_t)(end - path));
        g_autoptr(git_tree_entry) entry = NULL;
        if (git_tree_entry_bypath(&entry, tree, prefix) < 0)
            return NULL;
        if (!*end || git_tree_entry_type(entry) != GIT_OBJECT_TREE)
            return g_steal_pointer(&prefix);
    }
}

/* A nested component replaces the copy or submodule that the outer one has in its place. */
static bool make_room(const OjbClone *clone, const GPtrArray *nested, git_oid *id, GError **error)
{
    for (unsigned i = 0; i < nested->len; i++) {
        g_autoptr(git_tree) tree = NULL;

        if (!ojb_clone_check(clone, git_tree_lookup(&tree, clone->repository, id), error))
            return false;

        g_autofree char *obstacle = find_obstacle(tree, nested->pdata[i]);
        const git_tree_update removal = {.action = GIT_TREE_UPDATE_REMOVE, .path = obstacle};
        if (obstacle &&
            !ojb_clone_check(
                clone, git_tree_create_updated(id, clone->repository, tree, 1, &removal), error))
            return false;
    }
    return true;
}

/* The patched tree goes into our clone, where libgit2 can read it. */
static bool patch_tree(const Part *part, const OjbWorktree *worktree, const git_commit *commit,
                       git_oid *tree, GError **error)
{
    g_autofree char *index = g_build_filename(worktree->git_dir, "ojbisect-index", NULL);
    g_autofree char *objects = g_build_filename(part->clone->git_dir, "objects", NULL);
    OjbGit git = ojb_worktree_git(worktree);

    git.index = index;
    git.objects = objects;
    return ojb_patches_apply(part->patches, commit, &git, tree, error);
}

/* A build may do without a patch, but a test that lacks its patch is another test. */
static char *heed_conflicts(OjbHistory *history, const Part *part)
{
    for (unsigned i = 0; i < part->patches->len; i++) {
        const OjbPatch *patch = part->patches->pdata[i];

        if (patch->conflict && part->component->role == OJB_ROLE_TEST)
            return g_strdup(patch->conflict);
        if (patch->conflict && g_hash_table_add(history->said, g_strdup(patch->path)))
            ojb_observer_note(history->observer, OJB_NOTE_WARNING,
                              "%s %.10s is built without a patch, as are other commits to which it "
                              "does not apply: %s",
                              part->component->name, part->commit, patch->conflict);
    }
    return NULL;
}

/* The commit existed when the candidate was made, so its absence is not a typing mistake. */
static git_commit *find_commit(const Part *part, GError **error)
{
    g_autoptr(GError) cause = NULL;
    git_commit *commit = ojb_clone_commit(part->clone, part->component->name, part->commit, &cause);

    if (g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE))
        ojb_fail_usage(error,
                       "commit %s of %s is no longer in '%s', whose history may have been "
                       "rewritten: fetch it back there, and try again",
                       part->commit, part->component->name, part->clone->label);
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return commit;
}

static bool check_out_submodules(OjbHistory *history, const char *root, const Part *outer,
                                 const git_oid *tree, GError **error);

static bool check_out(OjbHistory *history, const char *root, const Part *part, char **conflict,
                      GError **error)
{
    g_autofree char *folder = g_build_filename(root, part->path, NULL);
    g_autoptr(GPtrArray) nested = nested_paths(history->recipe, part);
    g_autoptr(git_commit) commit = find_commit(part, error);
    g_autoptr(OjbWorktree) worktree = commit ? ojb_worktree_open(part->clone, folder, error) : NULL;

    if (!worktree)
        return false;

    git_oid tree = *git_commit_tree_id(commit);
    if (!patch_tree(part, worktree, commit, &tree, error) ||
        !make_room(part->clone, nested, &tree, error))
        return false;
    *conflict = heed_conflicts(history, part);
    if (*conflict)
        return true;
    if (!ojb_worktree_checkout(worktree, git_commit_id(commit), &tree, error))
        return false;
    if (!ojb_lfs_bring(worktree, part->component, part->prefix, error))
        return false;
    return check_out_submodules(history, root, part, &tree, error);
}

/* A build without its sources fails or does something else, and either would blame a commit. */
static bool refuse_missing(const Part *part, const GError *cause, GError **error)
{
    const char *name = part->component->name;

    if (g_error_matches(cause, OJB_ERROR, OJB_ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_error_copy(cause));
        return false;
    }
    return ojb_fail_machine(error,
                            "cannot get the submodule '%s' of %s: %s. If the build and the test do "
                            "not need it, list it under components.%s.omit in the recipe",
                            part->prefix, name, cause->message, name);
}

static bool check_out_submodule(OjbHistory *history, const char *root, const Part *outer,
                                const OjbSubmodule *submodule, GError **error)
{
    g_autofree char *path = strcmp(outer->path, ".") == 0
                                ? g_strdup(submodule->path)
                                : g_build_filename(outer->path, submodule->path, NULL);
    g_autofree char *prefix = g_build_filename(outer->prefix, submodule->path, NULL);
    g_autoptr(GPtrArray) no_patches = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    char *no_conflict = NULL;

    if (ojb_component_omits(outer->component, prefix)) {
        g_autofree char *folder = g_build_filename(root, path, NULL);

        return ojb_tree_remove(folder, error) && ojb_folder_make(folder, error);
    }

    const Part part = {ojb_submodule_clone(history, submodule, &cause),
                       outer->component,
                       path,
                       prefix,
                       submodule->commit,
                       no_patches};
    return part.clone ? check_out(history, root, &part, &no_conflict, error)
                      : refuse_missing(&part, cause, error);
}

static bool check_out_submodules(OjbHistory *history, const char *root, const Part *outer,
                                 const git_oid *tree, GError **error)
{
    g_autoptr(GPtrArray) submodules = ojb_submodules_read(outer->clone, tree, error);

    for (unsigned i = 0; submodules && i < submodules->len; i++) {
        if (!check_out_submodule(history, root, outer, submodules->pdata[i], error))
            return false;
    }
    return submodules != NULL;
}

bool ojb_workspace_checkout(OjbHistory *history, const char *folder, const OjbCandidate *candidate,
                            OjbSources sources, char **conflict, GError **error)
{
    *conflict = NULL;
    if (!ojb_folder_make(folder, error))
        return false;
    for (unsigned i = 0; i < history->recipe->components->len && !*conflict; i++) {
        const OjbComponent *component = history->recipe->components->pdata[i];
        const char *commit = ojb_candidate_get(candidate, component->name);
        OjbRepository repository;

        if (!(sources & (component->role == OJB_ROLE_TEST ? OJB_SOURCES_TEST : OJB_SOURCES_BUILD)))
            continue;
        if (!commit)
            return ojb_fail_usage(error, "the candidate names no commit of '%s'", component->name);

        g_autoptr(GPtrArray) patches =
            ojb_patches_read((const char *const *)component->patches, error);
        if (!patches || !ojb_repository_open(history, component->name, &repository, error))
            return false;

        const Part part = {repository.clone, component, component->path, "", commit, patches};
        if (!check_out(history, folder, &part, conflict, error))
            return false;
    }
    return true;
}
