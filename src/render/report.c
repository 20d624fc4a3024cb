/* Which sections each kind of output has. */

#include "sections.h"

#include "ojbisect/base/secrets.h"
#include "ojbisect/base/text.h"

/* The most rows of a table. */
enum {
    RESULT_ROWS = 12,
    MARKDOWN_ROWS = 40,
    TEXT_ROWS = 200,
};

void ojb_section_answer(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbResult *result = summary->result;

    ojb_doc_row(doc, OJB_BLOCK_TITLE);
    ojb_doc_add(doc, OJB_SPAN_TEXT, ojb_phrase_headline(doc, summary));
    if (summary->culprit)
        ojb_section_culprits(doc, summary);
    else if (summary->timeline)
        ojb_section_standing(doc, summary);
    else if (summary->session->kind == OJB_SESSION_GRIND)
        ojb_section_grind(doc, summary);
    else if (result->narrow)
        ojb_section_narrow(doc, result->narrow);
    else if (result->swap)
        ojb_section_swap(doc, result->swap);
    else if (result->compare)
        ojb_section_compare(doc, result->compare, summary->session->recipe->search.confidence);
    ojb_section_failure(doc, summary);
    ojb_section_setting(doc, summary);
    if (result->isolate)
        ojb_section_isolate(doc, result->isolate);
    if (summary->session->kind == OJB_SESSION_PROVOKE)
        ojb_section_settings_tried(doc, result);
    if (summary->culprit)
        ojb_section_certainty(doc, summary);
    if (summary->culprit && result->narrow) {
        ojb_doc_heading(doc, "In the JIT");
        ojb_section_narrow(doc, result->narrow);
    }
    ojb_section_warnings(doc, summary);
}

static void add_facts(OjbDoc *doc, const OjbSummary *summary)
{
    ojb_doc_heading(doc, "Details");
    if (summary->timeline)
        ojb_section_hunt_details(doc, summary);
    ojb_section_effort(doc, summary);
}

static void add_shortlist(OjbDoc *doc, const OjbSummary *summary)
{
    if (!ojb_summary_has_suspects(summary))
        return;
    ojb_doc_heading(doc, "Suspects");
    ojb_render_suspects(doc, summary->timeline, summary->suspects, summary->shortlist);
}

static void add_setup(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbRecipe *recipe = summary->session->recipe;
    const OjbTimeline *timeline = summary->timeline;

    ojb_doc_heading(doc, "What was searched");
    if (!timeline)
        ojb_say_fact(doc, "Subject", OJB_SPAN_TEXT, summary->session->title);
    for (unsigned i = 0; timeline && i < timeline->end->count; i++) {
        const OjbPin *pin = &timeline->end->pins[i];
        const int line = ojb_summary_line_of(summary, pin->component);

        ojb_doc_fact(doc, pin->component);
        if (line < 0) {
            ojb_doc_add(doc, OJB_SPAN_CODE, ojb_doc_format(doc, "%.10s", pin->commit));
            const bool dated = ojb_text_index(pin->component, (const char **)timeline->dated) >= 0;
            ojb_doc_text(doc, ", in every build%s", dated ? " (chosen by the bad end's date)" : "");
            continue;
        }
        const unsigned length = timeline->chains[line].length;
        g_autofree char *url = ojb_chain_compare_url(&timeline->chains[line], 0, length);
        const char *range = ojb_phrase_range(doc, timeline, (unsigned)line, 0, length);
        ojb_doc_span(doc, (OjbSpan){.kind = OJB_SPAN_CODE, .text = range, .url = url});
        ojb_doc_text(doc, ", %s", ojb_doc_count(doc, length, "commit"));
    }
    for (char **end = timeline ? timeline->ends : NULL; end && *end; end++)
        ojb_say_fact(doc, "Ends", OJB_SPAN_TEXT, *end);
    ojb_say_fact(doc, "Target", OJB_SPAN_CODE, recipe->test.target);
    if (ojb_doc_is_local(doc))
        ojb_say_fact(doc, "Test", OJB_SPAN_QUOTE, recipe->test.run);
    ojb_say_fact(doc, "Failure", OJB_SPAN_CODE, recipe->test.fail_on);
    ojb_say_fact(doc, "Required confidence", OJB_SPAN_TEXT,
                 ojb_doc_format(doc, "%g%%", 100 * recipe->search.confidence));
}

void ojb_section_details(OjbDoc *doc, const OjbSummary *summary)
{
    add_shortlist(doc, summary);
    ojb_section_scores(doc, summary);
    ojb_section_next(doc, summary, false);
    add_facts(doc, summary);
    ojb_section_evidence(doc, summary);
    if (summary->session->kind != OJB_SESSION_PROVOKE)
        ojb_section_settings_tried(doc, summary->result);
    ojb_section_ruled_out(doc, summary);
    ojb_section_broken(doc, summary);
    ojb_section_symptoms(doc, summary, true);
    ojb_section_hosts(doc, summary);
    ojb_section_reproduce(doc, summary);
    add_setup(doc, summary);
}

char *ojb_render_headline(const OjbSummary *summary)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    return g_strdelimit(ojb_secrets_plain(ojb_phrase_headline(doc, summary)), "\n\t", ' ');
}

char *ojb_render_result(const OjbSummary *summary)
{
    const bool grind = summary->session->kind == OJB_SESSION_GRIND;
    const bool long_table = grind || summary->session->kind == OJB_SESSION_PROVOKE;
    g_autoptr(OjbDoc) doc = ojb_doc_new(long_table ? TEXT_ROWS : RESULT_ROWS);
    g_autofree char *page = ojb_path_page(summary->session->dir);

    ojb_section_answer(doc, summary);
    add_shortlist(doc, summary);
    if (!summary->culprit)
        ojb_section_scores(doc, summary);
    ojb_section_next(doc, summary, true);
    add_facts(doc, summary);
    ojb_say_fact(doc, "Page", OJB_SPAN_PATH, g_file_test(page, G_FILE_TEST_EXISTS) ? page : NULL);
    ojb_section_broken(doc, summary);
    ojb_section_symptoms(doc, summary, grind);
    if (grind)
        ojb_section_hosts(doc, summary);
    return ojb_doc_to_text(doc);
}

static void add_report(OjbDoc *doc, const OjbSummary *summary)
{
    ojb_section_answer(doc, summary);
    ojb_section_experiment(doc, summary);
    ojb_section_details(doc, summary);
}

char *ojb_render_text(const OjbSummary *summary)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(TEXT_ROWS);

    add_report(doc, summary);
    if (summary->events->len > 0) {
        ojb_doc_heading(doc, "Every build and run");
        ojb_section_order(doc, summary);
    }
    return ojb_doc_to_text(doc);
}

static void hide_folders(OjbDoc *doc, const OjbSession *session)
{
    const GPtrArray *components = session->recipe->components;

    ojb_doc_hide(doc, ojb_store_folder(session->store));
    for (unsigned i = 0; i < components->len; i++)
        ojb_doc_hide(doc, ((const OjbComponent *)components->pdata[i])->repo);
    ojb_doc_hide(doc, session->recipe->dir);
    ojb_doc_hide(doc, g_get_home_dir());
}

char *ojb_render_markdown(const OjbSummary *summary, OjbAudience audience)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(MARKDOWN_ROWS);

    if (audience == OJB_AUDIENCE_PUBLIC)
        hide_folders(doc, summary->session);
    add_report(doc, summary);
    return ojb_doc_to_markdown(doc, OJB_MARKDOWN_LIMIT);
}
