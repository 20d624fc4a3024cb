#include "sections.h"

static const char *const status_titles[] = {
    [OJB_STATUS_RUNNING] = "Unfinished",          [OJB_STATUS_FOUND] = "Found",
    [OJB_STATUS_AMBIGUOUS] = "Ambiguous",         [OJB_STATUS_NOT_REPRODUCED] = "Not reproduced",
    [OJB_STATUS_NOT_IN_RANGE] = "Not in range",   [OJB_STATUS_INCONCLUSIVE] = "Inconclusive",
    [OJB_STATUS_OUT_OF_BUDGET] = "Out of budget", [OJB_STATUS_NOT_JIT] = "Not the JIT",
};

static const char *title_of(const OjbSummary *summary)
{
    if (summary->status == OJB_STATUS_RUNNING && (summary->busy || summary->manual))
        return "Running";
    return status_titles[summary->status];
}

static const char *causes_headline(OjbDoc *doc, const GPtrArray *culprits)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (unsigned i = 0; i < culprits->len; i++) {
        const OjbCulprit *culprit = culprits->pdata[i];

        if (i > 0)
            g_string_append(names, i + 1 < culprits->len ? ", " : " and ");
        g_string_append_printf(names, "%s %.10s%s", culprit->named.component, culprit->named.commit,
                               culprit->confirmed ? "" : " (not confirmed)");
    }
    return ojb_doc_format(doc, "%u causes: %s", culprits->len, names->str);
}

static const char *culprit_headline(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbBlamed culprit = ojb_summary_suspect(summary, 0);
    const char *role = "Culprit";

    if (summary->result->culprits->len > 1)
        return causes_headline(doc, summary->result->culprits);
    if (culprit.step->removes)
        role = summary->timeline->find_fix ? "Fix" : "Missing fix";
    return ojb_doc_format(doc, "%s: %s %.10s%s", role, culprit.chain->component,
                          culprit.step->commit,
                          summary->culprit->confirmed ? "" : " (not confirmed)");
}

static const char *hunt_gist(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbTimeline *timeline = summary->timeline;

    switch (summary->status) {
    case OJB_STATUS_AMBIGUOUS:
        if (summary->shortlist == 1)
            return "one commit is suspected, but the builds around it cannot be compared";
        return ojb_doc_format(doc,
                              "it is one of %u commits, and no build between them could be tested",
                              summary->shortlist);
    case OJB_STATUS_NOT_REPRODUCED:
        if (summary->session->recipe->test.metric)
            return "the two ends have the same score";
        return ojb_doc_format(doc, "the %s did not show the failure",
                              ojb_phrase_end(timeline, true));
    case OJB_STATUS_NOT_IN_RANGE:
        return ojb_doc_format(doc, "the %s fails too", ojb_phrase_end(timeline, false));
    case OJB_STATUS_INCONCLUSIVE:
        if (summary->result->metric && summary->result->metric->creeps)
            return "the score changes little by little, over many commits";
        return summary->result->lapsed ? "the machine seems to have changed during the hunt"
                                       : "the runs point to no single commit";
    default:
        return ojb_doc_format(doc, "%u of %s still suspected", summary->shortlist,
                              ojb_doc_count(doc, timeline->length, "commit"));
    }
}

static const char *narrow_gist(OjbDoc *doc, const OjbNarrowResult *narrow)
{
    if (!narrow || !narrow->methods || !narrow->methods[0])
        return NULL;
    const unsigned count = g_strv_length(narrow->methods);
    const char *method = count > 1 ? ojb_doc_format(doc, "%u methods", count) : narrow->methods[0];

    return narrow->opt_name ? ojb_doc_format(doc, "%s in %s", narrow->opt_name, method) : method;
}

static const char *swap_gist(OjbDoc *doc, const OjbSwapResult *swap)
{
    const unsigned count = swap ? g_strv_length(swap->files) : 0;

    if (count > 1)
        return ojb_doc_format(doc, "%u files of the bad product", count);
    return count ? swap->files[0] : NULL;
}

static const char *grind_gist(OjbDoc *doc, const OjbSummary *summary)
{
    const unsigned apart = summary->runs - ojb_tally_runs(summary->tally);

    /* One build has no cut between fast and slow, so none of its runs fails for its score. */
    if (summary->session->recipe->test.metric)
        return ojb_doc_format(doc, "the scores of %s",
                              ojb_doc_count(doc, ojb_tally_runs(summary->tally), "run"));
    return ojb_doc_format(doc, "%u of %s failed%s", summary->tally.failures,
                          ojb_doc_count(doc, ojb_tally_runs(summary->tally), "run"),
                          apart ? ojb_doc_format(doc, ", and %u more did not count", apart) : "");
}

const char *ojb_phrase_headline(OjbDoc *doc, const OjbSummary *summary)
{
    const char *title = title_of(summary);
    const char *gist = NULL;

    switch (summary->session->kind) {
    case OJB_SESSION_HUNT:
        if (summary->culprit)
            return culprit_headline(doc, summary);
        gist = hunt_gist(doc, summary);
        break;
    case OJB_SESSION_NARROW:
        gist = narrow_gist(doc, summary->result->narrow);
        if (!gist && summary->status == OJB_STATUS_INCONCLUSIVE)
            gist = "the JIT search found no method";
        break;
    case OJB_SESSION_SWAP:
        gist = swap_gist(doc, summary->result->swap);
        if (summary->status == OJB_STATUS_NOT_IN_RANGE)
            gist = "the good product fails too";
        break;
    case OJB_SESSION_PROVOKE:
        title = summary->status == OJB_STATUS_FOUND ? "Provoked" : title;
        gist = ojb_phrase_provoked(doc, summary->result);
        break;
    case OJB_SESSION_ISOLATE:
        title = summary->status == OJB_STATUS_FOUND ? "Isolated" : title;
        gist = ojb_phrase_isolated(doc, summary->result->isolate);
        break;
    case OJB_SESSION_COMPARE:
        if (summary->result->compare && ojb_result_has_ended(summary->result))
            return ojb_phrase_change(summary->result->compare,
                                     summary->session->recipe->search.confidence);
        break;
    case OJB_SESSION_GRIND:
        title = summary->status == OJB_STATUS_FOUND ? "Measured" : title;
        gist = grind_gist(doc, summary);
    }
    return gist ? ojb_doc_format(doc, "%s: %s", title, gist) : title;
}

void ojb_section_warnings(OjbDoc *doc, const OjbSummary *summary)
{
    for (char **warning = summary->result->warnings; *warning; warning++) {
        ojb_doc_row(doc, OJB_BLOCK_WARNINGS);
        ojb_doc_add(doc, OJB_SPAN_TEXT, *warning);
    }
}
