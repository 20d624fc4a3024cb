/* The outcome of a pass as text, Markdown and JSON. */

#include "ojbisect/triage/triage.h"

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

typedef struct {
    const char *before_heading;
    const char *after_heading;
    const char *bullet;
    char *(*spell)(const char *text);
    bool links;
} Format;

static char *one_line(const char *text)
{
    return g_strdelimit(g_strstrip(g_strdup(text)), "\r\n", ' ');
}

static void write_heading(GString *out, const Format *format, const char *heading)
{
    g_string_append_printf(out, "%s%s%s%s", out->len ? "\n" : "", format->before_heading, heading,
                           format->after_heading);
}

static void write_case(GString *out, const Format *format, const OjbCase *item)
{
    g_autofree char *name = format->spell(item->name);
    g_autofree char *detail = format->spell(item->detail);

    g_string_append(out, format->bullet);
    if (format->links && item->url && ojb_url_is_http(item->url)) {
        g_autofree char *url = g_uri_escape_string(item->url, ":/%#", FALSE);

        g_string_append_printf(out, "[%s](%s)", name, url);
    } else {
        g_string_append(out, name);
    }
    if (item->session)
        g_string_append_printf(out, " (session %u%s%s)", item->session,
                               item->comment ? ", comment " : "",
                               item->comment ? item->comment : "");
    g_string_append_printf(out, ": %s\n", detail);
}

static void write_pass(GString *out, const Format *format, const OjbTriageRun *pass)
{
    if (pass->busy || pass->cases->len + pass->problems->len == 0)
        g_string_append_printf(out, "%s%s\n", out->len ? "\n" : "",
                               pass->busy ? "Another pass is at work in this state folder."
                                          : "There are no reports.");
    if (pass->problems->len > 0)
        write_heading(out, format, "Problems");
    for (unsigned i = 0; i < pass->problems->len; i++) {
        g_autofree char *problem = format->spell(g_ptr_array_index(pass->problems, i));

        g_string_append_printf(out, "%s%s\n", format->bullet, problem);
    }
    for (size_t section = 0; section < G_N_ELEMENTS(sections); section++) {
        unsigned written = 0;

        for (unsigned i = 0; i < pass->cases->len; i++) {
            const OjbCase *item = g_ptr_array_index(pass->cases, i);

            if (item->status != sections[section].status)
                continue;
            if (written++ == 0)
                write_heading(out, format, sections[section].heading);
            write_case(out, format, item);
        }
    }
}

char *ojb_triage_run_to_text(const OjbTriageRun *pass)
{
    static const Format text = {"", ":\n", "  ", one_line, false};
    GString *out = g_string_new(NULL);

    write_pass(out, &text, pass);
    if (pass->digest)
        g_string_append_printf(out, "\nDigest: %s\n", pass->digest);
    return g_string_free(out, FALSE);
}

char *ojb_triage_run_to_markdown(const OjbTriageRun *pass)
{
    static const Format markdown = {"## ", "\n\n", "- ", ojb_render_markdown_text, true};
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *title = g_date_time_format(now, "# Triage of %F %R UTC\n");
    GString *out = g_string_new(title);

    write_pass(out, &markdown, pass);
    return g_string_free(out, FALSE);
}

static json_t *number_or_null(unsigned number)
{
    return number ? json_integer(number) : json_null();
}

static json_t *case_to_json(const OjbCase *item)
{
    return json_pack(
        "{ss ss so so so ss so so sO? ss?}", "source", ojb_source_names[item->source], "name",
        item->name, "issue", number_or_null(item->issue), "url", ojb_json_text(item->url), "title",
        ojb_json_text(item->report ? item->report->title : NULL), "status",
        ojb_case_status_names[item->status], "detail", ojb_json_text(item->detail), "session",
        number_or_null(item->session), "culprit", item->culprit, "comment", item->comment);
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
