#include "ojbisect/hunt/summary.h"

#include "belief.h"

static double confidence_of(const OjbSummary *summary)
{
    const unsigned named = summary->status == OJB_STATUS_AMBIGUOUS ? summary->shortlist : 1;
    double sum = 0;

    if (summary->status == OJB_STATUS_NOT_IN_RANGE)
        return summary->base_probability;
    for (unsigned i = 0; i < MIN(named, summary->suspects->len); i++)
        sum += ojb_summary_suspect(summary, i).probability;
    return MIN(sum, 1);
}

static void doubt_verdicts(OjbSummary *summary)
{
    for (unsigned i = 0; i < summary->tested->len; i++) {
        const OjbTested *tested = &g_array_index(summary->tested, OjbTested, i);

        if (tested->called_good <= tested->called_bad || tested->tally.failures == 0)
            continue;
        g_autoptr(OjbCandidate) candidate =
            ojb_timeline_candidate(summary->timeline, &tested->point);
        g_autofree char *label = ojb_candidate_label(candidate);
        g_autofree char *warning =
            g_strdup_printf("%s was called good, but has failed; if the verdict was a mistake, "
                            "cancel it with 'ojbisect bad --at' that candidate",
                            label);
        ojb_result_warn(summary->result, warning);
    }
}

/* These warnings are not stored for a person's results, which can be taken back. */
static void add_doubts(OjbSummary *summary, OjbSearch *belief)
{
    g_auto(GStrv) doubts = ojb_belief_doubts(belief);

    for (char **doubt = doubts; *doubt; doubt++)
        ojb_result_warn(summary->result, *doubt);
}

static bool add_belief(OjbSummary *summary, OjbSession *session, GError **error)
{
    g_autoptr(OjbHunt) hunt = ojb_hunt_open(session, error);
    g_autoptr(OjbSearch) belief = hunt ? ojb_hunt_belief(hunt, error) : NULL;

    if (!belief)
        return false;
    /* Runs may have ended since the result was last stored. */
    ojb_hunt_follow_belief(hunt, belief, summary->result);
    summary->status = ojb_result_status(summary->result);
    summary->culprit = ojb_result_culprit(summary->result);
    if (!summary->culprit)
        ojb_result_forget_culprits(summary->result, 0);
    g_array_unref(summary->suspects);
    summary->suspects = ojb_search_suspects(belief);
    summary->shortlist = ojb_search_shortlist(belief);
    summary->base_probability = ojb_search_base_probability(belief);
    summary->rates = ojb_search_rates(belief);
    summary->confidence = confidence_of(summary);
    ojb_summary_bracket(summary);
    if (summary->records->entries->len)
        add_doubts(summary, belief);
    doubt_verdicts(summary);
    summary->stages_left =
        summary->culprit &&
        !ojb_result_stage_has_ended(summary->result, summary->culprit, OJB_STAGE_HANDOFF);
    return true;
}

OjbSummary *ojb_summary_make(OjbSession *session, GError **error)
{
    const bool hunt = session->kind == OJB_SESSION_HUNT;
    OjbRecords *records = ojb_records_load(session, NULL, error);

    if (!records)
        return NULL;
    g_autoptr(OjbSummary) summary =
        ojb_summary_new(session, records, hunt ? OJB_COMMIT_QUESTION : NULL);
    if (hunt && !add_belief(summary, session, error))
        return NULL;
    return g_steal_pointer(&summary);
}
