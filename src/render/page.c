/* The report as one page. */

#include "html.h"

#include "ojbisect/base/files.h"
#include "ojbisect/render/render.h"

enum {
    PAGE_ROWS = 500
};

static void append_head(GString *out, const OjbSummary *summary, bool live)
{
    g_autofree char *headline = ojb_render_headline(summary);

    /* Should any text escape its quoting, the policy still keeps scripts from running. */
    ojb_html_append(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" "
                    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<title>%s (ojbisect session %u)</title>\n",
                    headline, summary->session->id);
    if (live)
        g_string_append(out, "<meta http-equiv=\"refresh\" content=\"20\">\n");
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n",
                           ojb_resource_text("report/style.css"));
}

static void append_activity(GString *out, const OjbActivity *activity)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    const char *time = ojb_doc_keep(doc, g_date_time_format(now, "%F %T %Z"));

    ojb_doc_row(doc, OJB_BLOCK_LINES);
    if (activity->step)
        ojb_doc_text(doc, "At %s it was %s.", time, activity->step);
    else
        ojb_doc_text(doc, "It stopped at %s: %s", time, activity->error);
    if (activity->step && activity->expected > 0)
        ojb_doc_text(doc, " This stage may take another %s.",
                     ojb_phrase_duration(doc, activity->expected));
    if (activity->step)
        ojb_doc_text(doc, " This page reloads itself.");
    g_string_append_printf(out, "<aside class=\"%s\">\n", activity->step ? "live" : "warning");
    ojb_doc_append_html(doc, out);
    g_string_append(out, "</aside>\n");
}

static void append_answer(GString *out, const OjbSummary *summary)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(PAGE_ROWS);

    ojb_section_answer(doc, summary);
    ojb_section_experiment(doc, summary);
    ojb_doc_append_html(doc, out);
}

static void append_details(GString *out, const OjbSummary *summary)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(PAGE_ROWS);

    ojb_section_details(doc, summary);
    ojb_doc_append_html(doc, out);
}

/* A long table, which stays folded until the reader opens it. */
static void append_folded(GString *out, const OjbSummary *summary, const char *title,
                          void (*section)(OjbDoc *, const OjbSummary *), unsigned rows)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(rows);

    section(doc, summary);
    ojb_html_append(out, "<details>\n<summary>%s</summary>\n", title);
    ojb_doc_append_html(doc, out);
    g_string_append(out, "</details>\n");
}

char *ojb_render_html(const OjbSummary *summary, const OjbActivity *activity)
{
    GString *out = g_string_new(NULL);

    append_head(out, summary, activity && activity->step);
    g_string_append(out, "<body>\n<header>\n");
    if (activity && (activity->step || activity->error))
        append_activity(out, activity);
    append_answer(out, summary);
    g_string_append(out, "</header>\n<main>\n");
    if (summary->timeline)
        ojb_html_append_charts(out, summary);
    append_details(out, summary);
    if (summary->events->len > 0)
        append_folded(out, summary, "Every build and run", ojb_section_order, PAGE_ROWS);
    if (summary->timeline)
        append_folded(out, summary, "Every commit", ojb_section_commits, G_MAXUINT);
    g_string_append(out, "</main>\n</body>\n</html>\n");
    return g_string_free(out, FALSE);
}
