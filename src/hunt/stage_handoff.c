/* Keeps the two deciding products, writes the manifest, and gives them to the recipe's engine. */

#include "stages.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/narrow/narrow.h"
#include "ojbisect/render/render.h"

#define MANIFEST_FORMAT 1

/* One of the two candidates around the culprit. */
typedef struct {
    OjbSubject subject;
    OjbProduct *product; /* NULL if there is none */
    OjbTally tally;
} Side;

static void side_clear(Side *side)
{
    ojb_subject_clear(&side->subject);
    ojb_product_free(side->product);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

/* Builds the product if it was evicted, or if only a person ever had it. */
static bool secure(OjbHunter *hunter, const OjbPoint *point, Side *side, bool *out_of_budget,
                   GError **error)
{
    const OjbQuestion question = {ojb_stage_names[OJB_STAGE_HANDOFF], ojb_hunter_describe,
                                  .data = hunter};
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);
    OjbSample sample = {0};

    ojb_available_builds_refresh(hunter->available);
    if (!records || !ojb_hunter_describe(hunter, point, &side->subject, error) ||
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

static json_t *tally_json(OjbTally tally)
{
    return json_pack("{sI sI}", "passes", (json_int_t)tally.passes, "failures",
                     (json_int_t)tally.failures);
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

static json_t *symptom_json(const OjbHunter *hunter)
{
    return hunter->hunt->symptom
               ? ojb_symptom_to_json(hunter->hunt->symptom)
               : json_deep_copy(json_object_get(hunter->session->findings, "symptom"));
}

static bool write_manifest(const OjbHunter *hunter, const Side *culprit, const Side *parent,
                           const char *path, GError **error)
{
    const OjbSession *session = hunter->session;
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(hunter->hunt, error);

    if (!belief)
        return false;
    const OjbRates rates = ojb_search_rates(belief);
    json_t *blamed = side_json(culprit);
    json_t *inner = json_object_get(json_object_get(session->findings, "inside"), "commit");
    json_object_update_new(blamed, ojb_render_step(hunter->chain, hunter->step));
    json_object_set(blamed, "inner_commit", inner ? inner : json_null());
    g_autoptr(json_t) manifest = json_pack(
        "{si sI so so so ss so so? s{sf sf} s{so so} sO? so}", "format", MANIFEST_FORMAT, "session",
        (json_int_t)session->id, "state", ojb_json_text(ojb_store_folder(session->store)),
        "culprit", blamed, "parent", side_json(parent), "failing",
        hunter->step->removes ? "parent" : "culprit", "test", test_json(&hunter->recipe->test),
        "symptom", symptom_json(hunter), "rate", "bad", rates.bad.mean, "good", rates.good.mean,
        "evidence", "culprit", tally_json(culprit->tally), "parent", tally_json(parent->tally),
        "metric", json_object_get(session->findings, "metric"), "recipe",
        ojb_recipe_to_json(hunter->recipe));
    return ojb_json_write(path, manifest, error);
}

static bool run_outside(OjbHunter *hunter, const Side *culprit, json_t *finding, GError **error)
{
    g_autofree char *dir = g_build_filename(hunter->session->dir, "engine", NULL);
    g_autoptr(OjbJob) job = ojb_job_new(dir);

    job->cwd = g_build_filename(dir, "run", NULL);
    job->commands = g_strdupv((char **)OJB_ARGV(hunter->recipe->handoff.run));
    job->log_limit = hunter->recipe->storage.log;
    job->env = ojb_runner_environment(hunter->runner, &culprit->subject, error);
    if (!job->env || !ojb_tree_remove(dir, error) || !ojb_folder_make(job->cwd, error))
        return false;
    job->env =
        g_environ_setenv(job->env, "OJB_MANIFEST", ojb_json_get_text(finding, "manifest"), TRUE);
    job->env = g_environ_setenv(job->env, "OJB_RUN_DIR", job->cwd, TRUE);
    ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_STEP, "running the engine");

    g_autoptr(OjbJobResult) result =
        ojb_job_run(&(OjbExecutorRecipe){.kind = OJB_EXECUTOR_LOCAL}, job, error);
    if (!result)
        return false;
    const OjbJobPart *part = &g_array_index(result->parts, OjbJobPart, 0);
    if (part->status != 0)
        ojb_runner_warn(hunter->runner, "the hand-off's engine failed with status %d; see %s",
                        part->status, part->log);
    json_object_update_new(finding,
                           ojb_stage_finding("The engine ended with status %d.", part->status));
    json_object_set_new(finding, "engine_status", json_integer(part->status));
    json_object_set_new(finding, "log", ojb_json_text(part->log));
    return true;
}

static bool run_narrowing(OjbHunter *hunter, const Side *failing, json_t *finding,
                          bool *out_of_budget, GError **error)
{
    g_autoptr(json_t) json = symptom_json(hunter);
    g_autoptr(OjbSymptom) symptom = ojb_symptom_from_json(json);
    g_autoptr(GError) cause = NULL;
    OjbStatus status = OJB_STATUS_RUNNING;

    if (ojb_narrow_subject(hunter->runner, &failing->subject, symptom, hunter->known.known_bad,
                           &status, &cause)) {
        *out_of_budget = status == OJB_STATUS_OUT_OF_BUDGET;
        return true;
    }
    /* A product that the engine does not suit takes nothing away from the culprit. */
    if (!g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    json_object_update_new(finding,
                           ojb_stage_finding("The JIT search was left out: %s", cause->message));
    return true;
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
    if (!ojb_executor_for(&recipe->test_executor)->shares_files)
        return "it needs files from the runs, which Jenkins keeps";
    return recipe->test.run ? NULL : "there is no test command";
}

static bool run_engine(OjbHunter *hunter, const Side *side, json_t *finding, bool *out_of_budget,
                       GError **error)
{
    const OjbEngine engine = hunter->recipe->handoff.engine;
    const char *obstacle = engine_obstacle(hunter, side);

    if (engine == OJB_ENGINE_NONE)
        return true;
    if (obstacle) {
        json_object_update_new(finding,
                               ojb_stage_finding("The engine was left out, because %s.", obstacle));
        return true;
    }
    json_t *so_far = json_deep_copy(finding);
    json_object_set_new(so_far, "unfinished", json_true());
    return ojb_session_conclude(hunter->session, "handoff", so_far, error) &&
           (engine == OJB_ENGINE_OUTSIDE
                ? run_outside(hunter, side, finding, error)
                : run_narrowing(hunter, side, finding, out_of_budget, error));
}

static char *manifest_path(const OjbSession *session)
{
    return g_build_filename(session->dir, "manifest.json", NULL);
}

bool ojb_handoff_has_moved(const OjbSession *session)
{
    const char *written =
        ojb_json_get_text(json_object_get(session->findings, "handoff"), "manifest");
    g_autofree char *path = manifest_path(session);

    return written && strcmp(written, path) != 0;
}

bool ojb_stage_handoff(OjbHunter *hunter, json_t **finding, GError **error)
{
    g_autofree char *path = manifest_path(hunter->session);
    const json_t *findings = hunter->session->findings;
    /* Then only the manifest's paths are out of date. */
    const bool again = ojb_hunt_has_finished(findings, OJB_STAGE_HANDOFF);
    g_autoptr(json_t) result =
        again ? json_deep_copy(json_object_get(findings, "handoff")) : json_object();
    g_auto(Side) failing = {0};
    g_auto(Side) passing = {0};
    const Side *culprit = hunter->step->removes ? &passing : &failing;
    const Side *parent = hunter->step->removes ? &failing : &passing;
    const bool outside = hunter->recipe->handoff.engine == OJB_ENGINE_OUTSIDE;
    bool out_of_budget = false;

    json_object_set_new(result, "manifest", ojb_json_text(path));
    if (!secure(hunter, &hunter->failing, &failing, &out_of_budget, error) ||
        !secure(hunter, &hunter->passing, &passing, &out_of_budget, error))
        return false;
    if (!out_of_budget && (!write_manifest(hunter, culprit, parent, path, error) ||
                           (!again && !run_engine(hunter, outside ? culprit : &failing, result,
                                                  &out_of_budget, error))))
        return false;
    *finding = out_of_budget ? NULL : g_steal_pointer(&result);
    return true;
}
