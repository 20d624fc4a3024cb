/* The lab's questions to the probe, and what happens around each of their runs. */

#include "lab.h"

#include "ojbisect/base/files.h"

#include <sys/stat.h>
#include <unistd.h>

#define SYMPTOM_FILE "symptom.json"
/* So many other failures in a row show that a limit brings a failure of its own. */
#define OTHERS_TO_SKIP 3
/* A larger filter is not kept with its run. */
#define MAX_KEPT_FILTER 65536

typedef struct {
    OjbLab *lab;
    const OjbSetting *setting;
    const OjbSweep *sweep; /* NULL for a sample */
    unsigned others;       /* in a row, at that position */
    unsigned others_at;
} Experiment;

static OjbSetting setting_at(const Experiment *experiment, unsigned position)
{
    OjbSetting setting = *experiment->setting;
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
    const OjbLab *lab = experiment->lab;
    const OjbSetting setting = setting_at(experiment, 0);
    g_autofree char *text = ojb_setting_text(&setting);
    g_autoptr(GString) identity = g_string_new(NULL);

    g_string_printf(identity, "%s\n%s\n%u %u %u", text, setting.focus ? setting.focus : "",
                    setting.from, setting.to, experiment->sweep ? experiment->sweep->length : 0);
    for (unsigned i = setting.from; i < setting.to; i++)
        g_string_append_printf(identity, "\n%d%s", ojb_setting_withholds(&setting, i),
                               (char *)setting.methods->pdata[i]);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1);
    return g_strdup_printf("narrow:%s-%s-%.8s", step, lab->id, hash);
}

static bool describe(void *data, const OjbPoint *point, OjbSubject *subject,
                     G_GNUC_UNUSED GError **error)
{
    const Experiment *experiment = data;
    const OjbSetting setting = setting_at(experiment, point->at[0]);

    ojb_lab_describe(experiment->lab, subject);
    subject->variant = ojb_setting_text(&setting);
    return true;
}

void ojb_lab_describe(const OjbLab *lab, OjbSubject *subject)
{
    const OjbSubject *ours = lab->subject;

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
static char *plain_path(OjbLab *lab, const char *dir, GError **error)
{
    if (is_plain(dir))
        return g_strdup(dir);
    /* Another host would not see our link. */
    if (lab->recipe->test_executor.kind != OJB_EXECUTOR_LOCAL) {
        if (!strpbrk(dir, ",()\"%"))
            return g_strdup(dir);
        ojb_fail_usage(error,
                       "JIT options cannot name a file in '%s': choose a state folder "
                       "without commas, brackets, quotes or percent signs",
                       dir);
        return NULL;
    }
    if (!lab->links) {
        const char *base = is_plain(g_get_tmp_dir()) ? g_get_tmp_dir() : "/tmp";
        g_autofree char *links = g_build_filename(base, "ojbisect-XXXXXX", NULL);

        if (!g_mkdtemp(links)) {
            ojb_fail_errno(error, "cannot make a folder in '%s'", base);
            return NULL;
        }
        lab->links = g_steal_pointer(&links);
    }
    g_autofree char *link = g_strdup_printf("%s/%u", lab->links, lab->n_links++);
    if (symlink(dir, link) != 0) {
        ojb_fail_errno(error, "cannot make the link '%s'", link);
        return NULL;
    }
    return g_steal_pointer(&link);
}

static bool before_run(void *data, OjbRunContext *run, GError **error)
{
    const Experiment *experiment = data;
    OjbLab *lab = experiment->lab;
    const OjbSetting setting = setting_at(experiment, run->point->at[0]);
    g_autofree char *folder = plain_path(lab, run->dir, error);
    g_autofree char *path = g_build_filename(run->dir, OJB_FILE_FILTER, NULL);
    g_autofree char *filter = NULL;

    if (!folder)
        return false;
    g_auto(GStrv) variables =
        ojb_setting_variables(&setting, lab->dialect, folder, lab->recipe->test.env, &filter);
    for (char **variable = variables; *variable; variable++)
        g_ptr_array_add(run->env, g_strdup(*variable));
    return !filter || ojb_file_write(path, filter, error);
}

static void skip_if_hopeless(Experiment *experiment, const OjbRunContext *run)
{
    OjbTrial *trial = run->trial;

    if (trial->outcome != OJB_OUTCOME_OTHER || experiment->others_at != run->point->at[0])
        experiment->others = 0;
    experiment->others_at = run->point->at[0];
    experiment->others += trial->outcome == OJB_OUTCOME_OTHER;
    if (experiment->sweep && experiment->others >= OTHERS_TO_SKIP)
        trial->trouble = OJB_TROUBLE_SKIP;
}

/* A search over many methods would otherwise leave two long lists in each of its runs. */
static void tidy(const OjbRunContext *run)
{
    g_auto(GStrv) names = ojb_folder_list(run->dir);
    const bool passed = run->trial->outcome == OJB_OUTCOME_PASS;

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
    const OjbSetting setting = setting_at(experiment, run->point->at[0]);

    if (!ojb_lab_judge(experiment->lab, &setting, run, error))
        return false;
    skip_if_hopeless(experiment, run);
    tidy(run);
    if (run->trial->outcome != OJB_OUTCOME_FAIL || !run->trial->symptom)
        return true;
    g_autofree char *path = g_build_filename(run->dir, SYMPTOM_FILE, NULL);
    g_autoptr(json_t) symptom = ojb_symptom_to_json(run->trial->symptom);
    return ojb_json_write(path, symptom, error);
}

OjbSymptom *ojb_run_symptom(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, SYMPTOM_FILE, NULL);
    g_autoptr(json_t) symptom = ojb_json_read(path, NULL);

    return ojb_symptom_from_json(symptom);
}

void ojb_seen_clear(OjbSeen *seen)
{
    g_free(seen->dir);
    g_free(seen->log);
    g_free(seen->note);
    *seen = (OjbSeen){0};
}

bool ojb_lab_ask(OjbLab *lab, const OjbQuestion *question, unsigned runs, OjbSeen *seen)
{
    const OjbSampling sampling = {.runs = runs, .failures = 1};
    OjbSample sample;

    ojb_seen_clear(seen);
    if (!ojb_probe_sample(lab->probe, question, &sampling, &sample, &lab->error))
        return false;
    if (sample.out_of_budget)
        return ojb_lab_out_of_budget(lab);
    g_autoptr(OjbRecords) records =
        ojb_records_load(ojb_probe_session(lab->probe), question->name, &lab->error);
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

bool ojb_lab_sample(OjbLab *lab, const char *step, const OjbSetting *setting, unsigned runs,
                    OjbSeen *seen)
{
    Experiment experiment = {lab, setting};
    g_autofree char *name = question_name(&experiment, step);
    const OjbQuestion question = {name, describe, before_run, after_run, &experiment};

    return ojb_lab_ask(lab, &question, runs, seen);
}

unsigned ojb_lab_patience(const OjbProblem *problem)
{
    return ojb_stats_runs_to_clear(problem->known_bad, problem->confidence);
}

bool ojb_lab_provoke(OjbLab *lab, const char *step, const OjbSetting *setting, OjbSeen *seen)
{
    return ojb_lab_sample(lab, step, setting, ojb_lab_patience(&lab->problem), seen);
}

void ojb_lab_adopt(OjbLab *lab, const OjbSetting *setting, const OjbSeen *seen)
{
    OjbTally *known = &lab->problem.known_bad;

    /* Had the rate stayed as it was, so many passes would hardly have come first. */
    if (known->failures > 0 && seen->tally.passes >= ojb_stats_runs_to_clear(*known, 0.9))
        *known = (OjbTally){0};
    known->passes += seen->tally.passes;
    known->failures += seen->tally.failures;
    lab->setting = *setting;
    ojb_lab_learn_wording(lab, seen->log);
    g_free(lab->failed_in);
    lab->failed_in = g_strdup(seen->dir);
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

static bool find_first_failure(OjbLab *lab, const char *question, OjbBoundary *boundary)
{
    g_autoptr(OjbRecords) records =
        ojb_records_load(ojb_probe_session(lab->probe), question, &lab->error);

    for (unsigned i = 0; records && i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (run->outcome == OJB_OUTCOME_FAIL)
            boundary->first_failure =
                MIN(boundary->first_failure, ojb_point_parse(run->point).at[0]);
    }
    return records != NULL;
}

bool ojb_lab_sweep(OjbLab *lab, const OjbSetting *setting, const OjbSweep *sweep,
                   OjbBoundary *boundary)
{
    static const char *const steps[] = {"methods", "index", "sub-index"};
    Experiment experiment = {lab, setting, sweep};
    g_autofree char *name = question_name(&experiment, steps[sweep->axis]);
    const OjbQuestion question = {name, describe, before_run, after_run, &experiment};
    const OjbChain chain = {.weights = sweep->weights, .length = sweep->length};
    OjbProblem problem = lab->problem;

    problem.chains = &chain;
    problem.n_chains = 1;
    problem.base_prior = sweep->base_prior;
    problem.reproduced = sweep->reproduced;
    problem.reproduce_runs = ojb_lab_patience(&problem);
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);

    *boundary = (OjbBoundary){.first_failure = sweep->length};
    if (!ojb_probe_search(lab->probe, &question, search, &boundary->status, &lab->error))
        return false;
    if (boundary->status == OJB_STATUS_OUT_OF_BUDGET)
        return ojb_lab_out_of_budget(lab);
    read_belief(search, boundary);
    return find_first_failure(lab, name, boundary) &&
           (boundary->status != OJB_STATUS_FOUND ||
            ojb_probe_carry_rates(lab->probe, name, search, &lab->problem, &lab->error));
}
