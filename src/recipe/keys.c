#include "keys.h"

#include "ojbisect/base/process.h"

#define FIELD(type, name) #name, offsetof(type, name)
#define SECTION(list) .shape = OJB_SHAPE_SECTION, .keys = (list)
#define CHOICE(...) .value = OJB_VALUE_CHOICE, .choices = OJB_ARGV(__VA_ARGS__)
#define COUNT(most) .value = OJB_VALUE_COUNT, .max = (most)
#define TIME .value = OJB_VALUE_DURATION
#define LIST .shape = OJB_SHAPE_LIST
#define SLURM .executors = 1U << OJB_EXECUTOR_SLURM
#define SSH .executors = 1U << OJB_EXECUTOR_SSH
#define JENKINS .executors = 1U << OJB_EXECUTOR_JENKINS

enum {
    MAX_JOBS = 1024,
    MAX_RUNS = 1000000,
};

const char *const ojb_executor_names[] = {"local", "slurm", "jenkins", "ssh", NULL};

static const OjbKey derived_var[] = {
    {"from", OJB_UNSTORED, "the var on which this one depends", .value = OJB_VALUE_NAME,
     .required = true},
    {"cases", OJB_UNSTORED, "this var's value for each value of that one", .shape = OJB_SHAPE_PAIRS,
     .value = OJB_VALUE_ANY},
    {"default", OJB_UNSTORED,
     "the value where no case applies; ${NAME} is that of the deciding var",
     .value = OJB_VALUE_ANY},
    {NULL},
};

static const OjbKey component[] = {
    {FIELD(OjbComponent, repo), "the repository's URL or path", .value = OJB_VALUE_LOCATION,
     .takes_vars = true, .required = true},
    {FIELD(OjbComponent, path), "its place in the workspace; by default its name",
     .value = OJB_VALUE_INSIDE},
    {FIELD(OjbComponent, ref), "the branch to follow when no range names the component",
     .value = OJB_VALUE_REF, .takes_vars = true},
    {FIELD(OjbComponent, lag), "how long a merged commit may take to reach builds", TIME},
    {FIELD(OjbComponent, web), "where its pull requests are, if not at repo",
     .value = OJB_VALUE_URL, .takes_vars = true},
    {FIELD(OjbComponent, role), "'test' if its commits need no new build", CHOICE("build", "test"),
     .fallback = "build"},
    {FIELD(OjbComponent, patches), "patch files to put on every candidate", LIST,
     .value = OJB_VALUE_FILE},
    {FIELD(OjbComponent, omit), "globs of submodules and Git LFS files that are not needed", LIST},
    {FIELD(OjbComponent, unlikely), "globs of paths whose changes rarely cause a failure", LIST},
    {"only_on", OJB_UNSTORED, "for each platform glob, the paths that matter only on that platform",
     .shape = OJB_SHAPE_LISTS},
    {NULL},
};

static const OjbKey nightly[] = {
    {"url", offsetof(OjbBuildRecipe, nightly_url), "the Jenkins server, if not the executor's",
     .value = OJB_VALUE_URL},
    {"job", offsetof(OjbBuildRecipe, nightly_job), "the job that builds every night",
     .takes_vars = true, .required = true},
    {"artifact", offsetof(OjbBuildRecipe, nightly_artifact), "a glob for the JDK among its files"},
    {NULL},
};

static const OjbKey build[] = {
    {FIELD(OjbBuildRecipe, run), "the commands that build, in the workspace root", LIST},
    {FIELD(OjbBuildRecipe, clean), "the command that cleans before a failed build is tried again"},
    {FIELD(OjbBuildRecipe, product), "the folder to test and cache, or a glob that matches it",
     .value = OJB_VALUE_INSIDE, .takes_vars = true},
    {FIELD(OjbBuildRecipe, extras), "further folders to cache, each given as OJB_EXTRA_NAME",
     .shape = OJB_SHAPE_PAIRS, .names = OJB_VALUE_NAME, .value = OJB_VALUE_INSIDE,
     .takes_vars = true},
    {FIELD(OjbBuildRecipe, inputs), "scripts that the build uses, for the cache key", LIST,
     .value = OJB_VALUE_FILE},
    {FIELD(OjbBuildRecipe, prebuilt), "archives of finished builds, each as URL NAME=SHA,NAME=SHA",
     LIST, .value = OJB_VALUE_PREBUILT},
    {"nightly", 0, "a Jenkins job whose archived builds are used before any is made",
     SECTION(nightly)},
    {FIELD(OjbBuildRecipe, timeout), "the longest that a build may take", TIME},
    {FIELD(OjbBuildRecipe, cost), "a build's time for planning, in place of measured times", TIME},
    {NULL},
};

static const OjbKey ready[] = {
    {"output", offsetof(OjbService, ready_output), "a pattern that it prints once it is ready",
     .value = OJB_VALUE_PATTERN},
    {"port", offsetof(OjbService, ready_port), "whether to wait until its port answers",
     .value = OJB_VALUE_FLAG},
    {NULL},
};

static const OjbKey service[] = {
    {FIELD(OjbService, name), "gives it a free port as OJB_PORT_NAME", .value = OJB_VALUE_NAME,
     .required = true},
    {FIELD(OjbService, run), "the command, which stays in the foreground", .required = true},
    {"ready", 0, "what to wait for before the test starts", SECTION(ready)},
    {FIELD(OjbService, timeout), "the longest that it may take to become ready", TIME,
     .positive = true, .fallback = "30s"},
    {NULL},
};

static const OjbKey setting[] = {
    {FIELD(OjbSettingRecipe, options), "JVM options to add", LIST},
    {FIELD(OjbSettingRecipe, env), "variables to set", .shape = OJB_SHAPE_PAIRS,
     .names = OJB_VALUE_ENV_NAME, .value = OJB_VALUE_ANY},
    {FIELD(OjbSettingRecipe, load), "whether to keep the processors busy meanwhile",
     .value = OJB_VALUE_FLAG},
    {NULL},
};

static const OjbKey test[] = {
    {FIELD(OjbTestRecipe, run), "the command that tests, in a new empty folder"},
    {FIELD(OjbTestRecipe, prepare), "fills OJB_TEST_DIR, once per candidate and job slot"},
    {FIELD(OjbTestRecipe, target), "the test's name, as OJB_TARGET", .value = OJB_VALUE_TARGET},
    {FIELD(OjbTestRecipe, subtest), "the one subtest of the target whose result counts"},
    {FIELD(OjbTestRecipe, options), "JVM options for the VM under test, also as OJB_OPTIONS", LIST},
    {FIELD(OjbTestRecipe, settings),
     "other ways to run the test, which may make it fail more often", .shape = OJB_SHAPE_NAMED,
     .names = OJB_VALUE_NAME, .keys = setting, .size = sizeof(OjbSettingRecipe)},
    {FIELD(OjbTestRecipe, use), "the settings for every run; no others are then tried", LIST},
    {FIELD(OjbTestRecipe, env), "variables for the test, its preparation and its services",
     .shape = OJB_SHAPE_PAIRS, .names = OJB_VALUE_ENV_NAME, .value = OJB_VALUE_ANY},
    {FIELD(OjbTestRecipe, extras), "folders to use as the extras that a product lacks",
     .shape = OJB_SHAPE_PAIRS, .names = OJB_VALUE_NAME, .value = OJB_VALUE_FILE},
    {FIELD(OjbTestRecipe, inputs), "files and folders that the test needs on another machine", LIST,
     .value = OJB_VALUE_FILE},
    {FIELD(OjbTestRecipe, harness), "how to read the test's result",
     CHOICE("exit", "tkg", "cmdlinetester", "stf", "jtreg"), .fallback = "exit"},
    {FIELD(OjbTestRecipe, fail_on), "count a failure only if its output matches this pattern",
     .value = OJB_VALUE_PATTERN},
    {FIELD(OjbTestRecipe, require), "count a pass only if its output matches this pattern",
     .value = OJB_VALUE_PATTERN},
    {FIELD(OjbTestRecipe, metric), "for slowdowns: a pattern whose first group is the score",
     .value = OJB_VALUE_METRIC},
    {FIELD(OjbTestRecipe, timeout), "the longest that a run may take", TIME},
    {"on_timeout", OJB_UNSTORED,
     "how a timeout counts: by default 'fail', or 'other' if fail_on is set",
     CHOICE("fail", "other")},
    {FIELD(OjbTestRecipe, cost), "a run's time for planning, in place of measured times", TIME},
    {FIELD(OjbTestRecipe, jobs), "how many tests to run at once", COUNT(MAX_JOBS),
     .positive = true},
    {FIELD(OjbTestRecipe, in_tree), "run at the top of a private copy of the built tree",
     .value = OJB_VALUE_FLAG},
    {FIELD(OjbTestRecipe, exclusive), "one run per host, for a test with a fixed port",
     .value = OJB_VALUE_FLAG},
    {FIELD(OjbTestRecipe, services), "servers that start before each run and stop after it",
     .shape = OJB_SHAPE_RECORDS, .keys = service, .size = sizeof(OjbService)},
    {FIELD(OjbTestRecipe, needs), "keys of this section that users must set, each with its help",
     .shape = OJB_SHAPE_PAIRS},
    {NULL},
};

static const OjbKey search[] = {
    {FIELD(OjbSearchRecipe, confidence), "how sure an answer must be", .value = OJB_VALUE_FRACTION,
     .confidence = true, .fallback = "0.99"},
    {FIELD(OjbSearchRecipe, rate), "the failure rate seen elsewhere, as a hint",
     .value = OJB_VALUE_FRACTION, .positive = true},
    {FIELD(OjbSearchRecipe, budget), "the time after which a hunt stops", TIME, .positive = true},
    {FIELD(OjbSearchRecipe, reproduce_runs), "the most runs spent waiting for the bad end to fail",
     COUNT(MAX_RUNS), .positive = true, .fallback = "1000"},
    {FIELD(OjbSearchRecipe, provoke), "whether to try the settings on a failure that is not steady",
     .value = OJB_VALUE_FLAG, .fallback = "true"},
    {FIELD(OjbSearchRecipe, runs), "a fixed number of runs for every candidate", COUNT(MAX_RUNS),
     .positive = true},
    {FIELD(OjbSearchRecipe, pass_threshold), "with runs: the share that must pass",
     .value = OJB_VALUE_FRACTION, .positive = true},
    {NULL},
};

static const OjbKey storage[] = {
    {FIELD(OjbStorageRecipe, cache), "the most that cached products may take",
     .value = OJB_VALUE_SIZE, .fallback = "50G"},
    {FIELD(OjbStorageRecipe, min_free), "the disk space to leave free", .value = OJB_VALUE_SIZE,
     .fallback = "200M"},
    {FIELD(OjbStorageRecipe, log), "how much to keep of each log, from its start and its end",
     .value = OJB_VALUE_SIZE, .positive = true, .fallback = "64M"},
    {FIELD(OjbStorageRecipe, keep_failures), "whole run folders to keep for each candidate",
     COUNT(MAX_RUNS), .fallback = "3"},
    {NULL},
};

static const OjbKey outside_engine[] = {
    {FIELD(OjbHandoffRecipe, run), "a command that gets OJB_MANIFEST and the culprit's OJB_PRODUCT",
     .required = true},
    {NULL},
};

static const OjbKey handoff[] = {
    {FIELD(OjbHandoffRecipe, engine), "what searches the culprit's build for the faulty method",
     CHOICE("none", "openj9", "hotspot"), .keys = outside_engine, .fallback = "none"},
    {FIELD(OjbHandoffRecipe, agent), "whether the JDK has the in-process debug agent",
     .value = OJB_VALUE_FLAG},
    {FIELD(OjbHandoffRecipe, agent_options), "further JVM options for that agent"},
    {NULL},
};

static const OjbKey executor[] = {
    {FIELD(OjbExecutorRecipe, kind), "where jobs run", .value = OJB_VALUE_CHOICE,
     .choices = ojb_executor_names, .fallback = "local"},
    {FIELD(OjbExecutorRecipe, jobs), "jobs at once; by default 1 for each host, or 8 on a farm",
     COUNT(MAX_JOBS), .positive = true},
    {FIELD(OjbExecutorRecipe, partition), "Slurm's partition", SLURM},
    {FIELD(OjbExecutorRecipe, constraint), "the features that Slurm's nodes must have", SLURM},
    {FIELD(OjbExecutorRecipe, options), "further arguments of ssh or sbatch", LIST,
     .executors = 1U << OJB_EXECUTOR_SLURM | 1U << OJB_EXECUTOR_SSH},
    {FIELD(OjbExecutorRecipe, hosts), "the hosts, as ssh names them", LIST, .value = OJB_VALUE_HOST,
     SSH},
    {FIELD(OjbExecutorRecipe, dir), "the folder to work in on each host", SSH},
    {FIELD(OjbExecutorRecipe, program), "ojbisect on Slurm's nodes, if not at this machine's path",
     SLURM},
    {FIELD(OjbExecutorRecipe, url), "the Jenkins server", .value = OJB_VALUE_URL, JENKINS},
    {FIELD(OjbExecutorRecipe, job), "the Jenkins job", .takes_vars = true, JENKINS},
    {FIELD(OjbExecutorRecipe, parameters), "the job's parameters, which may hold ${OJB_...}",
     .shape = OJB_SHAPE_PAIRS, .value = OJB_VALUE_ANY, JENKINS},
    {FIELD(OjbExecutorRecipe, artifact), "a glob for the product among the artifacts", JENKINS},
    {FIELD(OjbExecutorRecipe, iterations), "the most runs in one Jenkins build", COUNT(MAX_RUNS),
     .positive = true, .fallback = "25", JENKINS},
    {FIELD(OjbExecutorRecipe, poll), "how often to poll the farm", TIME, .positive = true},
    {NULL},
};

const OjbKey ojb_executor_key = {"executor", SECTION(executor)};

static const OjbKey executor_sides[] = {
    {"build", OJB_UNSTORED, "what differs for builds", SECTION(executor)},
    {"test", OJB_UNSTORED, "what differs for tests", SECTION(executor)},
    {NULL},
};

static const OjbKey github[] = {
    {"api", offsetof(OjbTriageRecipe, github_api), "the API's root", .value = OJB_VALUE_URL},
    {"repo", offsetof(OjbTriageRecipe, github_repo), "OWNER/NAME", .value = OJB_VALUE_SLUG,
     .required = true},
    {"labels", offsetof(OjbTriageRecipe, github_labels), "labels of the issues to read", LIST},
    {"token_command", offsetof(OjbTriageRecipe, github_token_command),
     "a command that prints a fresh token, for one that expires"},
    {NULL},
};

static const OjbKey jenkins[] = {
    {"url", offsetof(OjbTriageRecipe, jenkins_url), "the server", .value = OJB_VALUE_URL,
     .required = true},
    {"job", offsetof(OjbTriageRecipe, jenkins_jobs), "the nightly test job, or several", LIST,
     .takes_vars = true, .required = true},
    {NULL},
};

static const OjbKey triage[] = {
    {"github", 0, "issues to take failures from", SECTION(github)},
    {"jenkins", 0, "a job to take failures from", SECTION(jenkins)},
    {FIELD(OjbTriageRecipe, folder), "a folder to take reports from", .value = OJB_VALUE_FILE},
    {FIELD(OjbTriageRecipe, trusted), "logins to trust, beside the repository's own people", LIST},
    {FIELD(OjbTriageRecipe, platforms), "the platforms whose failures can be hunted here", LIST},
    {FIELD(OjbTriageRecipe, budget_per_issue), "the time for one hunt", TIME, .positive = true},
    {FIELD(OjbTriageRecipe, budget_per_pass), "the time for one run of the bot", TIME,
     .positive = true},
    {NULL},
};

static const OjbKey notify[] = {
    {FIELD(OjbNotifyRecipe, run), "a command for when a hunt has its culprit, ends or stops"},
    {NULL},
};

static const OjbKey recipe[] = {
    {"extends", OJB_UNSTORED, "a preset or file to start from"},
    {FIELD(OjbRecipe, vars), "values that commands get as OJB_VAR_NAME", .shape = OJB_SHAPE_PAIRS,
     .names = OJB_VALUE_NAME, .value = OJB_VALUE_ANY, .keys = derived_var},
    {FIELD(OjbRecipe, components), "the repositories, each of which becomes an option",
     .shape = OJB_SHAPE_NAMED, .names = OJB_VALUE_NAME, .keys = component,
     .size = sizeof(OjbComponent)},
    {FIELD(OjbRecipe, build), "how to build a candidate", SECTION(build)},
    {FIELD(OjbRecipe, test), "how to run the test once", SECTION(test)},
    {FIELD(OjbRecipe, search), "the confidence and the limits of the search", SECTION(search)},
    {FIELD(OjbRecipe, storage), "limits on disk use", SECTION(storage)},
    {FIELD(OjbRecipe, handoff), "what happens to the culprit's build", SECTION(handoff)},
    {"executor", OJB_UNSTORED, "where builds and tests run", SECTION(executor),
     .more_keys = executor_sides},
    {FIELD(OjbRecipe, triage), "the nightly bot", SECTION(triage)},
    {FIELD(OjbRecipe, notify), "how to tell people of a hunt's result", SECTION(notify)},
    {NULL},
};

const OjbKey ojb_recipe_key = {"", 0, "How ojbisect builds and tests a project", SECTION(recipe)};

const OjbKey *ojb_key_at(const OjbKey *section, unsigned index)
{
    const OjbKey *const lists[] = {section->keys, section->more_keys};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const OjbKey *key = lists[i]; key && key->name; key++) {
            if (index-- == 0)
                return key;
        }
    }
    return NULL;
}

const OjbKey *ojb_key_find(const OjbKey *section, const char *name)
{
    const OjbKey *key = NULL;

    for (unsigned i = 0; (key = ojb_key_at(section, i)); i++) {
        if (strcmp(key->name, name) == 0)
            break;
    }
    return key;
}
