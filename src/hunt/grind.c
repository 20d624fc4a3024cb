#include "ojbisect/hunt/grind.h"

#include "available_builds.h"

#include "ojbisect/exec/executor.h"

OjbSession *ojb_grind_create(OjbStore *store, const OjbRecipe *recipe, const OjbRunSpec *subject,
                             unsigned runs, GError **error)
{
    const OjbCandidate *candidate = subject->candidate;
    g_autofree char *title =
        candidate ? ojb_candidate_label(candidate) : g_strdup(subject->product);
    const OjbSessionRequest request = {
        .candidate = subject->candidate, .product = subject->product, .runs = runs};

    return ojb_session_create(store, OJB_SESSION_GRIND, title, recipe, &request, error);
}

static bool describe(void *data, const OjbPoint *point G_GNUC_UNUSED, OjbRunSpec *subject,
                     GError **error G_GNUC_UNUSED)
{
    const OjbSession *session = data;
    const OjbCandidate *candidate = session->request->candidate;

    subject->product = g_strdup(session->request->product);
    if (candidate) {
        g_autoptr(OjbAvailableBuilds) available =
            ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));

        subject->candidate = ojb_candidate_copy(candidate);
        ojb_available_builds_assign(ojb_available_builds_find(available, subject->candidate),
                                    subject);
    }
    return true;
}

bool ojb_grind_run(OjbSession *session, const OjbObserver *observer, GError **error)
{
    const OjbSampling sampling = {.runs = session->request->runs, .count_others = true};
    const OjbQuestion question = {"grind", describe, .data = session, .required = &sampling.point};
    g_autoptr(OjbRunner) runner =
        ojb_runner_new(session, session->request->symptom, observer, error);
    OjbSample sample;

    ojb_result_set_search(session->result, OJB_STATUS_RUNNING);
    if (!runner || !ojb_executor_check(&session->recipe->test_executor, error) ||
        !ojb_session_save(session, error) ||
        !ojb_runner_sample(runner, &question, &sampling, &sample, error))
        return false;
    ojb_result_set_search(session->result,
                          sample.out_of_budget ? OJB_STATUS_OUT_OF_BUDGET : OJB_STATUS_FOUND);
    return ojb_session_save(session, error);
}
