/* The JIT search's questions to the runner, and what is read from their runs. */

#include "provoking.h"

#include "ojbisect/base/files.h"
#include "ojbisect/exec/job.h"

#include <sys/stat.h>

#define SYMPTOM_FILE "symptom.json"
/* A larger filter is not kept with its run. */
#define MAX_KEPT_FILTER 65536
#define MAX_LEADERS 5

typedef struct {
    OjbJitSearch *jit;
    const OjbJitOptions *setting;
    const OjbSweep *sweep; /* NULL for a sample */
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

static OjbRunSpec with_variables(const OjbRunSpec *build, GStrv variables)
{
    OjbRunSpec spec = ojb_run_spec_copy(build);

    for (char **variable = variables; *variable; variable++) {
        g_auto(GStrv) sides = g_strsplit(*variable, "=", 2);

        spec.env = g_environ_setenv(spec.env, sides[0], sides[1], TRUE);
    }
    g_strfreev(variables);
    g_clear_pointer(&spec.label, g_free);
    return spec;
}

OjbRunSpec ojb_jit_spec(const OjbJitSearch *jit, GStrv variables)
{
    return with_variables(jit->subject, variables);
}

OjbRunSpec ojb_jit_spec_with(const OjbJitSearch *jit, const OjbRunSpec *build,
                             const OjbJitOptions *setting)
{
    g_autofree char *filter = NULL;
    OjbRunSpec spec =
        with_variables(build, ojb_jit_options_variables(setting, jit->dialect, OJB_FILES, &filter));

    spec.inputs = filter ? g_environ_setenv(NULL, OJB_FILE_FILTER, filter, TRUE) : NULL;
    spec.outputs = g_strsplit(OJB_FILE_VLOG "* " OJB_FILE_TRACE "* " OJB_FILE_DETAILS "*", " ", 0);
    spec.label = ojb_jit_options_text(setting);
    return spec;
}

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *spec,
                     G_GNUC_UNUSED GError **error)
{
    const Experiment *experiment = data;
    const OjbJitSearch *jit = experiment->jit;
    const OjbJitOptions setting = setting_at(experiment, point->at[0]);

    *spec = ojb_jit_spec_with(jit, jit->subject, &setting);
    spec->shows_failure = !jit->failure && ojb_jit_may_provoke(ojb_runner_session(jit->runner));
    return true;
}

static char *hash_at(Experiment *experiment, unsigned position)
{
    g_auto(OjbRunSpec) spec = {0};

    describe(experiment, &(OjbPoint){{position}}, &spec, NULL);
    return ojb_run_spec_hash(&spec,
                             ojb_store_folder(ojb_runner_session(experiment->jit->runner)->store));
}

/*
 * Stored runs are only valid for the very same options, and those at a sweep's two ends fix all
 * between. Runs that format 1 stored under another name move to this one. NULL on an error.
 */
static char *question_name(Experiment *experiment, const char *step)
{
    OjbJitSearch *jit = experiment->jit;
    const unsigned length = experiment->sweep ? experiment->sweep->length : 0;
    const OjbJitOptions start = setting_at(experiment, 0);
    g_autofree char *first = hash_at(experiment, 0);
    g_autofree char *last = hash_at(experiment, length);
    g_autofree char *name = g_strdup_printf("narrow:%s-%u-%.8s%.8s", step, length, first, last);
    g_autofree char *former = ojb_format_1_question(step, jit->id, &start, length);

    /* Format 1 had none of these options, so its runs say nothing about them. */
    if (start.sync || start.levels || start.no_dlt || start.shows_children)
        return g_steal_pointer(&name);
    if (!ojb_records_set_aside(ojb_runner_session(jit->runner), former, NULL, "", name,
                               &jit->error))
        return NULL;
    return g_steal_pointer(&name);
}

/* A search over many methods would otherwise leave two long lists in each of its runs. */
static void tidy(const OjbRun *run, bool passed)
{
    g_auto(GStrv) names = ojb_folder_list(run->dir);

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

static bool review(void *data, const OjbPoint *point, const OjbRun *run, OjbRunVerdict *verdict,
                   GError **error)
{
    Experiment *experiment = data;
    const OjbJitOptions setting = setting_at(experiment, point->at[0]);

    if (!ojb_jit_judge(experiment->jit, &setting, run, verdict, error))
        return false;
    /* The iterations of a harness share a folder, and another of them may have failed. */
    const bool is_whole_job = run->log && g_str_has_suffix(run->log, "/" OJB_JOB_LOG);
    tidy(run, verdict->outcome == OJB_OUTCOME_PASS && is_whole_job);
    if (verdict->outcome != OJB_OUTCOME_FAIL || !verdict->symptom)
        return true;
    g_autofree char *path = g_build_filename(run->dir, SYMPTOM_FILE, NULL);
    g_autoptr(json_t) symptom = ojb_symptom_to_json(verdict->symptom);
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
    seen->dir = shown ? g_strdup(shown->dir) : NULL;
    return true;
}

bool ojb_jit_sample(OjbJitSearch *jit, const char *step, const OjbJitOptions *setting,
                    unsigned runs, OjbJitSample *seen)
{
    Experiment experiment = {jit, setting};
    g_autofree char *name = question_name(&experiment, step);
    const OjbQuestion question = {name, describe, review, &experiment};

    return name && ojb_jit_ask(jit, &question, runs, seen);
}

unsigned ojb_jit_patience(const OjbProblem *problem)
{
    return ojb_stats_runs_to_clear(problem->known_bad, problem->confidence);
}

unsigned ojb_jit_patience_with_all(const OjbJitSearch *jit)
{
    /* The test fails at least as often as it does with fewer methods. */
    return MIN(ojb_jit_patience(&jit->whole), ojb_jit_patience(&jit->problem));
}

unsigned ojb_jit_brief_patience(const OjbJitSearch *jit)
{
    const OjbTally known = jit->problem.known_bad;

    return 2 + known.passes / MAX(known.failures, 1);
}

bool ojb_jit_provoke(OjbJitSearch *jit, const char *step, const OjbJitOptions *setting,
                     OjbJitSample *seen)
{
    return ojb_jit_sample(jit, step, setting, ojb_jit_patience(&jit->problem), seen);
}

void ojb_jit_adopt(OjbJitSearch *jit, const OjbJitOptions *setting, const OjbJitSample *seen)
{
    OjbTally *known = &jit->problem.known_bad;

    /* At the earlier rate, this many passes before the first failure would be very unlikely. */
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

/* The likeliest suspects are noted, to be shown if the budget runs out. */
static void note_leaders(OjbJitSearch *jit, OjbAxis axis, OjbSearch *search)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    const unsigned count = MIN(MIN(ojb_search_shortlist(search), suspects->len), MAX_LEADERS);

    g_clear_pointer(&jit->leaders, g_ptr_array_unref);
    for (unsigned i = 0; i < count; i++) {
        const OjbSuspect *suspect = &g_array_index(suspects, OjbSuspect, i);
        OjbJitSuspect *leader = ojb_struct_append(&ojb_jit_suspect_type, &jit->leaders);

        leader->probability = suspect->probability;
        leader->name = axis == OJB_AXIS_METHODS
                           ? g_strdup(jit->methods->pdata[suspect->position - 1])
                           : g_strdup_printf("%s=%u", ojb_axis_option(axis), suspect->position);
    }
}

const char *ojb_axis_option(OjbAxis axis)
{
    return axis == OJB_AXIS_INDEX ? "lastOptIndex" : "lastOptSubIndex";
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
    const OjbQuestion question = {name, describe, review, &experiment, .skips_early = true};
    const OjbChain chain = {.weights = sweep->weights, .length = sweep->length};
    OjbProblem problem = jit->problem;

    problem.chains = &chain;
    problem.n_chains = 1;
    problem.base_prior = sweep->base_prior;
    problem.reproduced = sweep->reproduced;
    problem.reproduce_runs = ojb_jit_patience(&problem);
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);

    *boundary = (OjbBoundary){.first_failure = sweep->length};
    if (!name || !ojb_runner_search(jit->runner, &question, search, &boundary->status, &jit->error))
        return false;
    note_leaders(jit, sweep->axis, search);
    if (boundary->status == OJB_STATUS_OUT_OF_BUDGET)
        return ojb_jit_out_of_budget(jit);
    if (sweep->set)
        ojb_set_take(sweep->set, search, boundary->status);
    read_belief(search, boundary);
    return find_first_failure(jit, name, boundary) &&
           (boundary->status != OJB_STATUS_FOUND ||
            ojb_runner_carry_rates(jit->runner, name, search, &jit->problem, &jit->error));
}
