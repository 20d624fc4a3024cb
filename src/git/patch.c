#include "patch.h"

#include "combine.h"
#include "ojbisect/base/files.h"
#include "ojbisect/git/patches.h"
#include "repository.h"

/*
 * We add this line to the message of a commit that we make, so that its SHA, and so its cache key,
 * differs.
 */
#define FORGOING_LINE "\nWithout-patch: %s\n"

static void patch_free(void *data)
{
    OjbPatch *patch = data;

    g_free(patch->text);
    g_free(patch->conflict);
    g_free(patch);
}

GPtrArray *ojb_patches_read(const char *const *paths, GError **error)
{
    static const char bom[] = "\xef\xbb\xbf";
    g_autoptr(GPtrArray) patches = g_ptr_array_new_with_free_func(patch_free);

    for (; *paths; paths++) {
        g_autoptr(GError) problem = NULL;
        g_autofree char *text = NULL;

        if (!g_file_get_contents(*paths, &text, NULL, &problem)) {
            ojb_fail_usage(error, "cannot read the patch '%s': %s", *paths, problem->message);
            return NULL;
        }

        const char *start = text + (g_str_has_prefix(text, bom) ? strlen(bom) : 0);
        const OjbPatch patch = {*paths,
                                g_strconcat(start, g_str_has_suffix(text, "\n") ? "" : "\n", NULL)};
        g_ptr_array_add(patches, g_memdup2(&patch, sizeof patch));
    }
    return g_steal_pointer(&patches);
}

/* The attempts at one patch. */
typedef struct {
    OjbGit git;
    bool applied;
    bool readable;   /* git could parse it */
    char *complaint; /* the first, but a readable patch's before any other */
} Attempts;

static void attempts_clear(Attempts *attempts)
{
    g_free(attempts->complaint);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempts, attempts_clear)

static bool attempt(Attempts *attempts, const char *const *options, GError **error)
{
    const char *args[8] = {"apply", "--cached", "--whitespace=nowarn"};
    g_auto(OjbProcessResult) result = {0};
    unsigned count = 3;

    while (*options)
        args[count++] = *options++;
    if (!ojb_git_run(&attempts->git, args, &result, error))
        return false;
    attempts->applied = result.status == 0;
    if (!attempts->readable && (result.status == 1 || !attempts->complaint)) {
        g_free(attempts->complaint);
        attempts->complaint = ojb_git_complaint(&result);
    }
    attempts->readable |= result.status == 1;
    if (result.status <= 1)
        return true;

    /*
     * Git exits with the same status for a malformed patch and for a full disk. The second is not a
     * conflict.
     */
    g_autofree char *complaint = ojb_git_complaint(&result);
    args[1] = "--numstat";
    return !ojb_git_check(&attempts->git, args, NULL, NULL) ||
           ojb_fail_machine(error, "git apply failed: %s", complaint);
}

static bool attempt_all(Attempts *attempts, const OjbPatch *patch, GError **error)
{
    /* The merge is last, as it leaves its conflicts in the index. */
    const char *const *ways[] = {(const char *const[]){NULL}, OJB_ARGV("--reverse", "--check"),
                                 OJB_ARGV("-p0"), OJB_ARGV("-p0", "--reverse", "--check"),
                                 OJB_ARGV("--3way")};
    g_autoptr(GString) plain = g_string_new(patch->text);
    const char *first_end = strchr(patch->text, '\n');

    /*
     * If even the first line ends in CRLF, an editor converted the patch, though the sources may
     * have CRLF too.
     */
    const bool converted = first_end > patch->text && first_end[-1] == '\r';
    if (converted)
        g_string_replace(plain, "\r\n", "\n", 0);
    for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        for (int as_saved = 0; as_saved <= converted && !attempts->applied; as_saved++) {
            attempts->git.input = as_saved ? patch->text : plain->str;
            if (!attempt(attempts, ways[way], error))
                return false;
        }
    }
    return true;
}

static bool write_tree(const OjbGit *git, git_oid *tree, GError **error)
{
    g_autofree char *sha = NULL;

    if (!ojb_git_check(git, OJB_ARGV("write-tree", "--missing-ok"), &sha, error))
        return false;
    return git_oid_fromstr(tree, sha) == 0 ||
           ojb_fail_machine(error, "git write-tree named no tree: '%s'", sha);
}

static bool apply(OjbPatch *patch, const OjbGit *git, git_oid *tree, GError **error)
{
    g_autofree char *lock = g_strconcat(git->index, ".lock", NULL);
    g_autofree char *before = ojb_sha_text(tree);
    g_auto(Attempts) attempts = {.git = *git};

    if (!ojb_tree_remove(lock, error) || !ojb_tree_remove(git->index, error))
        return false;
    if (!ojb_git_check(git, OJB_ARGV("read-tree", before), NULL, error))
        return false;
    if (!attempt_all(&attempts, patch, error))
        return false;
    if (attempts.applied)
        return write_tree(git, tree, error);
    if (!attempts.readable)
        return ojb_fail_usage(error, "invalid patch '%s': %s", patch->path, attempts.complaint);
    patch->conflict =
        g_strdup_printf("the patch '%s' does not apply: %s", patch->path, attempts.complaint);
    return true;
}

static bool forgoes(const git_commit *commit, const OjbPatch *patch)
{
    g_autofree char *line = g_strdup_printf(FORGOING_LINE, patch->path);

    return ojb_combine_made(commit) && strstr(git_commit_message(commit), line);
}

bool ojb_patches_apply(const GPtrArray *patches, const git_commit *commit, const OjbGit *git,
                       git_oid *tree, GError **error)
{
    for (unsigned i = 0; i < patches->len; i++) {
        if (!forgoes(commit, patches->pdata[i]) && !apply(patches->pdata[i], git, tree, error))
            return false;
    }
    return true;
}

/* Other processes may share the clone, so the index is one of our own. */
static bool try_patches(const OjbClone *clone, const GPtrArray *patches, const git_commit *commit,
                        GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *index = g_strdup_printf("%s/index-%s", clone->git_dir, name);
    const OjbGit git = {.git_dir = clone->git_dir, .cwd = clone->git_dir, .index = index};
    git_oid tree = *git_commit_tree_id(commit);
    const bool tried = ojb_patches_apply(patches, commit, &git, &tree, error);

    return ojb_tree_remove(index, tried ? error : NULL) && tried;
}

bool ojb_history_unfit_patches(OjbHistory *history, const char *component, const char *commit,
                               GPtrArray *paths, GError **error)
{
    GStrv listed = ojb_recipe_component(history->recipe, component)->patches;
    OjbRepository repository;

    if (!*listed)
        return true;
    if (!ojb_repository_open(history, component, &repository, error))
        return false;

    g_autoptr(GPtrArray) patches = ojb_patches_read((const char *const *)listed, error);
    g_autoptr(git_commit) found =
        patches ? ojb_repository_commit(&repository, commit, error) : NULL;
    if (!found || !try_patches(repository.clone, patches, found, error))
        return false;
    for (unsigned i = 0; i < patches->len; i++) {
        if (((const OjbPatch *)patches->pdata[i])->conflict)
            g_ptr_array_add(paths, listed[i]);
    }
    return true;
}

char *ojb_history_forgo_patches(OjbHistory *history, const char *component, const char *commit,
                                const GPtrArray *paths, GError **error)
{
    g_autoptr(GString) message = g_string_new("Leave patches out\n");
    OjbRepository repository;

    if (!ojb_repository_open(history, component, &repository, error))
        return NULL;

    g_autoptr(git_commit) found = ojb_repository_commit(&repository, commit, error);
    if (!found)
        return NULL;
    for (unsigned i = 0; i < paths->len; i++)
        g_string_append_printf(message, FORGOING_LINE, (const char *)paths->pdata[i]);

    g_autoptr(git_commit) made = ojb_combine_commit(repository.clone, git_commit_tree_id(found),
                                                    message->str, found, NULL, error);
    return made ? ojb_sha_text(git_commit_id(made)) : NULL;
}
