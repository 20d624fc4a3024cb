#include "clone.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lock.h"
#include "web.h"

#include <math.h>

/* With unpackLimit a fetch is one pack, so a killed one leaves no commit without its files. */
static const char clone_config[] = "[core]\nrepositoryformatversion = 0\nbare = true\n"
                                   "[gc]\nauto = 0\npruneExpire = never\n"
                                   "[maintenance]\nauto = false\n"
                                   "[fetch]\nunpackLimit = 1\nfsckObjects = false\n"
                                   "writeCommitGraph = false\n"
                                   "[http]\nlowSpeedLimit = 1\nlowSpeedTime = 600\n";

void ojb_clone_free(OjbClone *clone)
{
    if (!clone)
        return;
    git_repository_free(clone->repository);
    g_clear_error(&clone->fetch_error);
    g_free(clone->location);
    g_free(clone->label);
    g_free(clone->git_dir);
    g_free(clone->source);
    g_free(clone->upstream);
    g_free(clone->remote);
    g_free(clone->lfs_url);
    g_free(clone->tags);
    g_free(clone->promisor);
    g_free(clone);
}

static OjbLock *lock_clone(const OjbClone *clone, GError **error)
{
    g_autofree char *path = g_strconcat(clone->git_dir, ".lock", NULL);
    OjbLock *lock = NULL;

    if (!ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, 2, &lock, error) || lock)
        return lock;
    ojb_observer_note(clone->observer, OJB_NOTE_STEP, "waiting for another process to fetch %s",
                      clone->label);
    return ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, INFINITY, &lock, error) ? lock : NULL;
}

/* Removes the locks and half-written packs of a killed git. The caller holds the clone's lock. */
static void sweep(const char *folder)
{
    g_auto(GStrv) names = ojb_folder_list(folder);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);

        if (g_str_has_suffix(*name, ".lock") || strcmp(*name, "packed-refs.new") == 0 ||
            (g_str_has_suffix(folder, "/objects/pack") && g_str_has_prefix(*name, "tmp_")))
            ojb_tree_remove(path, NULL);
        else if (g_file_test(path, G_FILE_TEST_IS_DIR))
            sweep(path);
    }
}

static bool fetch(const OjbClone *clone, const char *git_dir, const char *verb, GError **error)
{
    const OjbGit git = {.git_dir = git_dir, .remote = true, .user_settings = true};
    g_auto(OjbProcessResult) result = {0};

    /* HEAD is asked for by a pattern, because a remote need not have one. */
    if (!ojb_git_run(&git,
                     OJB_ARGV("fetch", "--quiet", "--prune", "--no-tags", "--update-shallow",
                              "--no-recurse-submodules", "--no-write-fetch-head", "--",
                              clone->location, "+refs/heads/*:refs/heads/*",
                              "+refs/tags/*:refs/tags/*", "+HEAD*:refs/ojbisect/HEAD*"),
                     &result, error))
        return false;
    /* For a remote without commits, git prints nothing and exits with 1. */
    if (result.status == 0 || (result.status == 1 && !*result.err))
        return true;
    if (strstr(result.err, "mismatched algorithms"))
        return ojb_fail_usage(error, "unsupported repository '%s': it uses SHA-256", clone->label);

    g_autofree char *said = ojb_git_complaint(&result);
    const bool missing = strstr(said, "not appear to be a git repo") || strstr(said, "' not found");
    ojb_error_set(error, missing ? OJB_ERROR_USAGE : OJB_ERROR_MACHINE, "cannot %s '%s': %s", verb,
                  clone->label, said);
    return false;
}

static bool lay_out(const OjbClone *clone, const char *git_dir, GError **error)
{
    g_autofree char *lender =
        clone->source ? g_build_filename(clone->source, "objects", NULL) : NULL;

    return ojb_git_dir_make(git_dir, clone_config, lender, error) &&
           ojb_git_dir_write(git_dir, "HEAD", "ref: refs/ojbisect/HEAD\n", error);
}

static bool download(OjbClone *clone, GError **error)
{
    g_autoptr(OjbLock) lock = lock_clone(clone, error);
    g_autofree char *draft = g_strconcat(clone->git_dir, ".part", NULL);

    if (!lock || g_file_test(clone->git_dir, G_FILE_TEST_IS_DIR))
        return lock != NULL;
    ojb_observer_note(clone->observer, OJB_NOTE_STEP, "cloning %s", clone->label);
    clone->fetched = ojb_tree_remove(draft, error) && lay_out(clone, draft, error) &&
                     fetch(clone, draft, "clone", error) &&
                     (rename(draft, clone->git_dir) == 0 ||
                      ojb_fail_errno(error, "cannot make '%s'", clone->git_dir));
    ojb_tree_remove(draft, NULL);
    return clone->fetched;
}

static bool open_repository(OjbClone *clone, GError **error)
{
    if (git_repository_open_bare(&clone->repository, clone->git_dir) < 0)
        return ojb_fail_machine(error, "cannot open our clone '%s', which may be removed: %s",
                                clone->git_dir, ojb_libgit_message());
    return true;
}

static char *clone_path(const char *folder, const OjbClone *clone)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, clone->label, -1);
    g_autofree char *name = g_path_get_basename(clone->label);

    if (g_str_has_suffix(name, ".git"))
        name[strlen(name) - strlen(".git")] = '\0';
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return g_strdup_printf("%s/%.40s-%.12s.git", folder, name, hash);
}

OjbClone *ojb_clone_open(const char *folder, const char *location, const OjbObserver *observer,
                         GError **error)
{
    g_autoptr(OjbClone) clone = g_new0(OjbClone, 1);

    ojb_libgit_start();
    clone->location = g_strdup(location);
    clone->label = ojb_web_redact(location);
    clone->git_dir = clone_path(folder, clone);
    clone->observer = observer;
    /* A file is a bundle, which git fetches from as from a URL. */
    if (g_path_is_absolute(location) && !g_file_test(location, G_FILE_TEST_IS_REGULAR)) {
        clone->fetched = true;
        if (!ojb_clone_inspect(clone, error) || !lay_out(clone, clone->git_dir, error))
            return NULL;
    } else {
        clone->upstream = g_strdup(clone->label);
        clone->remote = g_strdup(location);
        if (!g_file_test(clone->git_dir, G_FILE_TEST_IS_DIR) &&
            !(ojb_folder_make(folder, error) && download(clone, error)))
            return NULL;
    }
    return open_repository(clone, error) ? g_steal_pointer(&clone) : NULL;
}

bool ojb_clone_refresh(OjbClone *clone, GError **error)
{
    if (clone->fetched)
        return true;

    g_autoptr(OjbLock) lock = lock_clone(clone, error);
    if (!lock)
        return false;
    ojb_observer_note(clone->observer, OJB_NOTE_STEP, "fetching %s", clone->label);
    sweep(clone->git_dir);
    if (!fetch(clone, clone->git_dir, "fetch", &clone->fetch_error) &&
        g_error_matches(clone->fetch_error, OJB_ERROR, OJB_ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&clone->fetch_error));
        return false;
    }
    clone->fetched = true;
    g_clear_pointer(&clone->tags, g_free);
    return true;
}

static bool has_commit(const OjbClone *clone, const char *sha)
{
    g_autoptr(git_commit) commit = NULL;
    git_oid id;

    return git_oid_fromstr(&id, sha) == 0 &&
           git_commit_lookup(&commit, clone->repository, &id) == 0;
}

bool ojb_clone_obtain(OjbClone *clone, const char *sha, GError **error)
{
    const OjbGit git = {.git_dir = clone->git_dir, .remote = true, .user_settings = true};
    g_autofree char *refspec = g_strconcat(sha, ":refs/ojbisect/keep/", sha, NULL);
    g_auto(OjbProcessResult) ignored = {0};

    if (has_commit(clone, sha))
        return true;
    if (!ojb_clone_refresh(clone, error) || !ojb_clone_accept_stale(clone, false, error))
        return false;
    /* Most servers give a commit that only a pull request reaches, if it is asked for by name. */
    if (!clone->source && !has_commit(clone, sha)) {
        g_autoptr(OjbLock) lock = lock_clone(clone, error);

        if (!lock ||
            !ojb_git_run(&git,
                         OJB_ARGV("fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
                                  "--no-recurse-submodules", "--", clone->location, refspec),
                         &ignored, error))
            return false;
    }
    return has_commit(clone, sha) ||
           ojb_fail_machine(error, "its commit %.10s is not in '%s'", sha, clone->label);
}

const char *ojb_clone_tags(OjbClone *clone, GError **error)
{
    const OjbGit git = ojb_clone_refs(clone);

    if (!clone->tags &&
        !ojb_git_check(&git,
                       OJB_ARGV("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"),
                       &clone->tags, error))
        return NULL;
    return clone->tags;
}

bool ojb_clone_accept_stale(OjbClone *clone, bool enough, GError **error)
{
    if (!clone->fetch_error)
        return true;
    if (!enough)
        return ojb_fail_machine(error, "%s", clone->fetch_error->message);
    if (!clone->warned)
        ojb_observer_note(clone->observer, OJB_NOTE_WARNING, "using what was fetched earlier: %s",
                          clone->fetch_error->message);
    clone->warned = true;
    return true;
}

bool ojb_clone_keep(OjbClone *clone, const git_oid *commit, GError **error)
{
    g_autofree char *name = g_strconcat("refs/ojbisect/keep/", git_oid_tostr_s(commit), NULL);
    g_autofree char *text = g_strconcat(git_oid_tostr_s(commit), "\n", NULL);
    git_oid kept;

    if (git_reference_name_to_id(&kept, clone->repository, name) == 0)
        return true;

    g_autoptr(OjbLock) lock = lock_clone(clone, error);
    return lock && ojb_git_dir_write(clone->git_dir, name, text, error);
}

OjbGit ojb_clone_refs(const OjbClone *clone)
{
    return clone->source ? (OjbGit){.cwd = clone->location, .user_settings = true}
                         : (OjbGit){.git_dir = clone->git_dir};
}

char *ojb_clone_shallow(const OjbClone *clone)
{
    return ojb_git_dir_read(clone->source ? clone->source : clone->git_dir, "shallow");
}

bool ojb_clone_check(const OjbClone *clone, int code, GError **error)
{
    if (code >= 0)
        return true;

    g_autofree char *shallow = ojb_clone_shallow(clone);
    const bool missing = code == GIT_ENOTFOUND || strstr(ojb_libgit_message(), "not found");
    if (missing && shallow)
        return ojb_fail_usage(error,
                              "too little history in '%s': it is a shallow clone; run "
                              "'git fetch --unshallow' there",
                              clone->label);
    if (missing && clone->promisor)
        return ojb_fail_usage(error,
                              "missing objects in '%s': it is a partial clone; name a whole "
                              "clone or the URL as the repo",
                              clone->label);
    return ojb_fail_machine(error, "cannot work with our clone of '%s': %s", clone->label,
                            ojb_libgit_message());
}

char *ojb_clone_read_file(const OjbClone *clone, const git_commit *commit, const char *path,
                          GError **error)
{
    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_tree_entry) entry = NULL;
    g_autoptr(git_blob) blob = NULL;

    if (!ojb_clone_check(clone, git_commit_tree(&tree, commit), error) ||
        git_tree_entry_bypath(&entry, tree, path) < 0 ||
        git_tree_entry_type(entry) != GIT_OBJECT_BLOB ||
        !ojb_clone_check(clone, git_blob_lookup(&blob, clone->repository, git_tree_entry_id(entry)),
                         error))
        return NULL;
    return g_strndup(git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob));
}

git_diff *ojb_clone_diff(const OjbClone *clone, const git_commit *from, const git_commit *to,
                         GStrv pathspecs, GError **error)
{
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    g_autoptr(git_tree) before = NULL;
    g_autoptr(git_tree) after = NULL;
    git_diff *diff = NULL;

    options.flags = GIT_DIFF_INCLUDE_TYPECHANGE;
    options.pathspec = (git_strarray){pathspecs, pathspecs ? g_strv_length(pathspecs) : 0};

    int code = git_commit_tree(&before, from);
    if (code == 0)
        code = git_commit_tree(&after, to);
    if (code == 0)
        code = git_diff_tree_to_tree(&diff, clone->repository, before, after, &options);
    return ojb_clone_check(clone, code, error) ? diff : NULL;
}
