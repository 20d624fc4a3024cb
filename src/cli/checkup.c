#include "checkup.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/sha.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/units.h"
#include "ojbisect/builds/key.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/exec/jenkins.h"
#include "ojbisect/git/history.h"
#include "ojbisect/git/tools.h"
#include "ojbisect/net/github.h"
#include "ojbisect/store/store.h"

#include <unistd.h>

G_GNUC_PRINTF(4, 5)
static void say(const OjbCheckup *checkup, OjbHealth health, const char *subject,
                const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (!ojb_signals_caught())
        checkup->report(health, subject, g_strchomp(text), checkup->data);
}

void ojb_checkup_fail(const OjbCheckup *checkup, const char *subject, const GError *error)
{
    const bool mistake = g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE);

    say(checkup, mistake ? OJB_HEALTH_MISTAKE : OJB_HEALTH_FAULT, subject, "%s", error->message);
}

/* A syntax error would otherwise show only after the first build. */
static void check_syntax(const OjbCheckup *checkup, const char *key, const char *command)
{
    g_autoptr(GError) error = NULL;
    g_auto(OjbProcessResult) result = {0};

    if (!command)
        return;
    if (!ojb_process_run(&(OjbProcess){OJB_ARGV("/bin/sh", "-n"), .input = command}, &result,
                         &error))
        ojb_checkup_fail(checkup, key, error);
    else if (result.status != 0)
        say(checkup, OJB_HEALTH_MISTAKE, key, "%s", result.err);
}

static void check_build(const OjbCheckup *checkup, const OjbRecipe *recipe)
{
    const OjbBuildRecipe *build = &recipe->build;
    g_autoptr(GError) error = NULL;
    g_autofree char *key = ojb_key_of_recipe(recipe, &error);

    if (!key)
        ojb_checkup_fail(checkup, "build", error);
    else if (!ojb_executor_for(&recipe->build_executor)->takes_files)
        say(checkup, OJB_HEALTH_OK, "build", "by the Jenkins job");
    else if (build->run[0])
        say(checkup, OJB_HEALTH_OK, "build", "the product is %s",
            build->product ? build->product : "the whole workspace");
    else if (build->prebuilt[0])
        say(checkup, OJB_HEALTH_WARNING, "build", "no build command: only archives can be tested");
    else
        say(checkup, OJB_HEALTH_MISTAKE, "build",
            "no build command: give build.run in a recipe, which 'ojbisect init' writes");
    for (char **command = build->run; *command; command++)
        check_syntax(checkup, "build.run", *command);
    check_syntax(checkup, "build.clean", build->clean);
}

static void check_test(const OjbCheckup *checkup, const OjbRecipe *recipe)
{
    const OjbTestRecipe *test = &recipe->test;
    g_autoptr(GError) error = NULL;

    /* This is only a warning, since each hunt can supply what is missing. */
    if (!ojb_recipe_check_test(recipe, &error))
        say(checkup, OJB_HEALTH_WARNING, "test", "%s", error->message);
    else
        say(checkup, OJB_HEALTH_OK, "test", "%s",
            test->timeout > 0
                ? "ready"
                : "ready, but a run that hangs will not end unless you set test.timeout");
    check_syntax(checkup, "test.run", test->run);
    check_syntax(checkup, "test.prepare", test->prepare);
    for (unsigned i = 0; i < test->services->len; i++)
        check_syntax(checkup, "test.services", ((const OjbService *)test->services->pdata[i])->run);
    check_syntax(checkup, "handoff.engine", recipe->handoff.run);
}

/* Asks for the list of refs only, as a clone can take many minutes. */
static void check_remote(const OjbCheckup *checkup, const OjbComponent *component)
{
    const char *ref = component->ref ? component->ref : "HEAD";
    g_autoptr(GError) error = NULL;
    g_autofree char *commit = ojb_git_ask_remote(component->repo, ref, &error);

    if (!commit)
        ojb_checkup_fail(checkup, component->name, error);
    else if (*commit)
        say(checkup, OJB_HEALTH_OK, component->name, "%s has %s at %.10s", component->repo, ref,
            commit);
    else if (ojb_sha_like(ref))
        say(checkup, OJB_HEALTH_OK, component->name, "%s answers", component->repo);
    else
        say(checkup, OJB_HEALTH_MISTAKE, component->name, "%s has no branch or tag '%s'",
            component->repo, ref);
}

static void check_local(const OjbCheckup *checkup, const OjbComponent *component,
                        OjbHistory *history)
{
    const char *ref = component->ref ? component->ref : "HEAD";
    g_autoptr(GError) error = NULL;
    g_autofree char *commit = ojb_history_resolve(history, component->name, ref, &error);
    bool shallow = false;

    if (!commit || !ojb_git_is_shallow(component->repo, &shallow, &error))
        ojb_checkup_fail(checkup, component->name, error);
    else if (shallow)
        say(checkup, OJB_HEALTH_WARNING, component->name,
            "%s is a shallow clone: for older commits, run 'git fetch --unshallow' there",
            component->repo);
    else
        say(checkup, OJB_HEALTH_OK, component->name, "%s has %s at %.10s", component->repo, ref,
            commit);
}

static void check_repositories(const OjbCheckup *checkup, const OjbRecipe *recipe)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *version = ojb_git_version(&error);
    g_autofree char *scratch = version ? g_dir_make_tmp("ojbisect-doctor-XXXXXX", &error) : NULL;

    if (!scratch) {
        ojb_checkup_fail(checkup, "git", error);
        return;
    }
    say(checkup, OJB_HEALTH_OK, "git", "%s", version);
    if (recipe->components->len == 0)
        say(checkup, OJB_HEALTH_WARNING, "components", "none, so no commits can be hunted");

    g_autoptr(OjbHistory) history = ojb_history_new(recipe, scratch, NULL);
    for (unsigned i = 0; i < recipe->components->len && !ojb_signals_caught(); i++) {
        const OjbComponent *component = recipe->components->pdata[i];

        if (g_path_is_absolute(component->repo) &&
            !g_file_test(component->repo, G_FILE_TEST_IS_REGULAR))
            check_local(checkup, component, history);
        else
            check_remote(checkup, component);
    }
    ojb_tree_remove(scratch, NULL);
}

static char *nearest_existing(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_strdup(path) : nearest_existing(parent);
}

static void check_state(const OjbCheckup *checkup, const char *state, const char *existing)
{
    g_autofree char *database = g_build_filename(state, "ojbisect.db", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbStore) store = NULL;

    if (!g_file_test(existing, G_FILE_TEST_IS_DIR) || access(existing, W_OK | X_OK) != 0) {
        say(checkup, OJB_HEALTH_FAULT, "state", "'%s' is not a folder that you can write to",
            existing);
        return;
    }
    if (g_file_test(database, G_FILE_TEST_EXISTS))
        store = ojb_store_open(state, OJB_STORE_EXISTING, &error);
    if (error)
        ojb_checkup_fail(checkup, "state", error);
    else
        say(checkup, OJB_HEALTH_OK, "state", "%s%s", state, store ? "" : " (new)");
}

static void check_disk(const OjbCheckup *checkup, const OjbStorageRecipe *storage,
                       const char *state, const char *existing)
{
    g_autofree char *cache = ojb_path_cache(state);
    const uint64_t free_bytes = ojb_disk_free(existing);
    g_autofree char *free_text = ojb_size_format(free_bytes);
    g_autofree char *min_free = ojb_size_format(storage->min_free);
    g_autofree char *limit = ojb_size_format(storage->cache);

    if (free_bytes < storage->min_free)
        say(checkup, OJB_HEALTH_FAULT, "disk", "%s free, but storage.min_free is %s", free_text,
            min_free);
    else if (free_bytes - storage->min_free + ojb_tree_size(cache) < storage->cache)
        say(checkup, OJB_HEALTH_WARNING, "disk", "%s free, but storage.cache may grow to %s",
            free_text, limit);
    else
        say(checkup, OJB_HEALTH_OK, "disk", "%s free", free_text);
}

static void check_executor(const OjbCheckup *checkup, const char *subject,
                           const OjbExecutorRecipe *where)
{
    g_autoptr(GError) error = NULL;

    if (!ojb_executor_check(where, &error))
        ojb_checkup_fail(checkup, subject, error);
    else
        say(checkup, OJB_HEALTH_OK, subject, "%s", ojb_executor_for(where)->ready);
}

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);

    return value && *value;
}

static bool ask_github(const OjbGithub *github, char **login, GError **error)
{
    g_autofree char *url = g_strconcat(github->api, "/repos/", github->repo, NULL);
    g_autoptr(json_t) repo =
        ojb_http_json(github->http, &(OjbHttpRequest){.url = url}, NULL, error);

    /* An app's token reads and comments, but belongs to no user. */
    *login = repo && is_set("GITHUB_TOKEN") ? ojb_github_login(github, NULL) : NULL;
    if (*login && !**login)
        g_clear_pointer(login, g_free);
    return repo != NULL;
}

/* GitHub is asked only if the recipe uses it. */
static void check_github(const OjbCheckup *checkup, const OjbTriageRecipe *triage)
{
    g_autoptr(OjbHttp) http = ojb_http_new(NULL);
    const OjbGithub github = {http, ojb_github_api(triage->github_api), triage->github_repo};
    const bool token = is_set("GITHUB_TOKEN");
    g_autoptr(GError) error = NULL;
    g_autofree char *login = NULL;

    http->retries = 0;
    http->patience = 0;
    ojb_http_add_github(http, triage->github_api);
    if (!github.repo)
        say(checkup, OJB_HEALTH_OK, "github", "GITHUB_TOKEN is %s",
            token ? "set" : "not set; public issues can be read without it");
    else if (!ask_github(&github, &login, &error))
        ojb_checkup_fail(checkup, "github", error);
    else if (!token)
        say(checkup, OJB_HEALTH_WARNING, "github", "%s can be read, but posting needs GITHUB_TOKEN",
            github.repo);
    else
        say(checkup, OJB_HEALTH_OK, "github", "%s can be read with the token%s%s", github.repo,
            login ? " of " : "", login ? login : "");
}

static void check_watched_job(const OjbCheckup *checkup, const char *server, const char *name)
{
    g_autoptr(OjbJenkins) jenkins = ojb_jenkins_new(server, name, NULL);
    g_autoptr(GError) error = NULL;

    jenkins->http->retries = 0;
    g_autoptr(json_t) job = ojb_jenkins_get(jenkins, jenkins->job_url, "name", &error);
    if (job)
        say(checkup, OJB_HEALTH_OK, "jenkins", "the job '%s' can be read", name);
    else
        ojb_checkup_fail(checkup, "jenkins", error);
}

static void check_jenkins(const OjbCheckup *checkup, const OjbRecipe *recipe)
{
    const bool starts_jobs = !ojb_executor_for(&recipe->build_executor)->takes_files ||
                             !ojb_executor_for(&recipe->test_executor)->takes_files;
    const char *server = recipe->triage.jenkins_url;
    g_autoptr(GError) error = NULL;

    if (!ojb_jenkins_check_recipe(recipe, &error))
        ojb_checkup_fail(checkup, "jenkins", error);
    g_clear_error(&error);
    if (is_set("JENKINS_USER") != is_set("JENKINS_TOKEN") ||
        (starts_jobs && !is_set("JENKINS_TOKEN")))
        say(checkup, OJB_HEALTH_WARNING, "jenkins",
            "logging in needs both JENKINS_USER and JENKINS_TOKEN");
    for (char **job = recipe->triage.jenkins_jobs; server && *job; job++)
        check_watched_job(checkup, server, *job);
}

void ojb_checkup_run(const OjbCheckup *checkup, const OjbRecipe *recipe, const char *state)
{
    g_autofree char *existing = nearest_existing(state);

    say(checkup, OJB_HEALTH_OK, "recipe", "%s", recipe->source);
    check_build(checkup, recipe);
    check_test(checkup, recipe);
    check_repositories(checkup, recipe);
    check_state(checkup, state, existing);
    check_disk(checkup, &recipe->storage, state, existing);
    check_executor(checkup, "executor.build", &recipe->build_executor);
    check_executor(checkup, "executor.test", &recipe->test_executor);
    check_github(checkup, &recipe->triage);
    check_jenkins(checkup, recipe);
}
