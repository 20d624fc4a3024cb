#include "ojbisect/render/document.h"

#include "ojbisect/base/secrets.h"
#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"

/* In characters. A log line or a subject can be of any length. */
enum {
    MAX_QUOTE = 160,
    MAX_SPAN = 2000,
};

static void clear_block(void *block)
{
    g_array_unref(((OjbBlock *)block)->spans);
}

OjbDoc *ojb_doc_new(unsigned max_rows)
{
    OjbDoc *doc = g_new(OjbDoc, 1);

    *doc =
        (OjbDoc){g_array_new(FALSE, FALSE, sizeof(OjbBlock)), g_string_chunk_new(4096), max_rows};
    g_array_set_clear_func(doc->blocks, clear_block);
    return doc;
}

void ojb_doc_free(OjbDoc *doc)
{
    g_array_unref(doc->blocks);
    g_string_chunk_free(doc->strings);
    g_clear_pointer(&doc->hidden, g_ptr_array_unref);
    g_free(doc);
}

void ojb_doc_hide(OjbDoc *doc, const char *folder)
{
    if (!doc->hidden)
        doc->hidden = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    if (!folder || folder[0] != '/' || !folder[1])
        return;
    g_autofree char *plain = ojb_text_plain(folder);
    g_autofree char *literal = g_regex_escape_string(plain, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w.])", literal, "(?![\\w-])", NULL);
    g_ptr_array_add(doc->hidden, g_regex_new(pattern, 0, 0, NULL));
}

bool ojb_doc_is_local(const OjbDoc *doc)
{
    return !doc->hidden;
}

static OjbBlock *last_block(OjbDoc *doc)
{
    return doc->blocks->len ? &g_array_index(doc->blocks, OjbBlock, doc->blocks->len - 1) : NULL;
}

static void start_block(OjbDoc *doc, OjbBlockKind kind)
{
    const OjbBlock block = {kind, g_array_new(FALSE, FALSE, sizeof(OjbSpan))};

    g_array_append_val(doc->blocks, block);
}

void ojb_doc_row(OjbDoc *doc, OjbBlockKind kind)
{
    if (!last_block(doc) || last_block(doc)->kind != kind)
        start_block(doc, kind);
    last_block(doc)->rows++;
    last_block(doc)->columns = 0;
    /* The cells of a table are each started by their writer. */
    if (kind != OJB_BLOCK_TABLE)
        ojb_doc_cell(doc);
}

void ojb_doc_cell(OjbDoc *doc)
{
    last_block(doc)->columns++;
}

void ojb_doc_heading(OjbDoc *doc, const char *text)
{
    ojb_doc_row(doc, OJB_BLOCK_HEADING);
    ojb_doc_add(doc, OJB_SPAN_TEXT, text);
}

void ojb_doc_fact(OjbDoc *doc, const char *label)
{
    ojb_doc_row(doc, OJB_BLOCK_FACTS);
    ojb_doc_add(doc, OJB_SPAN_TEXT, label);
    ojb_doc_cell(doc);
}

void ojb_say_fact(OjbDoc *doc, const char *label, OjbSpanKind kind, const char *text)
{
    if (!text || !*text || (kind == OJB_SPAN_PATH && !ojb_doc_is_local(doc)))
        return;
    ojb_doc_fact(doc, label);
    ojb_doc_add(doc, kind, text);
}

void ojb_say_line(OjbDoc *doc, const char *text)
{
    if (!text)
        return;
    ojb_doc_row(doc, OJB_BLOCK_LINES);
    ojb_doc_add(doc, OJB_SPAN_TEXT, text);
}

void ojb_doc_table(OjbDoc *doc, const char *columns)
{
    g_auto(GStrv) names = g_strsplit(columns, "|", -1);

    start_block(doc, OJB_BLOCK_TABLE);
    ojb_doc_row(doc, OJB_BLOCK_TABLE);
    for (char **name = names; *name; name++)
        ojb_doc_put(doc, OJB_SPAN_TEXT, *name);
}

bool ojb_doc_table_row(OjbDoc *doc)
{
    if (last_block(doc)->rows > doc->max_rows) {
        ojb_doc_omit(doc, 1);
        return false;
    }
    ojb_doc_row(doc, OJB_BLOCK_TABLE);
    return true;
}

void ojb_doc_omit(OjbDoc *doc, unsigned rows)
{
    last_block(doc)->omitted += rows;
}

static char *without_folders(const OjbDoc *doc, char *text)
{
    for (unsigned i = 0; doc->hidden && i < doc->hidden->len; i++) {
        g_autofree char *former = text;

        text = g_regex_replace_literal(doc->hidden->pdata[i], former, -1, 0, "…", 0, NULL);
    }
    return text;
}

static const char *clean(OjbDoc *doc, const OjbSpan *span)
{
    g_autofree char *text = without_folders(doc, ojb_secrets_plain(span->text));
    const long most = span->kind == OJB_SPAN_QUOTE ? MAX_QUOTE : MAX_SPAN;

    /* A command is never shortened, since it could not be pasted then. */
    if (span->kind == OJB_SPAN_COMMAND)
        return g_string_chunk_insert(doc->strings, text);
    g_strdelimit(text, "\n\t", ' ');
    if (g_utf8_strlen(text, -1) <= most)
        return g_string_chunk_insert(doc->strings, text);
    *g_utf8_offset_to_pointer(text, most - 1) = '\0';
    return ojb_doc_format(doc, "%s…", text);
}

static const char *clean_url(OjbDoc *doc, const char *url)
{
    if (!url || !(g_str_has_prefix(url, "https://") || g_str_has_prefix(url, "http://")))
        return NULL;
    return ojb_doc_keep(doc, g_uri_escape_string(url, ":/?#=%+", FALSE));
}

void ojb_doc_span(OjbDoc *doc, OjbSpan span)
{
    OjbBlock *block = last_block(doc);

    if (!span.text || (span.kind == OJB_SPAN_PATH && !ojb_doc_is_local(doc)))
        return;
    span.row = block->rows - 1;
    span.column = block->columns - 1;
    span.text = clean(doc, &span);
    span.url = clean_url(doc, span.url);
    g_array_append_val(block->spans, span);
}

void ojb_doc_text(OjbDoc *doc, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    ojb_doc_add(doc, OJB_SPAN_TEXT, text);
}

void ojb_doc_add(OjbDoc *doc, OjbSpanKind kind, const char *text)
{
    ojb_doc_span(doc, (OjbSpan){.kind = kind, .text = text});
}

void ojb_doc_toned(OjbDoc *doc, OjbTone tone, const char *text)
{
    ojb_doc_span(doc, (OjbSpan){.tone = tone, .text = text});
}

void ojb_doc_put(OjbDoc *doc, OjbSpanKind kind, const char *text)
{
    ojb_doc_cell(doc);
    ojb_doc_add(doc, kind, text);
}

void ojb_doc_meter(OjbDoc *doc, OjbTone tone, OjbInterval interval)
{
    ojb_doc_span(doc,
                 (OjbSpan){.kind = OJB_SPAN_METER, .tone = tone, .text = "", .interval = interval});
}

const char *ojb_doc_keep(OjbDoc *doc, char *text)
{
    g_autofree char *taken = text;

    return taken ? g_string_chunk_insert(doc->strings, taken) : NULL;
}

const char *ojb_doc_format(OjbDoc *doc, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return ojb_doc_keep(doc, text);
}

const char *ojb_doc_percent(OjbDoc *doc, double fraction)
{
    return ojb_doc_keep(doc, ojb_percent_format(fraction));
}

const char *ojb_doc_count(OjbDoc *doc, unsigned count, const char *noun)
{
    return ojb_doc_format(doc, "%u %s%s", count, noun, ojb_text_plural(count));
}

GPtrArray *ojb_block_spell(const OjbBlock *block, OjbSpanWriter write)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    const OjbSpan *spans = (const OjbSpan *)block->spans->data;
    unsigned columns = 1;

    for (unsigned i = 0; i < block->spans->len; i++)
        columns = MAX(columns, spans[i].column + 1);
    for (unsigned row = 0, i = 0; row < block->rows; row++) {
        char **cells = g_new0(char *, columns + 1);

        for (unsigned column = 0; column < columns; column++) {
            GString *cell = g_string_new(NULL);

            for (; i < block->spans->len && spans[i].row == row && spans[i].column == column; i++)
                write(cell, &spans[i], block->kind);
            cells[column] = g_string_free(cell, FALSE);
        }
        g_ptr_array_add(rows, cells);
    }
    return rows;
}
