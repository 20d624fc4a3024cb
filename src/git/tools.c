#include "ojbisect/git/tools.h"

#include "git.h"
#include "web.h"

#define REMOTE_SECONDS "30"
/* The exit status of timeout(1) when the time is up. */
#define TIMED_OUT 124

char *ojb_git_version(GError **error)
{
    char *version = NULL;

    return ojb_git_check(&(OjbGit){.cwd = "/"}, OJB_ARGV("--version"), &version, error) ? version
                                                                                        : NULL;
}

bool ojb_git_is_shallow(const char *folder, bool *shallow, GError **error)
{
    const OjbGit git = {.cwd = folder, .user_settings = true};
    g_autofree char *answer = NULL;

    if (!ojb_git_check(&git, OJB_ARGV("rev-parse", "--is-shallow-repository"), &answer, error))
        return false;
    *shallow = g_str_has_prefix(answer, "true");
    return true;
}

char *ojb_git_ask_remote(const char *url, const char *ref, GError **error)
{
    const OjbGit git = {.remote = true, .user_settings = true, .seconds = REMOTE_SECONDS};
    g_auto(OjbProcessResult) result = {0};

    if (!ojb_git_run(&git, OJB_ARGV("ls-remote", "--", url, ref), &result, error))
        return NULL;
    if (result.status == 0)
        return g_strndup(result.out, OJB_SHA_DIGITS);

    g_autofree char *label = ojb_web_redact(url);
    g_autofree char *complaint = ojb_git_complaint(&result);
    ojb_fail_machine(error, "cannot reach %s: %s", label,
                     result.status == TIMED_OUT ? "no answer in " REMOTE_SECONDS " seconds"
                                                : complaint);
    return NULL;
}

char *ojb_git_diff_files(const char *folder, const char *before, const char *after, GError **error)
{
    g_auto(OjbProcessResult) result = {0};

    if (!ojb_git_run(&(OjbGit){.cwd = folder},
                     OJB_ARGV("diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color",
                              "--no-prefix", "--text", "--", before, after),
                     &result, error))
        return NULL;
    /* Status 1 only says that the files differ. */
    if (result.status <= 1)
        return g_steal_pointer(&result.out);

    g_autofree char *complaint = ojb_git_complaint(&result);
    ojb_fail_machine(error, "cannot compare '%s' with '%s': %s", before, after, complaint);
    return NULL;
}

char *ojb_git_top(const char *folder, GError **error)
{
    const OjbGit git = {.cwd = folder, .user_settings = true};
    g_auto(OjbProcessResult) result = {0};

    if (!ojb_git_run(&git, OJB_ARGV("rev-parse", "--show-toplevel"), &result, error))
        return NULL;
    if (result.status == 0 && *result.out)
        return g_strndup(result.out, strlen(result.out) - 1);

    g_autofree char *complaint = ojb_git_complaint(&result);
    ojb_fail_usage(error, "no checkout at '%s': %s", folder, complaint);
    return NULL;
}

bool ojb_git_tracks(const char *top, const char *path)
{
    const OjbGit git = {.cwd = top, .user_settings = true};
    const char *const *args =
        OJB_ARGV("--literal-pathspecs", "ls-files", "--recurse-submodules", "--", path);
    g_autofree char *listed = NULL;

    return ojb_git_check(&git, args, &listed, NULL) && *listed;
}

char *ojb_git_resolve(const char *folder, const char *revision, GError **error)
{
    const OjbGit git = {.cwd = folder, .user_settings = true};
    g_autofree char *commit = g_strconcat(revision, "^{commit}", NULL);
    g_auto(OjbProcessResult) result = {0};

    if (!ojb_git_run(&git, OJB_ARGV("rev-parse", "--verify", "--end-of-options", commit), &result,
                     error))
        return NULL;
    if (result.status == 0)
        return g_strndup(result.out, OJB_SHA_DIGITS);
    ojb_fail_usage(error, "no commit '%s' in the checkout at '%s'", revision, folder);
    return NULL;
}
