#include "ojbisect/base/text.h"
#include "ojbisect/cli/output.h"
#include "ojbisect/cli/result.h"
#include "ojbisect/render/render.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_JSON,
} Format;

static const char *const format_names[] = {"text", "markdown", "html", "json", NULL};

static const OjbOption report_options[] = {
    {"format", "FORMAT", "text (the default), markdown, html or json"},
    {"paths", NULL, "keep this machine's logs and folders in the Markdown"},
    {NULL},
};

static bool read_format(const OjbCli *cli, Format *format, GError **error)
{
    const char *name = ojb_cli_value(cli, "format");
    const int index = ojb_text_index(name ? name : cli->json ? "json" : "text", format_names);

    if (index < 0)
        return ojb_fail_usage(error, "unknown format '%s': expected text, markdown, html or json",
                              name);
    if (cli->json && index != FORMAT_JSON)
        return ojb_fail_usage(error, "--json contradicts --format %s", name);
    *format = (Format)index;
    return true;
}

static char *render(const OjbCli *cli, const OjbSummary *summary, Format format)
{
    if (format == FORMAT_MARKDOWN)
        return ojb_render_markdown(summary, ojb_cli_value(cli, "paths") ? OJB_AUDIENCE_LOCAL
                                                                        : OJB_AUDIENCE_PUBLIC);
    return format == FORMAT_HTML ? ojb_render_html(summary, NULL) : ojb_render_text(summary);
}

static bool run(OjbCli *cli, GError **error)
{
    g_auto(OjbOpened) opened = {0};
    Format format = FORMAT_TEXT;

    if (!read_format(cli, &format, error) || !ojb_cli_open(cli, &opened, error))
        return false;
    g_autoptr(OjbSummary) summary = ojb_cli_summary(cli, opened.session, error);
    if (!summary)
        return false;
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) report = ojb_render_report_json(summary);
        ojb_print_json(report);
    } else {
        g_autofree char *text = render(cli, summary, format);
        ojb_print("%s", text);
    }
    return true;
}

const OjbCommand ojb_command_report = {
    .name = "report",
    .usage = "[SESSION] [--format text|markdown|html|json]",
    .summary = "write up a session with all its evidence",
    .examples = "ojbisect report --format markdown\nojbisect report 3 --format html >hunt.html\n",
    .options = {report_options},
    .max_words = 1,
    .run = run,
};
