/* A hunt's answer: the commit, and why we are sure of it. */

#include "sections.h"

enum {
    SHOWN_FILES = 6
};

static void say_pull_request(OjbDoc *doc, const OjbNamedCommit *named)
{
    const char *name = ojb_doc_format(doc, "#%u", named->pull_request);

    ojb_doc_span(doc, (OjbSpan){.kind = OJB_SPAN_ADDRESS, .text = name, .url = named->url});
}

static const char *meaning_of(const OjbTimeline *timeline, const OjbNamedCommit *named)
{
    if (timeline->find_fix && named->fixes)
        return "the test fails before this commit, and passes from it on";
    if (timeline->find_fix)
        return "nothing fixed the failure: this commit causes it, and only the failing end's "
               "branch has it";
    return named->fixes ? "this commit cures the failure, but only the good end's branch got it"
                        : NULL;
}

static void say_files(OjbDoc *doc, GStrv files)
{
    const unsigned count = files ? g_strv_length(files) : 0;
    const unsigned shown = count <= SHOWN_FILES ? count : SHOWN_FILES - 1;

    for (unsigned i = 0; i < shown; i++)
        ojb_say_fact(doc, i ? "" : "Changes", OJB_SPAN_CODE, files[i]);
    if (shown < count)
        ojb_say_fact(doc, "", OJB_SPAN_TEXT,
                     ojb_doc_format(doc, "and %u more files", count - shown));
}

static void say_needs(OjbDoc *doc, const GPtrArray *needs)
{
    for (unsigned i = 0; needs && i < needs->len; i++) {
        const OjbNamedCommit *need = needs->pdata[i];

        ojb_doc_fact(doc, i ? "" : "Also needs");
        ojb_doc_text(doc, "%s %.10s ", need->component, need->commit);
        ojb_doc_add(doc, OJB_SPAN_QUOTE, need->subject);
        if (need->pull_request) {
            ojb_doc_text(doc, " ");
            say_pull_request(doc, need);
        }
    }
}

static void say_commit(OjbDoc *doc, const OjbSummary *summary, const OjbCulprit *culprit)
{
    const OjbNamedCommit *named = &culprit->named;
    const OjbCommitChain *chain =
        &summary->timeline->chains[MAX(ojb_summary_line_of(summary, named->component), 0)];
    g_autofree char *url = ojb_chain_commit_url(chain, named->commit);

    ojb_say_fact(doc, "Subject", OJB_SPAN_QUOTE, named->subject);
    ojb_doc_fact(doc, "Commit");
    ojb_doc_span(doc, (OjbSpan){.kind = named->pull_request ? OJB_SPAN_CODE : OJB_SPAN_ADDRESS,
                                .text = named->commit,
                                .url = url});
    if (named->pull_request) {
        ojb_doc_fact(doc, "Pull request");
        say_pull_request(doc, named);
    }
    if (culprit->inner_commit) {
        ojb_doc_fact(doc, "Within it");
        if (culprit->inner_submodule)
            ojb_doc_text(doc, "%s %.10s", culprit->inner_submodule, culprit->inner_commit);
        else
            ojb_say_commit(doc, chain, culprit->inner_commit);
        ojb_doc_text(doc, " ");
        ojb_doc_add(doc, OJB_SPAN_QUOTE, culprit->inner_subject);
    }
    ojb_say_fact(doc, "Author", OJB_SPAN_QUOTE, culprit->author);
    if (culprit->date)
        ojb_say_fact(doc, "Date", OJB_SPAN_TEXT, ojb_doc_format(doc, "%.10s", culprit->date));
    say_files(doc, culprit->inner_files ? culprit->inner_files : culprit->files);
    say_needs(doc, culprit->needs);
    ojb_say_fact(doc, "Meaning", OJB_SPAN_TEXT, meaning_of(summary->timeline, named));
}

void ojb_section_culprits(OjbDoc *doc, const OjbSummary *summary)
{
    const GPtrArray *culprits = summary->result->culprits;

    for (unsigned i = 0; i < culprits->len; i++) {
        const OjbCulprit *culprit = culprits->pdata[i];

        if (i > 0)
            ojb_doc_heading(doc, ojb_doc_format(doc, "A further cause: %s %.10s",
                                                culprit->named.component, culprit->named.commit));
        say_commit(doc, summary, culprit);
        ojb_say_fact(doc, "Proof", OJB_SPAN_TEXT, i > 0 ? culprit->notes[OJB_STAGE_CONFIRM] : NULL);
    }
}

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
}

void ojb_section_certainty(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbCulprit *culprit = summary->culprit;

    ojb_doc_heading(doc, culprit->confirmed ? "Why we are sure" : "Why it is suspected");
    ojb_say_line(doc, culprit->notes[OJB_STAGE_CONFIRM]);
    if (!culprit->confirmed)
        say_search(doc, summary);
    ojb_say_line(doc,
                 culprit->revert == OJB_REVERT_FIXES || culprit->revert == OJB_REVERT_STILL_FAILS
                     ? culprit->notes[OJB_STAGE_REVERT]
                     : NULL);
}
