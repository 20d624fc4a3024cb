/* The JIT search's questions to the runner, and what happens around each of their runs. */

#include "jit_search.h"

#include "ojbisect/base/files.h"

#include <sys/stat.h>
#include <unistd.h>

#define SYMPTOM_FILE "symptom.json"
/* So many other failures in a row show that a limit brings a failure of its own. */
#define OTHERS_TO_SKIP 3
/* A larger filter is not kept with its run. */
#define MAX_KEPT_FILTER 65536

typedef struct {
    OjbJitSearch *jit;
    const OjbJitOptions *setting;
    const OjbSweep *sweep; /* NULL for a sample */
    unsigned others;       /* in a row, at that position */
    unsigned others_at;
} Experiment;

static OjbJitOptions setting_at(const Experiment *experiment, unsigned position)
{
    OjbJitOptions setting = *experiment->setting;
    const OjbSweep *sweep = experiment->sweep;

    if (!sweep)
        return setting;
    const unsigned limit = position < sweep->length ? position : OJB_NO_LIMIT;
    if (sweep->axis == OJB_AXIS_METHODS)
        setting.from = position;
    else if (sweep->axis == OJB_AXIS_INDEX)
        setting.index = limit;
    else
        setting.sub_index = limit;
    return setting;
}

/* Stored runs are only valid for the very same options, so the name holds a hash of them. */
static char *question_name(const Experiment *experiment, const char *step)
{
    const OjbJitSearch *jit = experiment->jit;
    const OjbJitOptions setting = setting_at(experiment, 0);
    g_autofree char *text = ojb_jit_options_text(&setting);
    g_autoptr(GString) identity = g_string_new(NULL);

    g_string_printf(identity, "%s\n%s\n%u %u %u", text, setting.focus ? setting.focus : "",
                    setting.from, setting.to, experiment->sweep ? experiment->sweep->length : 0);
    for (unsigned i = setting.from; i < setting.to; i++)
        g_string_append_printf(identity, "\n%d%s", ojb_jit_options_withholds(&setting, i),
                               (char *)setting.methods->pdata[i]);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1);
    return g_strdup_printf("narrow:%s-%s-%.8s", step, jit->id, hash);
}

static bool describe(void *data, const OjbPoint *point, OjbSubject *subject,
                     G_GNUC_UNUSED GError **error)
{
    const Experiment *experiment = data;
    const OjbJitOptions setting = setting_at(experiment, point->at[0]);

    ojb_jit_describe(experiment->jit, subject);
    subject->variant = ojb_jit_options_text(&setting);
    return true;
}

void ojb_jit_describe(const OjbJitSearch *jit, OjbSubject *subject)
{
    const OjbSubject *ours = jit->subject;

    *subject = (OjbSubject){
        .candidate = ours->candidate ? ojb_candidate_copy(ours->candidate) : NULL,
        .product = g_strdup(ours->product),
        .key = g_strdup(ours->key),
        .url = g_strdup(ours->url),
        .clean = ours->clean,
    };
}

static bool is_plain(const char *path)
{
    return !path[strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./")];
}

/* A path to a run's folder that survives the VM's option parser and a harness's shell. */
static char *plain_path(OjbJitSearch *jit, const char *dir, GError **error)
{
    if (is_plain(dir))
        return g_strdup(dir);
    /* Another host would not see our link. */
    if (jit->recipe->test_executor.kind != OJB_EXECUTOR_LOCAL) {
        if (!strpbrk(dir, ",()\"%"))
            return g_strdup(dir);
        ojb_fail_usage(error,
                       "JIT options cannot name a file in '%s': choose a state folder "
                       "without commas, brackets, quotes or percent signs",
                       dir);
        return NULL;
    }
    if (!jit->links) {
        const char *base = is_plain(g_get_tmp_dir()) ? g_get_tmp_dir() : "/tmp";
        g_autofree char *links = g_build_filename(base, "ojbisect-XXXXXX", NULL);

        if (!g_mkdtemp(links)) {
            ojb_fail_errno(error, "cannot make a folder in '%s'", base);
            return NULL;
        }
        jit->links = g_steal_pointer(&links);
    }
    g_autofree char *link = g_strdup_printf("%s/%u", jit->links, jit->n_links++);
    if (symlink(dir, link) != 0) {
        ojb_fail_errno(error, "cannot make the link '%s'", link);
        return NULL;
    }
    return g_steal_pointer(&link);
}

static bool before_run(void *data, OjbRunContext *run, GError **error)
{
    const Experiment *experiment = data;
    OjbJitSearch *jit = experiment->jit;
    const OjbJitOptions setting = setting_at(experiment, run->point->at[0]);
    g_autofree char *folder = plain_path(jit, run->dir, error);
    g_autofree char *path = g_build_filename(run->dir, OJB_FILE_FILTER, NULL);
    g_autofree char *filter = NULL;

    if (!folder)
        return false;
    g_auto(GStrv) variables =
        ojb_jit_options_variables(&setting, jit->dialect, folder, jit->recipe->test.env, &filter);
    for (char **variable = variables; *variable; variable++)
        g_ptr_array_add(run->env, g_strdup(*variable));
    return !filter || ojb_file_write(path, filter, error);
}

static void skip_if_hopeless(Experiment *experiment, const OjbRunContext *run)
{
    OjbRunVerdict *verdict = run->verdict;

    if (verdict->outcome != OJB_OUTCOME_OTHER || experiment->others_at != run->point->at[0])
        experiment->others = 0;
    experiment->others_at = run->point->at[0];
    experiment->others += verdict->outcome == OJB_OUTCOME_OTHER;
    if (experiment->sweep && experiment->others >= OTHERS_TO_SKIP)
        verdict->trouble = OJB_TROUBLE_SKIP;
}

/* A search over many methods would otherwise leave two long lists in each of its runs. */
static void tidy(const OjbRunContext *run)
{
    g_auto(GStrv) names = ojb_folder_list(run->dir);
    const bool passed = run->verdict->outcome == OJB_OUTCOME_PASS;

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(run->dir, *name, NULL);
        struct stat about;

        if (strcmp(*name, OJB_FILE_CACHE) == 0 ||
            (passed && (g_str_has_prefix(*name, OJB_FILE_VLOG) ||
                        g_str_has_prefix(*name, OJB_FILE_DETAILS))) ||
            (strcmp(*name, OJB_FILE_FILTER) == 0 && stat(path, &about) == 0 &&
             about.st_size > MAX_KEPT_FILTER))
            ojb_tree_remove(path, NULL);
    }
}

static bool after_run(void *data, OjbRunContext *run, GError **error)
{
    Experiment *experiment = data;
    const OjbJitOptions setting = setting_at(experiment, run->point->at[0]);

    if (!ojb_jit_judge(experiment->jit, &setting, run, error))
        return false;
    skip_if_hopeless(experiment, run);
    tidy(run);
    if (run->verdict->outcome != OJB_OUTCOME_FAIL || !run->verdict->symptom)
        return true;
    g_autofree char *path = g_build_filename(run->dir, SYMPTOM_FILE, NULL);
    g_autoptr(json_t) symptom = ojb_symptom_to_json(run->verdict->symptom);
    return ojb_json_write(path, symptom, error);
}

OjbSymptom *ojb_run_symptom(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, SYMPTOM_FILE, NULL);
    g_autoptr(json_t) symptom = ojb_json_read(path, NULL);

    return ojb_symptom_from_json(symptom);
}

void ojb_jit_sample_clear(OjbJitSample *seen)
{
    g_free(seen->dir);
    g_free(seen->log);
    g_free(seen->note);
    *seen = (OjbJitSample){0};
}

bool ojb_jit_ask(OjbJitSearch *jit, const OjbQuestion *question, unsigned runs, OjbJitSample *seen)
{
    const OjbSampling sampling = {.runs = runs, .failures = 1};
    OjbSample sample;

    ojb_jit_sample_clear(seen);
    if (!ojb_runner_sample(jit->runner, question, &sampling, &sample, &jit->error))
        return false;
    if (sample.out_of_budget)
        return ojb_jit_out_of_budget(jit);
    g_autoptr(OjbRecords) records =
        ojb_records_load(ojb_runner_session(jit->runner), question->name, &jit->error);
    if (!records)
        return false;

    const OjbRun *shown = NULL;
    for (unsigned i = 0; i < records->runs->len && !seen->failed; i++) {
        shown = &g_array_index(records->runs, OjbRun, i);
        seen->failed = shown->outcome == OJB_OUTCOME_FAIL;
    }
    seen->tally = sample.tally;
    seen->cleared = !seen->failed && sample.tally.passes >= runs;
    seen->note = shown ? g_strdup(shown->note) : NULL;
    seen->log = shown ? g_strdup(shown->log) : NULL;
    seen->dir = seen->log ? g_path_get_dirname(seen->log) : NULL;
    return true;
}

bool ojb_jit_sample(OjbJitSearch *jit, const char *step, const OjbJitOptions *setting,
                    unsigned runs, OjbJitSample *seen)
{
    Experiment experiment = {jit, setting};
    g_autofree char *name = question_name(&experiment, step);
    const OjbQuestion question = {name, describe, before_run, after_run, &experiment};

    return ojb_jit_ask(jit, &question, runs, seen);
}

unsigned ojb_jit_patience(const OjbProblem *problem)
{
    return ojb_stats_runs_to_clear(problem->known_bad, problem->confidence);
}

bool ojb_jit_provoke(OjbJitSearch *jit, const char *step, const OjbJitOptions *setting,
                     OjbJitSample *seen)
{
    return ojb_jit_sample(jit, step, setting, ojb_jit_patience(&jit->problem), seen);
}

void ojb_jit_adopt(OjbJitSearch *jit, const OjbJitOptions *setting, const OjbJitSample *seen)
{
    OjbTally *known = &jit->problem.known_bad;

    /* Had the rate stayed as it was, so many passes would hardly have come first. */
    if (known->failures > 0 && seen->tally.passes >= ojb_stats_runs_to_clear(*known, 0.9))
        *known = (OjbTally){0};
    known->passes += seen->tally.passes;
    known->failures += seen->tally.failures;
    jit->setting = *setting;
    ojb_jit_learn_wording(jit, seen->log);
    g_free(jit->failed_in);
    jit->failed_in = g_strdup(seen->dir);
}

static void read_belief(OjbSearch *search, OjbBoundary *boundary)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    const OjbSuspect *list = (const OjbSuspect *)suspects->data;
    const unsigned shortlist = MIN(ojb_search_shortlist(search), suspects->len);

    if (boundary->status == OJB_STATUS_NOT_IN_RANGE) {
        boundary->status = OJB_STATUS_FOUND;
        boundary->probability = ojb_search_base_probability(search);
        return;
    }
    boundary->position = boundary->low = boundary->high = list->position;
    boundary->probability = list->probability;
    for (unsigned i = 1; i < shortlist; i++) {
        boundary->low = MIN(boundary->low, list[i].position);
        boundary->high = MAX(boundary->high, list[i].position);
    }
}

static bool find_first_failure(OjbJitSearch *jit, const char *question, OjbBoundary *boundary)
{
    g_autoptr(OjbRecords) records =
        ojb_records_load(ojb_runner_session(jit->runner), question, &jit->error);

    for (unsigned i = 0; records && i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (run->outcome == OJB_OUTCOME_FAIL)
            boundary->first_failure =
                MIN(boundary->first_failure, ojb_point_parse(run->point).at[0]);
    }
    return records != NULL;
}

bool ojb_jit_sweep(OjbJitSearch *jit, const OjbJitOptions *setting, const OjbSweep *sweep,
                   OjbBoundary *boundary)
{
    static const char *const steps[] = {"methods", "index", "sub-index"};
    Experiment experiment = {jit, setting, sweep};
    g_autofree char *name = question_name(&experiment, steps[sweep->axis]);
    const OjbQuestion question = {name, describe, before_run, after_run, &experiment};
    const OjbChain chain = {.weights = sweep->weights, .length = sweep->length};
    OjbProblem problem = jit->problem;

    problem.chains = &chain;
    problem.n_chains = 1;
    problem.base_prior = sweep->base_prior;
    problem.reproduced = sweep->reproduced;
    problem.reproduce_runs = ojb_jit_patience(&problem);
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);

    *boundary = (OjbBoundary){.first_failure = sweep->length};
    if (!ojb_runner_search(jit->runner, &question, search, &boundary->status, &jit->error))
        return false;
    if (boundary->status == OJB_STATUS_OUT_OF_BUDGET)
        return ojb_jit_out_of_budget(jit);
    read_belief(search, boundary);
    return find_first_failure(jit, name, boundary) &&
           (boundary->status != OJB_STATUS_FOUND ||
            ojb_runner_carry_rates(jit->runner, name, search, &jit->problem, &jit->error));
}
