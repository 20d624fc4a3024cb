#include "ojbisect/hunt/experiments.h"

#include "available_builds.h"

#include "ojbisect/exec/executor.h"
#include "ojbisect/provoke/experiments.h"

/* NULL if the request names no build on that side. */
static const OjbRunSpec *find_build(const OjbAvailableBuilds *available,
                                    const OjbCandidate *candidate, const char *product,
                                    OjbRunSpec *spec)
{
    spec->product = g_strdup(product);
    if (candidate) {
        spec->candidate = ojb_candidate_copy(candidate);
        ojb_available_builds_assign(ojb_available_builds_find(available, candidate), spec);
    }
    return candidate || product ? spec : NULL;
}

bool ojb_experiment_run(OjbSession *session, const OjbObserver *observer, GError **error)
{
    const OjbSessionRequest *request = session->request;
    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    g_autoptr(OjbRunner) runner = ojb_runner_new(session, request->symptom, observer, error);
    g_auto(OjbRunSpec) first = {0};
    g_auto(OjbRunSpec) second = {0};
    const OjbRunSpec *build = find_build(available, request->candidate, request->product, &first);
    const OjbRunSpec *after =
        find_build(available, request->after_candidate, request->after_product, &second);

    if (!runner || !ojb_executor_check(&session->recipe->test_executor, error))
        return false;
    ojb_runner_keep_to_failure(runner, NULL, NULL);
    ojb_result_set_search(session->result, OJB_STATUS_RUNNING);
    if (!ojb_session_save(session, error))
        return false;
    if (session->kind == OJB_SESSION_COMPARE)
        return ojb_experiment_compare(runner, build, after, error);
    if (session->kind == OJB_SESSION_ISOLATE)
        return ojb_experiment_isolate(runner, build, error);
    return ojb_experiment_provoke(runner, build, error);
}
