#include "ojbisect/narrow/narrow.h"

#include "ojbisect/base/text.h"
#include "steps.h"

#define MANIFEST_FORMAT 1

bool ojb_narrow_check_recipe(const OjbRecipe *recipe, GError **error)
{
    if (recipe->test.metric)
        return ojb_fail_usage(error, "a slowdown (test.metric) cannot be narrowed: leaving methods "
                                     "uncompiled changes the score by itself");
    if (recipe->test_executor.kind == OJB_EXECUTOR_JENKINS)
        return ojb_fail_usage(error, "the JIT search shares files with its runs, which Jenkins "
                                     "cannot do: narrow on a machine that shows the failure");
    return ojb_recipe_check_test(recipe, error);
}

/* An end without a pass still leaves the methods, and they are enough for advice. */
static bool search(OjbJitSearch *jit, const char *hint)
{
    unsigned likely = 0;

    if (jit->recipe->handoff.agent && jit->dialect == &ojb_dialect_openj9)
        return ojb_run_agent(jit);
    if (!ojb_jit_save(jit) || !ojb_jit_reproduce(jit, hint, &likely) ||
        !ojb_find_methods(jit, likely))
        return false;

    const bool refined = jit->dialect->refine(jit);
    if (jit->error || jit->status == OJB_STATUS_OUT_OF_BUDGET || !ojb_write_reproducer(jit) ||
        !jit->dialect->work_around(jit))
        return false;
    if (!ojb_json_get_text(jit->finding, "workaround"))
        ojb_jit_remark(jit, "No option that was tried avoids the failure, so other methods may "
                            "be affected too.");
    return refined;
}

static bool narrow(OjbRunner *runner, const OjbSubject *subject, const char *hint,
                   OjbTally known_bad, OjbStatus *status, GError **error)
{
    g_auto(OjbJitSearch) jit = {0};

    if (!ojb_narrow_check_recipe(ojb_runner_session(runner)->recipe, error))
        return false;
    ojb_jit_init(&jit, runner, subject, known_bad);
    if (search(&jit, hint))
        jit.status = OJB_STATUS_FOUND;
    *status = jit.status;
    if (!jit.error && ojb_jit_save(&jit))
        return true;
    g_propagate_error(error, g_steal_pointer(&jit.error));
    return false;
}

bool ojb_narrow_subject(OjbRunner *runner, const OjbSubject *subject, const OjbSymptom *symptom,
                        OjbTally known_bad, OjbStatus *status, GError **error)
{
    return narrow(runner, subject, symptom ? symptom->method : NULL, known_bad, status, error);
}

json_t *ojb_narrow_product_request(const char *product, const char *method, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(product, NULL);

    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        ojb_fail_usage(error, "no such product folder: '%s'", product);
        return NULL;
    }
    return json_pack("{s:o, s:o}", "product", ojb_json_text(path), "method", ojb_json_text(method));
}

json_t *ojb_narrow_manifest_request(const json_t *manifest, const char *method, GError **error)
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
    /* A product that was pruned since is built again from its candidate. */
    const bool exists = product && g_file_test(product, G_FILE_TEST_IS_DIR);
    return json_pack("{s:o, s:O?, s:O?, s:O, s:O?, s:O?, s:o}", "product",
                     ojb_json_text(exists ? product : NULL), "key", json_object_get(culprit, "key"),
                     "state", json_object_get(manifest, "state"), "candidate", candidate, "symptom",
                     json_object_get(manifest, "symptom"), "known_bad",
                     json_object_get(json_object_get(manifest, "evidence"), side), "method",
                     ojb_json_text(method));
}

static void read_subject(const OjbSession *session, OjbSubject *subject)
{
    const json_t *request = session->request;
    const json_t *candidate = json_object_get(request, "candidate");
    const char *product = ojb_json_get_text(request, "product");
    const char *key = ojb_json_get_text(request, "key");

    subject->candidate = candidate ? ojb_candidate_from_json(candidate) : NULL;
    /* Only its own cache knows a product's extras. */
    if (product && key &&
        g_strcmp0(ojb_json_get_text(request, "state"), ojb_store_folder(session->store)) == 0)
        subject->key = g_strdup(key);
    else
        subject->product = g_strdup(product);
}

bool ojb_narrow_run(OjbSession *session, const OjbObserver *observer, GError **error)
{
    const json_t *request = session->request;
    const json_t *finding = json_object_get(request, "finding");

    if (finding) {
        const int status = ojb_text_index(ojb_json_get_text(finding, "status"), ojb_status_names);

        session->status = status < 0 ? OJB_STATUS_INCONCLUSIVE : (OjbStatus)status;
        return ojb_session_conclude(session, "narrow", json_deep_copy(finding), error);
    }

    const json_t *known = json_object_get(request, "known_bad");
    const OjbTally known_bad = {ojb_json_get_count(known, "passes"),
                                ojb_json_get_count(known, "failures")};
    const char *method = ojb_json_get_text(request, "method");
    g_autoptr(OjbSymptom) symptom = ojb_symptom_from_json(json_object_get(request, "symptom"));
    g_auto(OjbSubject) subject = {0};

    read_subject(session, &subject);
    session->status = OJB_STATUS_RUNNING;
    g_autoptr(OjbRunner) runner = ojb_runner_new(session, symptom, observer, error);
    return runner &&
           narrow(runner, &subject, method || !symptom ? method : symptom->method, known_bad,
                  &session->status, error) &&
           ojb_session_save(session, error);
}
