#include "git.h"

#include "ojbisect/base/files.h"
#include "web.h"

#include <stdio.h>
#include <unistd.h>

/* A hook or `git bisect run` that starts us sets these for another repository. */
static const char *const foreign_variables[] = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_ATTR_SOURCE",
    "GIT_CEILING_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INDEX_VERSION",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
    NULL,
};

static void add_all(GStrvBuilder *builder, const char *const *texts)
{
    g_strv_builder_addv(builder, (const char **)texts);
}

static void add_variable(GStrvBuilder *env, const char *name, const char *value)
{
    g_autofree char *setting = value ? g_strconcat(name, "=", value, NULL) : NULL;

    if (setting)
        g_strv_builder_add(env, setting);
}

static GStrv environment(const OjbGit *git)
{
    g_autoptr(GStrvBuilder) env = g_strv_builder_new();

    add_all(env, foreign_variables);
    add_all(env, OJB_ARGV("LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_ATTR_NOSYSTEM=1"));
    add_variable(env, "GIT_DIR", git->git_dir);
    add_variable(env, "GIT_INDEX_FILE", git->index);
    add_variable(env, "GIT_OBJECT_DIRECTORY", git->objects);
    add_variable(env, "GIT_NO_LAZY_FETCH", git->remote ? "0" : "1");
    if (!git->user_settings)
        add_all(env, OJB_ARGV("GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
                              "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"));
    if (!isatty(STDIN_FILENO)) {
        add_all(env, OJB_ARGV("GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never"));
        if (!g_getenv("SSH_ASKPASS"))
            add_all(env, OJB_ARGV("SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force"));
    }
    return g_strv_builder_end(env);
}

bool ojb_git_run(const OjbGit *git, const char *const *args, OjbProcessResult *result,
                 GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    if (git->seconds)
        add_all(words, OJB_ARGV("timeout", git->seconds));
    add_all(words, OJB_ARGV("git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
                            "-c", "core.attributesFile=/dev/null"));
    add_all(words, args);

    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(GStrv) env = environment(git);
    const OjbProcess process = {.argv = (const char *const *)argv,
                                .cwd = git->cwd,
                                .env = (const char *const *)env,
                                .input = git->input};
    return ojb_process_run(&process, result, error);
}

char *ojb_git_complaint(const OjbProcessResult *result)
{
    enum {
        MOST_LINES = 4
    };
    g_auto(GStrv) lines = g_strsplit_set(result->err, "\r\n", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = 0;

    for (char **line = lines; *line && count < MOST_LINES; line++) {
        const char *said = g_strstrip(*line);

        if (g_str_has_prefix(said, "fatal: ") || g_str_has_prefix(said, "error: "))
            said = strchr(said, ' ') + 1;
        if (*said)
            g_string_append_printf(text, "%s%s", count++ ? "; " : "", said);
    }
    if (count == 0)
        g_string_printf(text, "git ended with status %d", result->status);
    return ojb_web_redact(text->str);
}

bool ojb_git_check(const OjbGit *git, const char *const *args, char **out, GError **error)
{
    g_auto(OjbProcessResult) result = {0};

    if (!ojb_git_run(git, args, &result, error))
        return false;
    if (result.status != 0) {
        g_autofree char *complaint = ojb_git_complaint(&result);

        return ojb_fail_machine(error, "git %s failed in '%s': %s", args[0],
                                git->cwd ? git->cwd : git->git_dir, complaint);
    }
    if (out)
        *out = g_steal_pointer(&result.out);
    return true;
}

char *ojb_git_dir_read(const char *git_dir, const char *name)
{
    g_autofree char *path = g_build_filename(git_dir, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

bool ojb_git_dir_write(const char *git_dir, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(git_dir, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *old = ojb_git_dir_read(git_dir, name);

    if (!text)
        return ojb_tree_remove(path, error);
    /* No sync: it would cost more than the checkout, and each use writes these files afresh. */
    g_autofree char *draft = g_strdup_printf("%s.%d.lock", path, (int)getpid());
    return g_strcmp0(old, text) == 0 ||
           (ojb_folder_make(folder, error) &&
            g_file_set_contents_full(draft, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error) &&
            (rename(draft, path) == 0 || ojb_fail_errno(error, "cannot write '%s'", path)));
}

bool ojb_git_dir_make(const char *git_dir, const char *config, const char *lender, GError **error)
{
    g_autofree char *refs = g_build_filename(git_dir, "refs", NULL);
    g_autofree char *packs = g_build_filename(git_dir, "objects", "pack", NULL);
    g_autofree char *alternates = lender ? g_strconcat(lender, "\n", NULL) : NULL;

    return ojb_folder_make(refs, error) && ojb_folder_make(packs, error) &&
           ojb_git_dir_write(git_dir, "config", config, error) &&
           ojb_git_dir_write(git_dir, "objects/info/alternates", alternates, error);
}

void ojb_libgit_start(void)
{
    static bool started;

    if (started)
        return;
    started = true;
    git_libgit2_init();
    git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_SYSTEM, "");
    git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_XDG, "");
    git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_GLOBAL, "");
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, (ssize_t)16 << 20);
    /* Pages of mapped packs count as our memory, and by default none is ever unmapped. */
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, (size_t)4 << 20);
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, (size_t)64 << 20);
    /* Git has hashed these objects already, and a partial clone lacks some that trees name. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
}

const char *ojb_libgit_message(void)
{
    const git_error *last = git_error_last();

    return last && last->message ? last->message : "unknown error";
}

char *ojb_sha_text(const git_oid *id)
{
    return g_strdup(git_oid_tostr_s(id));
}

char *ojb_commit_subject(git_commit *commit)
{
    const char *summary = git_commit_summary(commit);

    return g_utf8_make_valid(summary ? summary : "", -1);
}
