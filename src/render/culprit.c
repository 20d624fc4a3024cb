/* A hunt's answer: the commits that it blames. */

#include "sections.h"

#include <math.h>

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
        ojb_doc_fact(doc, "Exact commit");
        if (culprit->inner_submodule)
            ojb_doc_text(doc, "%s %.10s", culprit->inner_submodule, culprit->inner_commit);
        else
            ojb_say_commit(doc, chain, culprit->inner_commit);
        ojb_doc_text(doc, " ");
        ojb_doc_add(doc, OJB_SPAN_QUOTE, culprit->inner_subject);
        if (culprit->inner_confirmed == OJB_NO)
            ojb_doc_text(doc, " (not confirmed)");
    }
    ojb_say_fact(doc, "Author", OJB_SPAN_QUOTE, culprit->author);
    if (culprit->date)
        ojb_say_fact(doc, "Date", OJB_SPAN_TEXT, ojb_doc_format(doc, "%.10s", culprit->date));
    say_files(doc, culprit->inner_files ? culprit->inner_files : culprit->files);
    say_needs(doc, culprit->needs);
    if (isfinite(culprit->step))
        ojb_say_fact(doc, "Effect", OJB_SPAN_TEXT,
                     ojb_doc_format(doc, "the median score goes from %g to %g",
                                    culprit->proof->passing->score,
                                    culprit->proof->failing->score));
    ojb_say_fact(doc, "Meaning", OJB_SPAN_TEXT, meaning_of(summary->timeline, named));
}

void ojb_say_stage_notes(OjbDoc *doc, const OjbSummary *summary, const OjbCulprit *culprit)
{
    ojb_say_fact(doc, "Note", OJB_SPAN_TEXT, culprit->notes[OJB_STAGE_COMMIT]);
    ojb_say_fact(doc, "Inside the merge", OJB_SPAN_TEXT, culprit->notes[OJB_STAGE_INSIDE]);
    if (summary->timeline->n_chains > 1)
        ojb_say_fact(doc, "Other components", OJB_SPAN_TEXT, culprit->notes[OJB_STAGE_PARTNER]);
    if (!ojb_culprit_was_reverted(culprit))
        ojb_say_fact(doc, "Revert", OJB_SPAN_TEXT, culprit->notes[OJB_STAGE_REVERT]);
}

void ojb_section_culprits(OjbDoc *doc, const OjbSummary *summary)
{
    const GPtrArray *culprits = summary->result->culprits;

    for (unsigned i = 0; i < culprits->len; i++) {
        const OjbCulprit *culprit = culprits->pdata[i];

        if (culprits->len > 1)
            ojb_doc_heading(doc,
                            ojb_doc_format(doc, "Cause %u of %u: %s %.10s", i + 1, culprits->len,
                                           culprit->named.component, culprit->named.commit));
        say_commit(doc, summary, culprit);
        /* The notes on a single culprit are among the details. */
        if (culprits->len > 1)
            ojb_say_stage_notes(doc, summary, culprit);
    }
}
