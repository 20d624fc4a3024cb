/* The facts of a hunt. */

#include "sections.h"

static bool is_counted(const OjbTested *tested)
{
    return tested && ojb_tally_runs(tested->tally) > 0;
}

static void say_bound(OjbDoc *doc, const OjbSummary *summary, const char *label,
                      const OjbPoint *point, const OjbTested *tested)
{
    ojb_doc_fact(doc, label);
    ojb_say_point(doc, summary->timeline, point);
    /* The trials that overruled the search have other counts, which their note gives. */
    if (summary->result->overruled)
        return;
    if (!tested) {
        ojb_doc_text(doc, ", not tested");
    } else if (tested->called_bad || tested->called_good || !is_counted(tested)) {
        ojb_doc_text(doc, ", ");
        ojb_say_tested(doc, tested);
    } else {
        ojb_doc_text(doc, ", which ");
        ojb_doc_toned(doc, tested->tally.failures ? OJB_TONE_BAD : OJB_TONE_GOOD,
                      ojb_phrase_failures(doc, tested->tally));
    }
}

char *ojb_summary_compare_url(const OjbSummary *summary, unsigned line)
{
    OjbPoint low;
    OjbPoint high;

    ojb_summary_bounds(summary, &low, &high);
    if (low.at[line] >= high.at[line])
        return NULL;
    return ojb_chain_compare_url(&summary->timeline->chains[line], low.at[line], high.at[line]);
}

static void say_bounds(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbTimeline *timeline = summary->timeline;
    const char *label = "Compare";
    OjbPoint low;
    OjbPoint high;

    ojb_summary_bounds(summary, &low, &high);
    say_bound(doc, summary, timeline->find_fix ? "First passing" : "Last good", &low,
              summary->before);
    say_bound(doc, summary, timeline->find_fix ? "Last failing" : "First bad", &high,
              summary->after);
    for (unsigned i = 0; summary->status == OJB_STATUS_AMBIGUOUS && i < timeline->n_chains; i++) {
        g_autofree char *url = ojb_summary_compare_url(summary, i);

        if (low.at[i] >= high.at[i])
            continue;
        const char *range =
            ojb_doc_format(doc, "%s %s", timeline->chains[i].component,
                           ojb_phrase_range(doc, timeline, i, low.at[i], high.at[i]));
        ojb_doc_fact(doc, label);
        ojb_doc_span(doc, (OjbSpan){.kind = OJB_SPAN_ADDRESS, .text = range, .url = url});
        label = "";
    }
}

/* The tested candidate that is nearest to an end of the range. */
static void say_end(OjbDoc *doc, const OjbSummary *summary, bool failing)
{
    const unsigned count = summary->tested->len;

    for (unsigned i = 0; i < count; i++) {
        const OjbTested *tested =
            &g_array_index(summary->tested, OjbTested, failing ? count - 1 - i : i);

        if (!is_counted(tested) && !tested->called_bad && !tested->called_good)
            continue;
        const bool is_end =
            ojb_point_depth(&tested->point) == (failing ? summary->timeline->length : 0);
        char *label = g_strdup(is_end ? ojb_phrase_end(summary->timeline, failing) : "nearest");
        label[0] = g_ascii_toupper(label[0]);
        say_bound(doc, summary, ojb_doc_keep(doc, label), &tested->point, tested);
        return;
    }
}

/* The runs of all builds on which the search or the trial has seen the failure. */
static OjbTally tally_of_failing_builds(const OjbSummary *summary)
{
    const OjbCulpritProof *proof = summary->culprit ? summary->culprit->proof : NULL;
    OjbTally sum = proof ? proof->failing->tally : (OjbTally){0};

    for (unsigned i = 0; i < summary->tested->len; i++) {
        const OjbTally tally = g_array_index(summary->tested, OjbTested, i).tally;

        if (tally.failures > 0)
            ojb_tally_add(&sum, tally);
    }
    return sum;
}

static void say_rates(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbTested *before = summary->before;
    const OjbTally seen = tally_of_failing_builds(summary);
    const char *how = summary->result->setting ? ", with the setting" : "";
    bool both_fail = false;

    if (seen.failures == 0 || summary->result->overruled ||
        summary->status == OJB_STATUS_NOT_REPRODUCED || summary->session->recipe->test.metric)
        return;
    if (seen.passes == 0) {
        ojb_doc_fact(doc, "Failure rate");
        ojb_doc_text(doc, "%u of %s on the failing side%s", seen.failures,
                     ojb_doc_count(doc, seen.failures, "run"), how);
        return;
    }
    for (const OjbTested *tested = (const OjbTested *)summary->tested->data;
         before && tested <= before; tested++)
        both_fail |= tested->tally.failures > 0;
    ojb_doc_fact(doc, "Failure rate");
    ojb_doc_meter(doc, OJB_TONE_BAD, summary->rates.bad);
    ojb_say_rate(doc, summary->rates.bad);
    if (summary->status == OJB_STATUS_NOT_IN_RANGE)
        return;
    ojb_doc_text(doc, " on the failing side%s", how);
    /* The estimate for a side that never failed is only the prior, and reads as if it had. */
    if (!both_fail)
        return;
    ojb_doc_fact(doc, "");
    ojb_doc_meter(doc, OJB_TONE_GOOD, summary->rates.good);
    ojb_say_rate(doc, summary->rates.good);
    ojb_doc_text(doc, " on the passing side");
}

static void say_stages(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbHandoffResult *handoff = summary->result->handoff;

    if (summary->result->culprits->len == 1)
        ojb_say_stage_notes(doc, summary, summary->culprit);
    if (handoff) {
        ojb_say_fact(doc, "Hand-off", OJB_SPAN_TEXT, handoff->note);
        ojb_say_fact(doc, "Manifest", OJB_SPAN_PATH, handoff->manifest);
    }
}

bool ojb_summary_has_suspects(const OjbSummary *summary)
{
    const OjbStatus status = summary->status;

    /* The search's probabilities mean nothing once its answer has been refuted. */
    if (status == OJB_STATUS_INCONCLUSIVE && summary->result->overruled)
        return false;
    return summary->shortlist > 0 && status != OJB_STATUS_FOUND &&
           status != OJB_STATUS_NOT_REPRODUCED && status != OJB_STATUS_NOT_IN_RANGE;
}

void ojb_section_standing(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbStatus status = summary->status;

    if (summary->result->overruled)
        ojb_say_fact(doc, "Why", OJB_SPAN_TEXT, summary->result->overruled->note);
    if (!ojb_summary_has_suspects(summary) && status == OJB_STATUS_INCONCLUSIVE)
        return;
    if (status == OJB_STATUS_NOT_IN_RANGE)
        say_end(doc, summary, false);
    if (status == OJB_STATUS_NOT_IN_RANGE || status == OJB_STATUS_NOT_REPRODUCED)
        say_end(doc, summary, true);
    else
        say_bounds(doc, summary);
    if (status == OJB_STATUS_AMBIGUOUS || status == OJB_STATUS_NOT_IN_RANGE)
        ojb_say_fact(doc, "Confidence", OJB_SPAN_TEXT, ojb_doc_percent(doc, summary->confidence));
}

void ojb_section_hunt_details(OjbDoc *doc, const OjbSummary *summary)
{
    if (summary->culprit) {
        ojb_say_fact(doc, "Confidence", OJB_SPAN_TEXT, ojb_doc_percent(doc, summary->confidence));
        /* A confirmed culprit rests on its trial, whatever the search saw beside it. */
        if (!summary->culprit->confirmed && !summary->session->recipe->test.metric)
            say_bounds(doc, summary);
    }
    say_rates(doc, summary);
    if (summary->culprit)
        say_stages(doc, summary);
}
