/* A document as plain text. Lines are not wrapped, so that paths and commands can be copied. */

#include "ojbisect/render/document.h"

/* One long cell must not push the rest of every row aside. */
enum {
    MAX_PADDED = 72
};

static void write_span(GString *out, const OjbSpan *span, OjbBlockKind kind)
{
    g_string_append(out, span->text);
    if (span->kind == OJB_SPAN_ADDRESS && span->url && kind != OJB_BLOCK_TABLE)
        g_string_append_printf(out, "  %s", span->url);
}

static unsigned width_of(const char *text)
{
    unsigned width = 0;

    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);

        width += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

static void end_line(GString *out)
{
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void write_columns(GString *out, const GPtrArray *rows, const char *indent)
{
    const unsigned columns = g_strv_length(rows->pdata[0]);
    g_autofree unsigned *widths = g_new0(unsigned, columns);

    for (unsigned r = 0; r < rows->len; r++) {
        for (unsigned c = 0; c < columns; c++) {
            const unsigned width = width_of(((char **)rows->pdata[r])[c]);

            widths[c] = MAX(widths[c], MIN(width, MAX_PADDED));
        }
    }
    for (unsigned r = 0; r < rows->len; r++) {
        g_string_append(out, indent);
        for (unsigned c = 0; c < columns; c++) {
            const char *cell = ((char **)rows->pdata[r])[c];

            g_string_append(out, cell);
            for (unsigned at = MIN(width_of(cell), widths[c]); widths[c] && at < widths[c] + 2;
                 at++)
                g_string_append_c(out, ' ');
        }
        end_line(out);
    }
}

static void write_lines(GString *out, const GPtrArray *rows, const char *prefix)
{
    for (unsigned r = 0; r < rows->len; r++) {
        char **cells = rows->pdata[r];

        g_string_append_printf(out, "%s%s\n", prefix, cells[0]);
        if (cells[1] && *cells[1])
            g_string_append_printf(out, "%s    %s\n", prefix, cells[1]);
    }
}

static void write_block(GString *out, const OjbBlock *block, const char *indent)
{
    g_autoptr(GPtrArray) rows = ojb_block_spell(block, write_span);

    if (block->kind == OJB_BLOCK_FACTS || block->kind == OJB_BLOCK_TABLE)
        write_columns(out, rows, indent);
    else if (block->kind == OJB_BLOCK_OUTPUT)
        write_lines(out, rows, "  | ");
    else if (block->kind == OJB_BLOCK_WARNINGS)
        write_lines(out, rows, "warning: ");
    else
        write_lines(out, rows, block->kind <= OJB_BLOCK_HEADING ? "" : indent);
    if (block->omitted)
        g_string_append_printf(out, "%s(%u more not shown)\n", indent, block->omitted);
}

char *ojb_doc_to_text(const OjbDoc *doc)
{
    GString *out = g_string_new(NULL);
    const OjbBlock *blocks = (const OjbBlock *)doc->blocks->data;

    for (unsigned i = 0; i < doc->blocks->len; i++) {
        if (i > 0 &&
            (blocks[i].kind == OJB_BLOCK_HEADING || blocks[i - 1].kind > OJB_BLOCK_HEADING))
            g_string_append_c(out, '\n');
        write_block(out, &blocks[i], blocks[0].kind <= OJB_BLOCK_HEADING ? "  " : "");
    }
    return g_string_free(out, FALSE);
}
