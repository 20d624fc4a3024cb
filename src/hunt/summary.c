#include "ojbisect/hunt/summary.h"

#include <math.h>

static bool has_finding(const OjbSession *session, const char *name)
{
    return json_is_object(json_object_get(session->findings, name)) ||
           json_is_true(json_object_get(session->findings, name));
}

OjbStatus ojb_summary_status(const OjbSession *session, OjbSearch *belief)
{
    const OjbStatus stored = session->status;
    const OjbStatus believed = ojb_search_status(belief);
    const bool unsettled = believed == OJB_STATUS_FOUND && has_finding(session, "unsettled");

    switch (stored) {
    case OJB_STATUS_INCONCLUSIVE:
    case OJB_STATUS_AMBIGUOUS:
    case OJB_STATUS_NOT_REPRODUCED:
        return has_finding(session, "verdict") ? stored : believed;
    case OJB_STATUS_OUT_OF_BUDGET:
        return believed == OJB_STATUS_RUNNING || unsettled ? stored : believed;
    case OJB_STATUS_RUNNING:
        return unsettled ? stored : believed;
    default:
        return believed;
    }
}

static bool findings_name_culprit(const OjbSummary *summary)
{
    const json_t *named = ojb_summary_finding(summary, "commit");

    if (!ojb_summary_has_culprit(summary))
        return false;
    const OjbBlamed culprit = ojb_summary_suspect(summary, 0);
    return g_strcmp0(ojb_json_get_text(named, "component"), culprit.chain->component) == 0 &&
           g_strcmp0(ojb_json_get_text(named, "commit"), culprit.step->commit) == 0;
}

static void drop_stale_findings(OjbSummary *summary)
{
    if (summary->status != summary->session->status)
        json_object_del(summary->findings, "verdict");
    if (findings_name_culprit(summary))
        return;
    for (const char *const *stage = ojb_stage_names; *stage; stage++)
        json_object_del(summary->findings, *stage);
    json_object_del(summary->findings, "narrow");
}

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

GStrv ojb_summary_doubts(OjbSearch *belief)
{
    static const char *const misfits[] = {
        [OJB_MISFIT_COMES_AND_GOES] =
            "no single change explains the evidence: the failure seems to come, go and come "
            "again. Hunt in each part of the range",
        [OJB_MISFIT_TWO_STEPS] = "no single change explains the evidence: the failure rate seems "
                                 "to rise in more than one step. Hunt in each part of the range",
        [OJB_MISFIT_FOLLOWS_HOST] = "the failure follows the host and not the commit",
    };
    const char *misfit = misfits[ojb_search_misfit(belief)];
    g_auto(GStrv) blind = ojb_search_blind_hosts(belief);
    g_autoptr(GStrvBuilder) doubts = g_strv_builder_new();

    if (misfit)
        g_strv_builder_add(doubts, misfit);
    if (blind && *blind) {
        g_autofree char *hosts = g_strjoinv(", ", blind);
        g_autofree char *doubt =
            g_strdup_printf("the failure does not show on %s, so passes there do not count", hosts);

        g_strv_builder_add(doubts, doubt);
    }
    return g_strv_builder_end(doubts);
}

/* They are not stored for a person's results, which can be taken back. */
static void add_doubts(OjbSummary *summary, OjbSearch *belief)
{
    g_auto(GStrv) doubts = ojb_summary_doubts(belief);

    for (char **doubt = doubts; *doubt; doubt++) {
        if (!g_ptr_array_find_with_equal_func(summary->warnings, *doubt, g_str_equal, NULL))
            g_ptr_array_add(summary->warnings, g_strdup(*doubt));
    }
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
        g_ptr_array_add(
            summary->warnings,
            g_strdup_printf("%s was called good, but has failed; if the verdict was a mistake, "
                            "cancel it with 'ojbisect bad --at' that candidate",
                            label));
    }
}

static bool add_belief(OjbSummary *summary, OjbSession *session, GError **error)
{
    g_autoptr(OjbHunt) hunt = ojb_hunt_open(session, error);
    g_autoptr(OjbSearch) belief = hunt ? ojb_hunt_belief(hunt, error) : NULL;

    if (!belief)
        return false;
    summary->timeline = g_steal_pointer(&hunt->timeline);
    summary->manual = json_is_true(json_object_get(session->request, "manual"));
    summary->status = ojb_summary_status(session, belief);
    g_array_unref(summary->suspects);
    summary->suspects = ojb_search_suspects(belief);
    summary->shortlist = ojb_search_shortlist(belief);
    summary->base_probability = ojb_search_base_probability(belief);
    summary->rates = ojb_search_rates(belief);
    summary->confidence = confidence_of(summary);
    ojb_summary_bracket(summary);
    drop_stale_findings(summary);
    if (summary->records->entries->len)
        add_doubts(summary, belief);
    doubt_verdicts(summary);
    summary->stages_left = ojb_summary_has_culprit(summary) &&
                           !ojb_hunt_has_finished(summary->findings, OJB_STAGE_HANDOFF);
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
    const json_t *own = ojb_summary_finding(summary, ojb_session_kind_names[session->kind]);
    const json_t *confidence = json_object_get(own, "confidence");

    summary->busy = ojb_session_is_busy(session);
    summary->confidence = json_is_number(confidence) ? json_number_value(confidence) : NAN;
    if (hunt && !add_belief(summary, session, error))
        return NULL;
    return g_steal_pointer(&summary);
}
