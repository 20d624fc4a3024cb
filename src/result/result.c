#include "ojbisect/result/result.h"

#include "ojbisect/base/text.h"

#include <math.h>

OjbStatus ojb_result_status(const OjbResult *result)
{
    if (result->overruled)
        return result->overruled->status;
    if (result->search == OJB_STATUS_RUNNING ||
        (result->search == OJB_STATUS_FOUND && result->unsettled))
        return result->out_of_budget ? OJB_STATUS_OUT_OF_BUDGET : OJB_STATUS_RUNNING;
    return result->search;
}

bool ojb_result_has_ended(const OjbResult *result)
{
    const OjbStatus status = ojb_result_status(result);

    return status != OJB_STATUS_RUNNING && status != OJB_STATUS_OUT_OF_BUDGET;
}

void ojb_result_set_search(OjbResult *result, OjbStatus status)
{
    result->out_of_budget = status == OJB_STATUS_OUT_OF_BUDGET;
    result->search = result->out_of_budget ? OJB_STATUS_RUNNING : status;
}

void ojb_result_overrule(OjbResult *result, OjbStatus status, const char *why)
{
    OjbOverruling *overruling = ojb_struct_new(&ojb_overruling_type);

    *overruling = (OjbOverruling){status, g_strdup(why)};
    ojb_struct_free(result->overruled);
    result->overruled = overruling;
    result->unsettled = false;
}

/* The stored confidence has lost its last digits. */
static bool is_same_confidence(double stored, double confidence)
{
    return fabs(stored - confidence) < 1e-12;
}

bool ojb_result_is_decided(const OjbResult *result, double confidence)
{
    return is_same_confidence(result->decided, confidence);
}

void ojb_result_reopen(OjbResult *result)
{
    ojb_result_set_search(result, OJB_STATUS_RUNNING);
    g_clear_pointer(&result->overruled, ojb_struct_free);
    result->decided = NAN;
    result->confirming = result->distrusts = result->lapsed = false;
}

bool ojb_result_warn(OjbResult *result, const char *sentence)
{
    /* The stored warnings are valid UTF-8, and this one is compared with them. */
    g_autofree char *valid = g_utf8_make_valid(sentence, -1);

    if (g_strv_contains((const char *const *)result->warnings, valid))
        return false;
    ojb_member_add_text(&result->warnings, valid);
    return true;
}

void ojb_narrow_result_locate(OjbNarrowResult *narrow, const char *state)
{
    if (!narrow->script && !narrow->replay)
        return;
    g_autofree char *file = ojb_text_shell_word(narrow->script ? narrow->script : narrow->replay);
    g_autofree char *folder = ojb_text_shell_word(state);

    g_free(narrow->reproduce);
    narrow->reproduce = narrow->script ? g_strdup_printf("%ssh %s", narrow->variables, file)
                                       : g_strdup_printf("%sojbisect narrow --replay %s --state %s",
                                                         narrow->variables, file, folder);
}

void ojb_result_set_narrow(OjbResult *result, const OjbNarrowResult *narrow)
{
    ojb_struct_free(result->narrow);
    result->narrow = ojb_struct_copy(narrow);
}

static void name_commit(OjbNamedCommit *named, const OjbCommitChain *chain, const OjbStep *step)
{
    g_autofree char *url = step->pull_request ? ojb_chain_pull_request_url(chain, step)
                                              : ojb_chain_commit_url(chain, step->commit);

    ojb_member_set_text(&named->component, chain->component);
    ojb_member_set_text(&named->commit, step->commit);
    ojb_member_set_text(&named->subject, step->subject);
    ojb_member_set_text(&named->url, url);
    named->pull_request = step->pull_request;
    named->fixes = step->removes;
}

OjbNamedCommit *ojb_named_commit_new(const OjbCommitChain *chain, const OjbStep *step)
{
    OjbNamedCommit *named = ojb_struct_new(&ojb_named_commit_type);

    name_commit(named, chain, step);
    return named;
}

OjbCulprit *ojb_result_culprit(const OjbResult *result)
{
    const bool found = ojb_result_status(result) == OJB_STATUS_FOUND && result->culprits->len > 0;

    return found ? result->culprits->pdata[0] : NULL;
}

void ojb_result_forget_culprits(OjbResult *result, unsigned index)
{
    g_ptr_array_set_size(result->culprits, (int)MIN(index, result->culprits->len));
    if (index > 0)
        return;
    g_clear_pointer(&result->handoff, ojb_struct_free);
    g_clear_pointer(&result->narrow, ojb_struct_free);
}

static bool is_same(const OjbCulprit *culprit, const OjbCommitChain *chain, const OjbStep *step,
                    double confidence)
{
    return g_strcmp0(culprit->named.component, chain->component) == 0 &&
           g_strcmp0(culprit->named.commit, step->commit) == 0 &&
           is_same_confidence(culprit->asked, confidence);
}

OjbCulprit *ojb_result_take_culprit(OjbResult *result, unsigned index, const OjbCommitChain *chain,
                                    const OjbStep *step, double confidence)
{
    OjbCulprit *culprit = index < result->culprits->len ? result->culprits->pdata[index] : NULL;

    if (!culprit || !is_same(culprit, chain, step, confidence)) {
        ojb_result_forget_culprits(result, index);
        culprit = ojb_struct_append(&ojb_culprit_type, &result->culprits);
        culprit->asked = confidence;
    }
    name_commit(&culprit->named, chain, step);
    ojb_member_set_text(&culprit->notes[OJB_STAGE_COMMIT],
                        step->outside
                            ? "It touches none of the paths that were given, but the runs "
                              "cleared the commits that do."
                            : step->note);
    return culprit;
}

bool ojb_result_stage_has_ended(const OjbResult *result, const OjbCulprit *culprit, OjbStage stage)
{
    if (stage == OJB_STAGE_HANDOFF)
        return result->handoff && !result->handoff->unfinished;
    return culprit->notes[stage] != NULL;
}

bool ojb_result_stage_is_complete(const OjbResult *result, OjbStage stage)
{
    for (unsigned i = 0; i < result->culprits->len; i++) {
        if (!ojb_result_stage_has_ended(result, result->culprits->pdata[i], stage))
            return false;
    }
    return true;
}
