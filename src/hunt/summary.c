#include "ojbisect/hunt/summary.h"

#include "belief.h"

#include "ojbisect/search/stats.h"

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
    g_auto(GStrv) doubts = ojb_belief_doubts(belief, !summary->culprit);

    for (char **doubt = doubts; *doubt; doubt++)
        ojb_result_warn(summary->result, *doubt);
}

/* The trials know more than the search, which may have ended at even odds. */
static void follow_trials(OjbSummary *summary)
{
    const OjbCulprit *culprit = summary->culprit;
    const unsigned chain = (unsigned)ojb_summary_line_of(summary, culprit->named.component);
    const OjbSuspect first = {chain, ojb_point_parse(culprit->failing).at[chain],
                              culprit->probability};
    double rest = summary->base_probability;

    for (unsigned i = summary->suspects->len; i-- > 0;) {
        const OjbSuspect suspect = g_array_index(summary->suspects, OjbSuspect, i);

        if (ojb_suspect_equal(suspect, first))
            g_array_remove_index(summary->suspects, i);
        else
            rest += suspect.probability;
    }
    const double scale = rest > 0 ? (1 - first.probability) / rest : 0;
    for (unsigned i = 0; i < summary->suspects->len; i++)
        g_array_index(summary->suspects, OjbSuspect, i).probability *= scale;
    g_array_prepend_val(summary->suspects, first);
    summary->base_probability *= scale;
    summary->shortlist = 1;
    if (culprit->bad->failures > 0)
        summary->rates = (OjbRates){ojb_stats_rate(*culprit->bad), ojb_stats_rate(*culprit->good)};
}

/* An older version may have left out `confirm`, or the later stages of further culprits. */
static bool has_stages_left(const OjbResult *result, const OjbCulprit *culprit)
{
    return !ojb_result_stage_has_ended(result, culprit, OJB_STAGE_HANDOFF) ||
           !ojb_result_stage_is_complete(result, OJB_STAGE_INSIDE) ||
           (!culprit->confirmed && !ojb_result_stage_has_ended(result, culprit, OJB_STAGE_CONFIRM));
}

/* A search that trials follow has a bolder prior than this belief, and may end before it would. */
static bool has_given_up(const OjbSummary *summary, OjbSearch *belief)
{
    return summary->result->search == OJB_STATUS_AMBIGUOUS && summary->records->entries->len == 0 &&
           ojb_search_status(belief) == OJB_STATUS_RUNNING;
}

static bool add_belief(OjbSummary *summary, OjbSession *session, GError **error)
{
    g_autoptr(OjbHunt) hunt = ojb_hunt_open(session, error);
    g_autoptr(OjbSearch) belief = hunt ? ojb_hunt_belief(hunt, error) : NULL;

    if (!belief)
        return false;
    /* Runs may have ended since the result was last stored. */
    if (!has_given_up(summary, belief))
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
    const double asked = session->recipe->search.confidence;
    const bool decided = ojb_result_is_decided(summary->result, asked);
    if (decided && summary->culprit)
        follow_trials(summary);
    if (decided && summary->status == OJB_STATUS_NOT_IN_RANGE)
        summary->base_probability = MAX(summary->base_probability, asked);
    summary->confidence = confidence_of(summary);
    ojb_summary_bracket(summary);
    if (summary->records->entries->len)
        add_doubts(summary, belief);
    doubt_verdicts(summary);
    summary->stages_left = summary->culprit && has_stages_left(summary->result, summary->culprit);
    return true;
}

OjbSummary *ojb_summary_make(OjbSession *session, GError **error)
{
    const bool hunt = session->kind == OJB_SESSION_HUNT;
    OjbRecords *records = ojb_records_load(session, NULL, error);

    if (!records)
        return NULL;
    g_autoptr(OjbSummary) summary =
        ojb_summary_new(session, records, hunt ? ojb_hunt_question(session) : NULL);
    if (hunt && !add_belief(summary, session, error))
        return NULL;
    return g_steal_pointer(&summary);
}
