/* A document as HTML. */

#include "html.h"

static const char *const tone_classes[] = {
    [OJB_TONE_GOOD] = "good",
    [OJB_TONE_BAD] = "bad",
    [OJB_TONE_MUTED] = "muted",
};

void ojb_html_append(GString *out, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *html = g_markup_vprintf_escaped(format, args);
    va_end(args);
    g_string_append(out, html);
}

static void write_meter(GString *out, const OjbSpan *span)
{
    const OjbInterval *rate = &span->interval;

    g_string_append_printf(out,
                           "<svg class=\"meter %s\" aria-hidden=\"true\">"
                           "<rect class=\"track\" y=\"4\" width=\"100%%\" height=\"2\"/>"
                           "<rect class=\"range\" x=\"%.1f%%\" y=\"1\" width=\"%.1f%%\" "
                           "height=\"8\"/><circle cx=\"%.1f%%\" cy=\"5\" r=\"3\"/></svg>",
                           tone_classes[span->tone], 100 * rate->low,
                           100 * (rate->high - rate->low), 100 * rate->mean);
}

static void write_path(GString *out, const char *path, bool in_table)
{
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    g_autofree char *name = g_path_get_basename(path);

    if (uri)
        ojb_html_append(out, "<a href=\"%s\" title=\"%s\">%s</a>", uri, path,
                        in_table ? "log" : name);
    else
        ojb_html_append(out, "<code>%s</code>", path);
}

static void write_content(GString *out, const OjbSpan *span, OjbBlockKind kind)
{
    switch (span->kind) {
    case OJB_SPAN_METER:
        write_meter(out, span);
        break;
    case OJB_SPAN_PATH:
        write_path(out, span->text, kind == OJB_BLOCK_TABLE);
        break;
    case OJB_SPAN_COMMAND:
        ojb_html_append(out, "<pre>%s</pre>", span->text);
        break;
    case OJB_SPAN_CODE:
        ojb_html_append(out, "<code>%s</code>", span->text);
        break;
    case OJB_SPAN_QUOTE:
        ojb_html_append(out, "<bdi>%s</bdi>", span->text);
        break;
    default:
        if (span->tone == OJB_TONE_PLAIN)
            ojb_html_append(out, "%s", span->text);
        else
            ojb_html_append(out, "<span class=\"%s\">%s</span>", tone_classes[span->tone],
                            span->text);
    }
}

static void write_span(GString *out, const OjbSpan *span, OjbBlockKind kind)
{
    if (span->url)
        ojb_html_append(out, "<a href=\"%s\">", span->url);
    write_content(out, span, kind);
    if (span->url)
        g_string_append(out, "</a>");
}

static void write_table_row(GString *out, char **cells, const char *tag)
{
    g_string_append(out, "<tr>");
    for (char **cell = cells; *cell; cell++)
        g_string_append_printf(out, "<%s>%s</%s>", tag, *cell, tag);
    g_string_append(out, "</tr>\n");
}

static void write_row(GString *out, OjbBlockKind kind, char **cells, bool first)
{
    const char *second = cells[1] ? cells[1] : "";

    switch (kind) {
    case OJB_BLOCK_TITLE:
        g_string_append_printf(out, "<h1>%s</h1>\n", cells[0]);
        break;
    case OJB_BLOCK_HEADING:
        g_string_append_printf(out, "<h2>%s</h2>\n", cells[0]);
        break;
    case OJB_BLOCK_WARNINGS:
        g_string_append_printf(out, "<p class=\"warning\"><b>Warning:</b> %s</p>\n", cells[0]);
        break;
    case OJB_BLOCK_OUTPUT:
        g_string_append_printf(out, "%s\n", cells[0]);
        break;
    case OJB_BLOCK_FACTS:
        g_string_append_printf(out, "<dt>%s</dt><dd>%s</dd>\n", cells[0], second);
        break;
    case OJB_BLOCK_TABLE:
        write_table_row(out, cells, first ? "th" : "td");
        break;
    default:
        g_string_append_printf(out, "<p>%s</p>%s\n", cells[0], second);
    }
}

static void write_block(GString *out, const OjbBlock *block)
{
    g_autoptr(GPtrArray) rows = ojb_block_spell(block, write_span);
    static const char *const tags[OJB_BLOCK_STEPS + 1][2] = {
        [OJB_BLOCK_OUTPUT] = {"<pre class=\"output\">", "</pre>\n"},
        [OJB_BLOCK_FACTS] = {"<dl>\n", "</dl>\n"},
        [OJB_BLOCK_TABLE] = {"<div class=\"scroll\"><table>\n", "</table></div>\n"},
    };
    const char *const *around = tags[block->kind];

    g_string_append(out, around[0] ? around[0] : "");
    for (unsigned i = 0; i < rows->len; i++)
        write_row(out, block->kind, rows->pdata[i], i == 0);
    g_string_append(out, around[1] ? around[1] : "");
    if (block->omitted)
        g_string_append_printf(out, "<p class=\"muted\">%u more not shown.</p>\n", block->omitted);
}

void ojb_doc_append_html(const OjbDoc *doc, GString *out)
{
    for (unsigned i = 0; i < doc->blocks->len; i++)
        write_block(out, &g_array_index(doc->blocks, OjbBlock, i));
}
