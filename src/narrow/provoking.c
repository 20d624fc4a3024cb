#include "provoking.h"

#include "ojbisect/provoke/experiments.h"
#include "ojbisect/provoke/provoke.h"
#include "ojbisect/search/settings.h"

bool ojb_jit_may_provoke(const OjbSession *session)
{
    return session->kind == OJB_SESSION_NARROW && !session->result->provoking &&
           !session->result->setting && ojb_provoke_is_allowed(session->recipe) &&
           ojb_provoke_has_settings(session->recipe);
}

bool ojb_jit_choose_setting(OjbRunner *runner, const OjbRunSpec *given, bool *out_of_budget,
                            GError **error)
{
    const OjbSession *session = ojb_runner_session(runner);
    const OjbQuestion question = {"provoke:reported", ojb_describe_as_given, .data = (void *)given};

    if (session->kind != OJB_SESSION_NARROW || !session->result->provoking)
        return true;
    return ojb_provoke(runner, &(OjbProvokeTask){&question, .full_length = true}, out_of_budget,
                       error);
}

OjbRunSpec ojb_jit_subject_under_setting(const OjbSession *session, const OjbRunSpec *given)
{
    OjbRunSpec subject = ojb_run_spec_copy(given);

    if (session->result->setting)
        ojb_setting_apply(session->result->setting, &subject);
    subject.as_reported = true;
    /* With fewer methods compiled the failure comes later, so a shortened run would miss it. */
    subject.cut = 0;
    return subject;
}

bool ojb_jit_require_frequent(OjbJitSearch *jit)
{
    OjbSession *session = ojb_runner_session(jit->runner);
    const OjbTally known = jit->problem.known_bad;
    OjbTotals totals;

    if (!ojb_jit_may_provoke(session) || !ojb_failure_is_rare(known))
        return true;
    if (!ojb_records_totals(session, &totals, &jit->error))
        return false;
    ojb_provoke_start_from(session->result, jit->as_given, totals.run_seconds);
    jit->again = true;
    return false;
}

/* Only the methods that were found are compiled, so no other can bring the failure. */
static bool check_methods(OjbJitSearch *jit, const OjbRunSpec *given)
{
    const OjbJitOptions *found = &jit->setting;
    const OjbJitOptions methods = {.methods = found->methods,
                                   .from = found->from,
                                   .to = found->to,
                                   .kept = found->kept,
                                   .closed = found->closed,
                                   .shows_children = found->shows_children,
                                   .mode = found->mode,
                                   .aot = found->aot};
    g_auto(OjbRunSpec) alone = ojb_jit_spec_with(jit, given, &methods);
    g_autofree char *detail =
        ojb_run_spec_hash(&alone, ojb_store_folder(ojb_runner_session(jit->runner)->store));

    /* Nothing reads the logs of these runs. */
    g_clear_pointer(&alone.outputs, g_strfreev);
    return ojb_provoke_check(jit->runner, &(OjbCheckTask){detail, &alone, NULL, given},
                             &jit->error);
}

void ojb_jit_review_setting(OjbJitSearch *jit, const OjbRunSpec *given)
{
    const OjbSession *session = ojb_runner_session(jit->runner);
    const OjbProvoking *state = session->result->provoking;
    g_autofree char *why = NULL;

    if (session->kind != OJB_SESSION_NARROW || !state || !session->result->setting || jit->error ||
        jit->status == OJB_STATUS_OUT_OF_BUDGET)
        return;
    if (jit->finding->methods && !check_methods(jit, given))
        return;
    if (!jit->finding->methods) {
        why = g_strdup("the search under it named no method");
    } else if (state->as_reported == OJB_NO) {
        why = g_strdup_printf("it led to %s, which was not seen to fail without it",
                              jit->finding->methods[0]);
    } else {
        if (state->as_reported == OJB_UNKNOWN)
            ojb_jit_out_of_budget(jit);
        return;
    }
    jit->again = ojb_provoke_drop(jit->runner, &(OjbProvokeTask){0}, why, &jit->error);
}
