#include "ojbisect/narrow/narrow.h"

#include "ojbisect/exec/executor.h"
#include "provoking.h"
#include "steps.h"

#define MANIFEST_FORMAT 1

bool ojb_narrow_check_recipe(const OjbRecipe *recipe, GError **error)
{
    g_auto(GStrv) logs = g_strsplit(OJB_FILE_VLOG "*", " ", 0);

    if (recipe->test.metric)
        return ojb_fail_usage(error, "a slowdown (test.metric) cannot be narrowed: leaving methods "
                                     "uncompiled changes the score by itself");
    if (!ojb_executor_can_run(&recipe->test_executor, &(OjbRunSpec){.outputs = logs}, error))
        return false;
    return ojb_recipe_check_test(recipe, error);
}

/* Even if no pass is found, the methods are enough to suggest a workaround. */
static bool search(OjbJitSearch *jit, const char *hint)
{
    unsigned likely = 0;

    if (jit->recipe->handoff.agent && jit->dialect == &ojb_dialect_openj9)
        return ojb_run_agent(jit);
    if (!ojb_jit_save(jit) || !ojb_jit_reproduce(jit, hint, &likely) ||
        !ojb_find_methods(jit, likely))
        return false;

    const bool refined = jit->dialect->refine(jit);
    if (jit->error || jit->status == OJB_STATUS_OUT_OF_BUDGET || !jit->finding->methods)
        return false;
    if (!ojb_write_reproducer(jit) || !jit->dialect->work_around(jit))
        return false;
    if (!jit->finding->workaround)
        ojb_jit_remark(jit, "No option that was tried avoids the failure, so other methods may "
                            "be affected too.");
    return refined;
}

/* What the caller knows of the test as it is given. */
typedef struct {
    const OjbRunSpec *subject;
    const char *hint;
    OjbTally known_bad;
} Given;

static bool search_once(OjbRunner *runner, const Given *given, OjbStatus *status, bool *again,
                        GError **error)
{
    const OjbSession *session = ojb_runner_session(runner);
    const OjbResult *result = session->result;
    const bool own_setting =
        session->kind == OJB_SESSION_NARROW && result->provoking && result->setting;
    g_auto(OjbRunSpec) subject = ojb_jit_subject_under_setting(session, given->subject);
    g_auto(OjbJitSearch) jit = {0};

    ojb_jit_init(&jit, runner, &subject,
                 own_setting ? ojb_provoking_tally(result->provoking, result->setting)
                             : given->known_bad);
    if (search(&jit, given->hint))
        jit.status = OJB_STATUS_FOUND;
    ojb_jit_review_setting(&jit, given->subject);
    *status = jit.status;
    *again = jit.again;
    if (!jit.error && ojb_jit_save(&jit))
        return true;
    g_propagate_error(error, g_steal_pointer(&jit.error));
    return false;
}

static bool narrow(OjbRunner *runner, const Given *given, OjbStatus *status, GError **error)
{
    const OjbSession *session = ojb_runner_session(runner);

    if (!ojb_narrow_check_recipe(session->recipe, error))
        return false;
    /* The failures that settings bring have to be told from the one that is narrowed. */
    if (ojb_jit_may_provoke(session) ||
        (session->kind == OJB_SESSION_NARROW && session->result->focus))
        ojb_runner_keep_to_failure(runner, NULL, NULL);
    for (bool again = true; again;) {
        bool out_of_budget = false;

        if (!ojb_jit_choose_setting(runner, given->subject, &out_of_budget, error))
            return false;
        if (out_of_budget) {
            *status = OJB_STATUS_OUT_OF_BUDGET;
            return true;
        }
        if (!search_once(runner, given, status, &again, error))
            return false;
    }
    return true;
}

bool ojb_narrow_subject(OjbRunner *runner, const OjbRunSpec *subject, const OjbSymptom *symptom,
                        OjbTally known_bad, OjbStatus *status, GError **error)
{
    return narrow(runner, &(Given){subject, symptom ? symptom->method : NULL, known_bad}, status,
                  error);
}

OjbSessionRequest *ojb_narrow_product_request(const char *product, const char *method,
                                              GError **error)
{
    g_autofree char *path = g_canonicalize_filename(product, NULL);

    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        ojb_fail_usage(error, "no such product folder: '%s'", product);
        return NULL;
    }
    OjbSessionRequest *request = ojb_session_request_new();
    request->product = g_steal_pointer(&path);
    request->method = g_strdup(method);
    return request;
}

OjbSessionRequest *ojb_narrow_manifest_request(const json_t *manifest, const char *method,
                                               GError **error)
{
    /* Where the culprit is a fix, it is the parent that fails. */
    const char *side =
        g_strcmp0(ojb_json_get_text(manifest, "failing"), "parent") == 0 ? "parent" : "culprit";
    const json_t *culprit = json_object_get(manifest, side);
    const char *product = ojb_json_get_text(culprit, "product");
    json_t *candidate = json_object_get(culprit, "candidate");

    if (ojb_json_get_count(manifest, "format") != MANIFEST_FORMAT || !json_is_object(candidate)) {
        ojb_fail_usage(error, "not a hand-off manifest of format %d", MANIFEST_FORMAT);
        return NULL;
    }
    const json_t *evidence = json_object_get(json_object_get(manifest, "evidence"), side);
    const json_t *setting = json_object_get(manifest, "setting");
    OjbSessionRequest *request = ojb_session_request_new();
    /* A product that was pruned since is built again from its candidate. */
    if (product && g_file_test(product, G_FILE_TEST_IS_DIR))
        request->product = g_strdup(product);
    request->key = g_strdup(ojb_json_get_text(culprit, "key"));
    request->state = g_strdup(ojb_json_get_text(manifest, "state"));
    request->candidate = ojb_candidate_from_json(candidate);
    request->symptom = ojb_symptom_from_json(json_object_get(manifest, "symptom"));
    request->setting =
        json_is_object(setting) ? ojb_struct_load(&ojb_setting_type, setting, NULL) : NULL;
    request->known_bad = ojb_struct_load(&ojb_tally_type, evidence, NULL);
    request->method = g_strdup(method);
    return request;
}

static void read_subject(const OjbSession *session, OjbRunSpec *subject)
{
    const OjbSessionRequest *request = session->request;

    subject->candidate = request->candidate ? ojb_candidate_copy(request->candidate) : NULL;
    /* Only its own cache knows a product's extras. */
    if (request->product && request->key &&
        g_strcmp0(request->state, ojb_store_folder(session->store)) == 0)
        subject->key = g_strdup(request->key);
    else
        subject->product = g_strdup(request->product);
}

bool ojb_narrow_run(OjbSession *session, const OjbObserver *observer, GError **error)
{
    const OjbSessionRequest *request = session->request;
    const OjbSymptom *symptom = request->symptom;
    const char *method = request->method || !symptom ? request->method : symptom->method;
    const OjbTally known_bad = request->known_bad ? *request->known_bad : (OjbTally){0};
    g_auto(OjbRunSpec) subject = {0};
    OjbStatus status = OJB_STATUS_RUNNING;

    if (request->finding) {
        ojb_result_set_narrow(session->result, request->finding);
        ojb_result_set_search(session->result, request->finding->status);
        return ojb_session_save(session, error);
    }
    /* The hunt's runs tell the rate only under the hunt's setting. */
    if (request->setting && !session->result->setting)
        session->result->setting = ojb_struct_copy(request->setting);
    read_subject(session, &subject);
    ojb_result_set_search(session->result, status);
    g_autoptr(OjbRunner) runner = ojb_runner_new(session, symptom, observer, error);
    if (!runner || !narrow(runner, &(Given){&subject, method, known_bad}, &status, error))
        return false;
    ojb_result_set_search(session->result, status);
    return ojb_session_save(session, error);
}
