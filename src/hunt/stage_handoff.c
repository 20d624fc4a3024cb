/* Keeps the two deciding products, writes the manifest, and gives them to the recipe's engine. */

#include "stages.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/hunt/summary.h"
#include "ojbisect/narrow/narrow.h"

#define MANIFEST_FORMAT 1

/* One of the two candidates around the culprit. */
typedef struct {
    OjbRunSpec subject;
    OjbProduct *product; /* NULL if there is none */
    OjbTally tally;
} Side;

static void side_clear(Side *side)
{
    ojb_run_spec_clear(&side->subject);
    ojb_product_free(side->product);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *subject, GError **error)
{
    const OjbHunter *hunter = data;

    if (!hunter->result->distrusts || !ojb_recipe_can_build(hunter->recipe))
        return ojb_hunter_describe(data, point, subject, error);
    subject->candidate = ojb_timeline_candidate(hunter->timeline, point);
    subject->clean = true;
    return true;
}

/* Builds the product if it was evicted, or if only a person ever had it. */
static bool secure(OjbHunter *hunter, const OjbPoint *point, Side *side, bool *out_of_budget,
                   GError **error)
{
    const OjbQuestion question = {ojb_stage_names[OJB_STAGE_HANDOFF], describe, .data = hunter};
    g_autoptr(OjbRecords) records =
        ojb_records_load(hunter->session, ojb_hunt_question(hunter->session), error);
    OjbSample sample = {0};

    ojb_available_builds_refresh(hunter->available);
    if (!records || !describe(hunter, point, &side->subject, error) ||
        ((ojb_recipe_can_build(hunter->recipe) || side->subject.url) &&
         !ojb_runner_sample(hunter->runner, &question, &(OjbSampling){*point}, &sample, error)) ||
        !ojb_runner_product(hunter->runner, &side->subject, &side->product, error))
        return false;
    side->tally = ojb_evidence_at(records, point);
    *out_of_budget |= sample.out_of_budget;
    return !side->product || ojb_product_keep(side->product, error);
}

static json_t *side_json(const Side *side)
{
    const OjbProduct *product = side->product;

    return json_pack("{so so so so}", "candidate", ojb_candidate_to_json(side->subject.candidate),
                     "product", ojb_json_text(product ? product->path : NULL), "url",
                     ojb_json_text(product ? product->url : NULL), "key",
                     ojb_json_text(product ? product->key : NULL));
}

static json_t *test_json(const OjbTestRecipe *test)
{
    json_t *services = json_array();
    json_t *env = json_object();

    for (unsigned i = 0; i < test->services->len; i++) {
        const OjbService *service = test->services->pdata[i];

        json_array_append_new(
            services, json_pack("{so so s{so sb}}", "name", ojb_json_text(service->name), "run",
                                ojb_json_text(service->run), "ready", "output",
                                ojb_json_text(service->ready_output), "port", service->ready_port));
    }
    for (unsigned i = 0; i < test->env->len; i++) {
        const OjbPair *pair = test->env->pdata[i];

        json_object_set_new(env, pair->name, ojb_json_text(pair->value));
    }
    return json_pack("{so so so so so so}", "run", ojb_json_text(test->run), "prepare",
                     ojb_json_text(test->prepare), "target", ojb_json_text(test->target), "fail_on",
                     ojb_json_text(test->fail_on), "env", env, "services", services);
}

static const OjbSymptom *symptom_of(const OjbHunter *hunter)
{
    return hunter->hunt->symptom ? hunter->hunt->symptom : hunter->result->symptom;
}

static bool write_manifest(const OjbHunter *hunter, const Side *culprit, const Side *parent,
                           const char *path, GError **error)
{
    const OjbSession *session = hunter->session;
    g_autoptr(OjbSummary) summary = ojb_summary_make(hunter->session, error);

    if (!summary)
        return false;
    const OjbRates rates = summary->rates;
    const OjbSymptom *symptom = symptom_of(hunter);
    json_t *blamed = side_json(culprit);
    json_t *evidence = json_object();
    g_autoptr(json_t) manifest = json_object();

    json_object_update_new(blamed, ojb_struct_print(&ojb_culprit_type, hunter->culprit));
    json_object_set_new(evidence, "culprit", ojb_struct_print(&ojb_tally_type, &culprit->tally));
    json_object_set_new(evidence, "parent", ojb_struct_print(&ojb_tally_type, &parent->tally));
    json_object_set_new(manifest, "format", json_integer(MANIFEST_FORMAT));
    json_object_set_new(manifest, "session", json_integer(session->id));
    json_object_set_new(manifest, "state", ojb_json_text(ojb_store_folder(session->store)));
    json_object_set_new(manifest, "culprit", blamed);
    json_object_set_new(manifest, "parent", side_json(parent));
    json_object_set_new(manifest, "failing",
                        json_string(hunter->step->removes ? "parent" : "culprit"));
    json_object_set_new(manifest, "test", test_json(&hunter->recipe->test));
    json_object_set_new(manifest, "setting",
                        ojb_struct_print(&ojb_setting_type, hunter->result->setting));
    json_object_set_new(manifest, "symptom", ojb_struct_print(&ojb_symptom_type, symptom));
    json_object_set_new(manifest, "rate",
                        json_pack("{sf sf}", "bad", rates.bad.mean, "good", rates.good.mean));
    json_object_set_new(manifest, "evidence", evidence);
    json_object_set_new(manifest, "metric",
                        ojb_struct_print(&ojb_metric_result_type, hunter->result->metric));
    json_object_set_new(manifest, "recipe", ojb_recipe_to_json(hunter->recipe));
    return ojb_json_write(path, manifest, error);
}

static bool run_outside(OjbHunter *hunter, const Side *culprit, GError **error)
{
    OjbHandoffResult *handoff = hunter->result->handoff;
    g_autofree char *dir = ojb_path_engine(hunter->session->dir);
    g_autoptr(OjbJob) job = ojb_job_new(dir);

    job->cwd = g_build_filename(dir, "run", NULL);
    job->commands = g_strdupv((char **)OJB_ARGV(hunter->recipe->handoff.run));
    job->log_limit = hunter->recipe->storage.log;
    job->env = ojb_runner_environment(hunter->runner, &culprit->subject, error);
    if (!job->env || !ojb_tree_remove(dir, error) || !ojb_folder_make(job->cwd, error))
        return false;
    job->env = g_environ_setenv(job->env, "OJB_MANIFEST", handoff->manifest, TRUE);
    job->env = g_environ_setenv(job->env, "OJB_RUN_DIR", job->cwd, TRUE);
    ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_STEP,
                      "running handoff.engine.run on the culprit's build");

    g_autoptr(OjbJobResult) result =
        ojb_job_run(&(OjbExecutorRecipe){.kind = OJB_EXECUTOR_LOCAL}, job, error);
    if (!result)
        return false;
    const OjbJobPart *part = &g_array_index(result->parts, OjbJobPart, 0);
    if (part->status != 0)
        ojb_runner_warn(hunter->runner, "handoff.engine.run failed with status %d; see %s",
                        part->status, part->log);
    handoff->note = g_strdup_printf("The engine ended with status %d.", part->status);
    handoff->engine_status = part->status;
    handoff->log = g_strdup(part->log);
    return true;
}

static bool run_narrowing(OjbHunter *hunter, const Side *failing, bool *out_of_budget,
                          GError **error)
{
    g_autoptr(GError) cause = NULL;
    OjbStatus status = OJB_STATUS_RUNNING;

    if (ojb_narrow_subject(hunter->runner, &failing->subject, symptom_of(hunter),
                           hunter->known.known_bad, &status, &cause)) {
        *out_of_budget = status == OJB_STATUS_OUT_OF_BUDGET;
        return true;
    }
    /* If the JIT search does not suit this product, the culprit still stands. */
    if (!g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    hunter->result->handoff->note =
        g_strdup_printf("The JIT search was left out: %s", cause->message);
    return true;
}

/* The search can end early, so the culprit's own build may never have been seen to fail. */
static bool prefer_proven(const OjbHunter *hunter, const Side *failing, Side *proven,
                          GError **error)
{
    const OjbCulpritProof *proof = hunter->culprit->proof;

    if (!proof || failing->tally.failures > 0 || !ojb_recipe_can_build(hunter->recipe))
        return true;
    proven->subject = (OjbRunSpec){
        .candidate = ojb_candidate_parse(proof->failing->candidate, error), .clean = true};
    return proven->subject.candidate &&
           ojb_runner_product(hunter->runner, &proven->subject, &proven->product, error);
}

static const char *engine_obstacle(const OjbHunter *hunter, const Side *side)
{
    const OjbRecipe *recipe = hunter->recipe;

    if (!side->product)
        return "its product is not here";
    if (recipe->handoff.engine == OJB_ENGINE_OUTSIDE)
        return NULL;
    if (hunter->timeline->find_fix)
        return "the failure is fixed";
    if (!ojb_executor_for(&recipe->test_executor)->takes_files)
        return "it needs files from the runs, which stay on Jenkins";
    return recipe->test.run ? NULL : "there is no test command";
}

static bool run_engine(OjbHunter *hunter, const Side *side, bool *out_of_budget, GError **error)
{
    const OjbEngine engine = hunter->recipe->handoff.engine;
    const char *obstacle = engine_obstacle(hunter, side);

    if (engine == OJB_ENGINE_NONE)
        return true;
    if (obstacle) {
        hunter->result->handoff->note =
            g_strdup_printf("The engine was left out, because %s.", obstacle);
        return true;
    }
    if (!ojb_session_save(hunter->session, error))
        return false;
    return engine == OJB_ENGINE_OUTSIDE ? run_outside(hunter, side, error)
                                        : run_narrowing(hunter, side, out_of_budget, error);
}

static char *manifest_path(const OjbSession *session)
{
    return ojb_path_manifest(session->dir);
}

bool ojb_handoff_has_moved(const OjbSession *session)
{
    const OjbHandoffResult *handoff = session->result->handoff;
    g_autofree char *path = manifest_path(session);

    return handoff && g_strcmp0(handoff->manifest, path) != 0;
}

bool ojb_stage_handoff(OjbHunter *hunter, GError **error)
{
    g_autofree char *path = manifest_path(hunter->session);
    OjbResult *result = hunter->result;
    g_auto(Side) failing = {0};
    g_auto(Side) passing = {0};
    const Side *culprit = hunter->step->removes ? &passing : &failing;
    const Side *parent = hunter->step->removes ? &failing : &passing;
    const bool outside = hunter->recipe->handoff.engine == OJB_ENGINE_OUTSIDE;
    bool out_of_budget = false;

    if (!secure(hunter, &hunter->failing, &failing, &out_of_budget, error) ||
        !secure(hunter, &hunter->passing, &passing, &out_of_budget, error))
        return false;
    if (out_of_budget)
        return true;
    if (!write_manifest(hunter, culprit, parent, path, error))
        return false;
    if (!result->handoff) {
        result->handoff = ojb_struct_new(&ojb_handoff_result_type);
        result->handoff->unfinished = true;
    }
    ojb_member_set_text(&result->handoff->manifest, path);
    /* A hand-off that had ended is here again only because the state folder has moved. */
    if (!result->handoff->unfinished)
        return true;
    g_auto(Side) proven = {0};
    if (!prefer_proven(hunter, &failing, &proven, error))
        return false;
    const Side *narrowed = proven.product ? &proven : &failing;
    if (!run_engine(hunter, outside ? culprit : narrowed, &out_of_budget, error))
        return false;
    result->handoff->unfinished = out_of_budget;
    return true;
}
