#include "lfs.h"

#include "submodule.h"

#include <stdio.h>

/* This spares the many repositories without LFS a process for each checkout. */
static bool mentions_lfs(const OjbWorktree *worktree)
{
    g_autofree char *path = g_build_filename(worktree->git_dir, "index", NULL);
    g_autoptr(git_index) index = NULL;

    if (git_index_open(&index, path) < 0)
        return true;
    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const char *name = git_index_get_byindex(index, i)->path;
        g_autofree char *text = g_str_has_suffix(name, ".gitattributes")
                                    ? ojb_git_dir_read(worktree->folder, name)
                                    : NULL;

        if (text && strstr(text, "filter=lfs"))
            return true;
    }
    return false;
}

static bool is_pointer(const char *folder, const char *name)
{
    static const char mark[] = "version https://git-lfs.github.com/spec/";
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char start[sizeof mark] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : fopen(path, "re");

    if (!file)
        return false;

    const bool found = fread(start, sizeof mark - 1, 1, file) == 1 && strcmp(start, mark) == 0;
    (void)fclose(file);
    return found;
}

typedef struct {
    GPtrArray *needed; /* the paths that are still pointers */
    bool any_omitted;
} Pointers;

static void pointers_clear(Pointers *pointers)
{
    g_clear_pointer(&pointers->needed, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pointers, pointers_clear)

static bool find_pointers(const OjbWorktree *worktree, const OjbComponent *component,
                          const char *prefix, Pointers *pointers, GError **error)
{
    const OjbGit git = ojb_worktree_git(worktree);
    g_autofree char *listing = NULL;

    pointers->needed = g_ptr_array_new_with_free_func(g_free);
    if (!ojb_git_check(&git, OJB_ARGV("ls-files", ":(attr:filter=lfs)"), &listing, error))
        return false;

    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        /* Git quotes an unusual name as C does. */
        g_autofree char *inner = **line == '"' ? g_strndup(*line + 1, strlen(*line) - 2) : NULL;
        g_autofree char *name = inner ? g_strcompress(inner) : g_strdup(*line);
        g_autofree char *path = g_build_filename(prefix, name, NULL);

        if (!is_pointer(worktree->folder, name))
            continue;
        if (ojb_component_omits(component, path))
            pointers->any_omitted = true;
        else
            g_ptr_array_add(pointers->needed, g_steal_pointer(&name));
    }
    return true;
}

/* Git LFS takes patterns between commas, so what it might misread in a name becomes a `?`. */
static char *include_option(const Pointers *pointers)
{
    GString *option = g_string_new("--include=");

    for (unsigned i = 0; pointers->any_omitted && i < pointers->needed->len; i++) {
        g_autofree char *pattern = g_strdelimit(g_strdup(pointers->needed->pdata[i]), ",[\\ ", '?');

        g_string_append_printf(option, "%s/%s", i ? "," : "", pattern);
    }
    return g_string_free(option, FALSE);
}

/* The empty filters outrank any settings that would leave files out. */
static bool pull(const OjbWorktree *worktree, const Pointers *pointers, OjbProcessResult *result,
                 GError **error)
{
    const OjbClone *clone = worktree->clone;
    g_autofree char *remote = g_strconcat("remote.lfs.url=", clone->remote, NULL);
    g_autofree char *server = clone->lfs_url ? g_strconcat("lfs.url=", clone->lfs_url, NULL) : NULL;
    g_autofree char *include = include_option(pointers);
    /* With GIT_DIR set, Git LFS would take a remote on this machine for the worktree itself. */
    const OjbGit git = {.cwd = worktree->folder, .remote = true, .user_settings = true};

    return ojb_git_run(&git,
                       OJB_ARGV("-c", remote, "-c", server ? server : remote, "lfs", "pull",
                                include, "--exclude=", "lfs"),
                       result, error);
}

bool ojb_lfs_bring(const OjbWorktree *worktree, const OjbComponent *component, const char *prefix,
                   GError **error)
{
    g_auto(Pointers) before = {0};
    g_auto(Pointers) after = {0};
    g_auto(OjbProcessResult) result = {0};

    if (!mentions_lfs(worktree))
        return true;
    if (!find_pointers(worktree, component, prefix, &before, error))
        return false;
    if (before.needed->len == 0)
        return true;

    g_autofree char *program = g_find_program_in_path("git-lfs");
    if (program && !pull(worktree, &before, &result, error))
        return false;
    if (!find_pointers(worktree, component, prefix, &after, error))
        return false;
    if (after.needed->len == 0)
        return true;

    g_autofree char *path = g_build_filename(prefix, after.needed->pdata[0], NULL);
    g_autofree char *cause =
        program ? ojb_git_complaint(&result) : g_strdup("git-lfs is not installed");
    return ojb_fail_machine(error,
                            "cannot get the Git LFS file '%s' of %s: %s. If the build and the test "
                            "do not need it, list it under components.%s.omit in the recipe",
                            path, component->name, cause, component->name);
}
