/* What we need to know of a repository of the user's. */

#include "clone.h"

#include "web.h"

static bool refuse(const OjbClone *clone, const OjbProcessResult *result, GError **error)
{
    g_autofree char *complaint = ojb_git_complaint(result);

    if (strstr(result->err, "safe.directory"))
        return ojb_fail_usage(error,
                              "git distrusts '%s', which another user owns: if you trust it, "
                              "add it with 'git config --global --add safe.directory'",
                              clone->label);
    if (strstr(result->err, "not a git repository"))
        return ojb_fail_usage(error, "not a git repository: '%s'", clone->label);
    return ojb_fail_usage(error, "cannot read the repository '%s': %s", clone->label, complaint);
}

static char *setting(git_config *config, const char *name)
{
    git_buf value = {0};
    char *text = git_config_get_string_buf(&value, config, name) == 0 ? g_strdup(value.ptr) : NULL;

    git_buf_dispose(&value);
    return text;
}

static char *remote_setting(git_config *config, const char *remote, const char *key)
{
    g_autofree char *name = g_strjoin(".", "remote", remote, key, NULL);

    return setting(config, name);
}

static void read_remotes(OjbClone *clone)
{
    g_autofree char *path = g_build_filename(clone->source, "config", NULL);
    g_autoptr(git_config) config = NULL;

    if (git_config_open_ondisk(&config, path) < 0)
        return;
    clone->lfs_url = setting(config, "lfs.url");
    /* Where both exist, origin is the user's fork. */
    for (const char *const *remote = OJB_ARGV("upstream", "origin"); *remote; remote++) {
        g_autofree char *url = remote_setting(config, *remote, "url");
        g_autofree char *promisor = remote_setting(config, *remote, "promisor");

        if (url && !clone->upstream) {
            clone->upstream = ojb_web_redact(url);
            clone->remote = g_strdup(url);
        }
        if (!clone->promisor && g_strcmp0(promisor, "true") == 0)
            clone->promisor = g_steal_pointer(&url);
    }
}

bool ojb_clone_inspect(OjbClone *clone, GError **error)
{
    const OjbGit git = {.cwd = clone->location, .user_settings = true};
    g_auto(OjbProcessResult) result = {0};

    if (!g_file_test(clone->location, G_FILE_TEST_IS_DIR))
        return ojb_fail_usage(error, "no repository at '%s': there is no such folder",
                              clone->label);
    if (!ojb_git_run(&git,
                     OJB_ARGV("rev-parse", "--show-object-format", "--show-prefix",
                              "--path-format=absolute", "--git-common-dir"),
                     &result, error))
        return false;

    g_auto(GStrv) lines = g_strsplit(result.out, "\n", -1);
    if (result.status != 0 || g_strv_length(lines) != 4)
        return refuse(clone, &result, error);
    if (*lines[1])
        return ojb_fail_usage(error, "not a git repository: '%s' is only a folder inside one",
                              clone->label);
    if (strcmp(lines[0], "sha1") != 0)
        return ojb_fail_usage(error, "unsupported repository '%s': it uses SHA-256", clone->label);
    clone->source = g_strdup(lines[2]);
    read_remotes(clone);
    if (!clone->remote)
        clone->remote = g_strdup(clone->location);
    return true;
}
