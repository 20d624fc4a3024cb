#include "remote_job.h"

static char *short_hash(const char *text)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return g_strndup(hash, 12);
}

OjbRemoteJob *ojb_remote_job_new(const OjbExecutorRecipe *where, const OjbJob *job,
                                 const char *host)
{
    OjbRemoteJob *remote = g_new0(OjbRemoteJob, 1);
    /* Hosts may share a disk, so each needs copies of its own. */
    g_autofree char *identity =
        g_strjoin("\n", g_get_host_name(), job->state, host, ojb_remote_dir(where), NULL);
    g_autoptr(GRand) random = g_rand_new();

    remote->where = where;
    remote->job = job;
    remote->host = g_strdup(host);
    remote->id = short_hash(identity);
    remote->records = g_build_filename(job->state, "ssh", remote->id, NULL);
    remote->mark = g_strdup_printf("%08x%08x", g_rand_int(random), g_rand_int(random));
    remote->ports = g_new0(unsigned, job->services->len);
    return remote;
}

void ojb_remote_job_free(OjbRemoteJob *remote)
{
    g_free(remote->host);
    g_free(remote->id);
    g_free(remote->records);
    g_free(remote->mark);
    g_free(remote->root);
    g_free(remote->ports);
    g_free(remote);
}

const char *ojb_remote_dir(const OjbExecutorRecipe *where)
{
    if (!where->dir)
        return ".cache/ojbisect";
    return g_str_has_prefix(where->dir, "~/") ? where->dir + strlen("~/") : where->dir;
}

char *ojb_remote_name(const OjbRemoteJob *remote, const char *path)
{
    const char *state = remote->job->state;

    if (g_str_has_prefix(path, state) && path[strlen(state)] == '/')
        return g_strdup(path + strlen(state) + 1);
    return g_build_filename("files", path, NULL);
}

char *ojb_remote_stamp(const OjbRemoteJob *remote, const char *path)
{
    g_autofree char *name = ojb_remote_name(remote, path);
    g_autofree char *hash = short_hash(name);

    return g_build_filename("stamps", hash, NULL);
}

char *ojb_remote_link(const OjbRemoteJob *remote)
{
    return g_environ_getenv(remote->job->env, "OJB_FILES") && !ojb_job_path_is_plain(remote->root)
               ? g_strconcat("/tmp/ojbisect-", remote->mark, NULL)
               : NULL;
}

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || (c != '\0' && strchr("._-", c));
}

static bool starts_with_path(const char *text, const char *path)
{
    return g_str_has_prefix(text, path) && !is_name_character(text[strlen(path)]);
}

/* The path of ours with which the text starts, or NULL. */
static const char *path_at(const OjbJob *job, const char *text)
{
    if (starts_with_path(text, job->state))
        return job->state;
    for (char **path = job->reads; path && *path; path++) {
        if (starts_with_path(text, *path))
            return *path;
    }
    return NULL;
}

char *ojb_remote_translate(const OjbRemoteJob *remote, const char *text)
{
    GString *translated = g_string_new(NULL);

    for (const char *at = text; *at;) {
        const char *path =
            at == text || !is_name_character(at[-1]) ? path_at(remote->job, at) : NULL;

        if (!path) {
            g_string_append_c(translated, *at++);
            continue;
        }
        g_autofree char *name = path == remote->job->state ? NULL : ojb_remote_name(remote, path);
        g_autofree char *copy = g_build_filename(remote->root, name, NULL);
        g_string_append(translated, copy);
        at += strlen(path);
    }
    return g_string_free(translated, FALSE);
}
