/* Why a hunt is sure of its culprits. */

#include "sections.h"

#include <math.h>

/* All runs of the search on the first culprit's failing side, or on its passing side. */
static OjbTally tally_of_side(const OjbSummary *summary, bool failing)
{
    const OjbSuspect *culprit = &g_array_index(summary->suspects, OjbSuspect, 0);
    OjbTally sum = {0};

    for (unsigned i = 0; i < summary->tested->len; i++) {
        const OjbTested *tested = &g_array_index(summary->tested, OjbTested, i);

        if ((tested->point.at[culprit->chain] >= culprit->position) == failing)
            ojb_tally_add(&sum, tested->tally);
    }
    return sum;
}

static void say_search(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbTally failing = tally_of_side(summary, true);
    const OjbTally passing = tally_of_side(summary, false);
    const bool fixes = summary->culprit->named.fixes;
    const char *sure = ojb_doc_percent(doc, summary->confidence);

    ojb_doc_row(doc, OJB_BLOCK_LINES);
    if (ojb_tally_runs(failing) == 0 || ojb_tally_runs(passing) == 0)
        ojb_doc_text(doc, "The results so far give this commit a probability of %s.", sure);
    else
        ojb_doc_text(doc, "In the search, builds %s this commit %s, and builds %s it %s.",
                     fixes ? "without" : "with", ojb_phrase_failures(doc, failing),
                     fixes ? "with" : "without", ojb_phrase_failures(doc, passing));
    if (!summary->culprit->notes[OJB_STAGE_CONFIRM])
        ojb_doc_text(doc, " Clean builds with and without it have not been compared yet.");
}

/* Whether the search's own runs point to the one culprit too. Its trial may have overruled them. */
static bool search_agrees(const OjbSummary *summary)
{
    const OjbTally passing = tally_of_side(summary, false);

    return summary->result->culprits->len == 1 && !summary->result->metric &&
           tally_of_side(summary, true).failures > 0 && passing.failures == 0 && passing.passes > 0;
}

static void say_confirmations(OjbDoc *doc, const GPtrArray *culprits)
{
    for (unsigned i = 0; i < culprits->len; i++) {
        const OjbCulprit *culprit = culprits->pdata[i];

        if (!culprit->notes[OJB_STAGE_CONFIRM])
            continue;
        ojb_doc_row(doc, OJB_BLOCK_LINES);
        if (culprits->len > 1)
            ojb_doc_text(doc, "Cause %u: ", i + 1);
        ojb_doc_text(doc, "%s", culprit->notes[OJB_STAGE_CONFIRM]);
    }
}

bool ojb_culprit_was_reverted(const OjbCulprit *culprit)
{
    return culprit->revert == OJB_REVERT_FIXES || culprit->revert == OJB_REVERT_STILL_FAILS;
}

static void say_revert(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbCulprit *culprit = summary->culprit;
    const bool several = summary->result->culprits->len > 1;
    const bool is_the_proof = culprit->proof && culprit->proof->removed && !several;

    if (culprit->revert == OJB_REVERT_STILL_FAILS && several)
        ojb_say_line(doc, "Reverting one cause alone does not fix the failure.");
    else if (culprit->revert == OJB_REVERT_STILL_FAILS ||
             (culprit->revert == OJB_REVERT_FIXES && !is_the_proof))
        ojb_say_line(doc, culprit->notes[OJB_STAGE_REVERT]);
}

void ojb_section_certainty(OjbDoc *doc, const OjbSummary *summary)
{
    const bool confirmed = summary->culprit->confirmed;

    ojb_doc_heading(doc, confirmed ? "Why we are sure" : "Why it is suspected");
    say_confirmations(doc, summary->result->culprits);
    if (!confirmed || search_agrees(summary))
        say_search(doc, summary);
    say_revert(doc, summary);
}

static void put_side(OjbDoc *doc, const OjbProofSide *side, OjbTone tone)
{
    if (!ojb_doc_table_row(doc))
        return;
    ojb_doc_put(doc, OJB_SPAN_TEXT, side->build);
    if (isfinite(side->score)) {
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%u", ojb_tally_runs(side->tally)));
        ojb_doc_cell(doc);
        ojb_doc_toned(doc, tone, ojb_doc_format(doc, "%g", side->score));
        ojb_doc_text(doc, " (%g to %g)", side->score_low, side->score_high);
        return;
    }
    ojb_doc_cell(doc);
    if (ojb_tally_runs(side->tally) > 0)
        ojb_doc_toned(doc, tone, ojb_phrase_tally(doc, side->tally));
    else
        ojb_doc_toned(doc, tone, tone == OJB_TONE_BAD ? "called bad" : "called good");
    ojb_put_rate(doc, side->tally);
}

void ojb_section_experiment(OjbDoc *doc, const OjbSummary *summary)
{
    const GPtrArray *culprits = summary->result->culprits;

    if (!summary->culprit || !summary->culprit->proof)
        return;
    ojb_doc_heading(doc, "The confirming experiment");
    ojb_doc_table(doc, isfinite(summary->culprit->proof->failing->score)
                           ? "Build|Runs|Median score (middle half of the runs)"
                           : "Build|Failures/runs|Rate (95% interval)");
    for (unsigned i = 0; i < culprits->len; i++) {
        const OjbCulpritProof *proof = ((const OjbCulprit *)culprits->pdata[i])->proof;

        if (!proof)
            continue;
        put_side(doc, proof->failing, OJB_TONE_BAD);
        put_side(doc, proof->passing, OJB_TONE_GOOD);
    }
}
