/* The outcome of a pass as text, Markdown and JSON. */

#include "bot.h"

#include "ojbisect/render/render.h"

/* In the order of the digest. */
static const struct {
    OjbCaseStatus status;
    const char *heading;
} sections[] = {
    {OJB_CASE_FOUND, "Found"},
    {OJB_CASE_DOUBTFUL, "Not confirmed"},
    {OJB_CASE_FAILED, "Failed"},
    {OJB_CASE_UNFINISHED, "Unfinished"},
    {OJB_CASE_NO_ANSWER, "No single answer"},
    {OJB_CASE_PASSED_OVER, "Passed over"},
};

static void add_case(OjbDoc *doc, const OjbCase *item)
{
    ojb_doc_row(doc, OJB_BLOCK_LIST);
    ojb_doc_span(doc, (OjbSpan){.text = item->name, .url = item->url});
    if (item->session)
        ojb_doc_text(doc, " (session %u%s%s)", item->session, item->comment ? ", comment " : "",
                     item->comment ? item->comment : "");
    ojb_doc_text(doc, ": %s", item->detail);
}

/* `colon` ends each heading. */
static void add_pass(OjbDoc *doc, const OjbTriageRun *pass, const char *colon)
{
    if (pass->busy || pass->cases->len + pass->problems->len == 0) {
        ojb_doc_row(doc, OJB_BLOCK_LINES);
        ojb_doc_text(doc, "%s",
                     pass->busy ? "Another pass is at work in this state folder."
                                : "There are no reports.");
    }
    if (pass->problems->len > 0)
        ojb_doc_heading(doc, ojb_doc_format(doc, "Problems%s", colon));
    for (unsigned i = 0; i < pass->problems->len; i++) {
        ojb_doc_row(doc, OJB_BLOCK_LIST);
        ojb_doc_add(doc, OJB_SPAN_TEXT, pass->problems->pdata[i]);
    }
    for (size_t section = 0; section < G_N_ELEMENTS(sections); section++) {
        for (unsigned i = 0, written = 0; i < pass->cases->len; i++) {
            const OjbCase *item = pass->cases->pdata[i];

            if (item->status != sections[section].status)
                continue;
            if (written++ == 0)
                ojb_doc_heading(doc, ojb_doc_format(doc, "%s%s", sections[section].heading, colon));
            add_case(doc, item);
        }
    }
}

char *ojb_triage_run_to_text(const OjbTriageRun *pass)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    add_pass(doc, pass, ":");
    if (pass->digest)
        ojb_doc_heading(doc, ojb_doc_format(doc, "Digest: %s", pass->digest));
    return ojb_doc_to_text(doc);
}

char *ojb_triage_run_to_markdown(const OjbTriageRun *pass)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    ojb_doc_row(doc, OJB_BLOCK_TITLE);
    ojb_doc_text(doc, "%s", ojb_doc_keep(doc, g_date_time_format(now, "Triage of %F %R UTC")));
    add_pass(doc, pass, "");
    return ojb_doc_to_markdown(doc, G_MAXSIZE);
}

static json_t *number_or_null(unsigned number)
{
    return number ? json_integer(number) : json_null();
}

static json_t *case_to_json(const OjbCase *item)
{
    return json_pack("{ss ss so so so ss so so sO? ss? so}", "source",
                     ojb_source_names[item->source], "name", item->name, "issue",
                     number_or_null(item->issue), "url", ojb_json_text(item->url), "title",
                     ojb_json_text(item->report ? item->report->title : NULL), "status",
                     ojb_case_status_names[item->status], "detail", ojb_json_text(item->detail),
                     "session", number_or_null(item->session), "culprit", item->culprit, "comment",
                     item->comment, "nightly", ojb_case_nights_to_json(&item->nights));
}

json_t *ojb_triage_run_to_json(const OjbTriageRun *pass)
{
    json_t *reports = json_array();
    json_t *problems = json_array();

    for (unsigned i = 0; i < pass->cases->len; i++)
        json_array_append_new(reports, case_to_json(g_ptr_array_index(pass->cases, i)));
    for (unsigned i = 0; i < pass->problems->len; i++)
        json_array_append_new(problems, ojb_json_text(g_ptr_array_index(pass->problems, i)));
    return json_pack("{si sb so so so}", "format", 1, "busy", pass->busy, "reports", reports,
                     "problems", problems, "digest", ojb_json_text(pass->digest));
}

bool ojb_triage_run_failed(const OjbTriageRun *pass)
{
    for (unsigned i = 0; i < pass->cases->len; i++) {
        const OjbCase *item = g_ptr_array_index(pass->cases, i);

        if (item->status == OJB_CASE_FAILED)
            return true;
    }
    return pass->problems->len > 0;
}
