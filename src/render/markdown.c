/*
 * A document as GitHub's Markdown. A backslash does not stop a mention, a reference or a bare
 * address from becoming a link there, so such words go into code spans, where nothing is read.
 */

#include "ojbisect/render/document.h"

#include "ojbisect/base/secrets.h"
#include "ojbisect/base/text.h"
#include "ojbisect/render/render.h"

/* No block may crowd out those that follow it. */
enum {
    BLOCK_SHARE = 6
};

static char *fence_for(const char *text, size_t least)
{
    size_t length = least;

    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        length = MAX(length, strspn(at, "`") + 1);
    return g_strnfill(length, '`');
}

static void write_code(GString *out, const char *text, bool in_table)
{
    g_autofree char *fence = fence_for(text, 1);
    g_autoptr(GString) code = g_string_new(text);
    const char *pad = fence[1] ? " " : "";

    if (!*text)
        return;
    if (in_table) {
        /* A backslash of the text's own would undo the escape, in some readers. */
        g_string_replace(code, "\\|", "\\ |", 0);
        g_string_replace(code, "|", "\\|", 0);
    }
    if (out->len && out->str[out->len - 1] == '`')
        g_string_append_c(out, ' ');
    g_string_append_printf(out, "%s%s%s%s%s", fence, pad, code->str, pad, fence);
}

static bool may_link(const char *word)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);

    return strpbrk(word, "@#") || strstr(word, "://") || strstr(lower, "www.") ||
           strstr(lower, "gh-") || strchr(word, ':') != strrchr(word, ':');
}

static void write_escaped(GString *out, const char *word)
{
    /* At the start of a line "-", "+", "=" and "1." would begin a list or a heading. */
    const char *marker = out->len == 0 ? word + strspn(word, G_CSET_DIGITS) : NULL;

    for (const char *at = word; *at; at++) {
        const bool marks =
            at == marker && (at == word ? strchr("-+=", *at) != NULL : strchr(".)", *at) && !at[1]);

        if (marks || strchr("\\`*_[]<>|~&$!", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

static void write_words(GString *out, const char *text, bool in_table)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);

    for (char **word = words; *word; word++) {
        if (word != words && out->len)
            g_string_append_c(out, ' ');
        if (may_link(*word))
            write_code(out, *word, in_table);
        else
            write_escaped(out, *word);
    }
}

static void write_span(GString *out, const OjbSpan *span, OjbBlockKind kind)
{
    const bool in_table = kind == OJB_BLOCK_TABLE;

    if (kind == OJB_BLOCK_OUTPUT) {
        g_string_append(out, span->text);
        return;
    }
    if (span->kind == OJB_SPAN_COMMAND) {
        g_autofree char *fence = fence_for(span->text, 3);

        g_string_append_printf(out, "%ssh\n%s\n%s", fence, span->text, fence);
        return;
    }
    if (span->url)
        g_string_append_c(out, '[');
    if (span->kind == OJB_SPAN_TEXT)
        write_words(out, span->text, in_table);
    else
        write_code(out, span->text, in_table);
    if (span->url)
        g_string_append_printf(out, "](%s)", span->url);
}

static void write_table_row(GString *out, char **cells, bool first)
{
    for (char **cell = cells; *cell; cell++)
        g_string_append_printf(out, "| %s ", *cell);
    g_string_append(out, "|\n");
    for (char **cell = cells; first && *cell; cell++)
        g_string_append(out, cell[1] ? "|---" : "|---|\n");
}

static void write_row(GString *out, OjbBlockKind kind, char **cells, bool first)
{
    const char *second = cells[1] ? cells[1] : "";

    switch (kind) {
    case OJB_BLOCK_TITLE:
    case OJB_BLOCK_HEADING:
        g_string_append_printf(out, "%s %s\n", kind == OJB_BLOCK_TITLE ? "##" : "###", cells[0]);
        break;
    case OJB_BLOCK_WARNINGS:
        g_string_append_printf(out, "%s> **Warning:** %s\n", first ? "" : "\n", cells[0]);
        break;
    case OJB_BLOCK_OUTPUT:
        /*
         * Unlike a fence, indented code cannot be ended by a line of the log. It must follow a
         * heading.
         */
        g_string_append_printf(out, "    %s\n", cells[0]);
        break;
    case OJB_BLOCK_LIST:
        g_string_append_printf(out, "- %s\n", cells[0]);
        break;
    case OJB_BLOCK_FACTS:
        if (*cells[0])
            g_string_append_printf(out, "- **%s:** %s\n", cells[0], second);
        else
            g_string_append_printf(out, "%s- %s\n", first ? "" : "  ", second);
        break;
    case OJB_BLOCK_TABLE:
        write_table_row(out, cells, first);
        break;
    default:
        g_string_append_printf(out, "%s%s\n", first ? "" : "\n", cells[0]);
        if (*second)
            g_string_append_printf(out, "\n%s\n", second);
    }
}

/* Only whole rows, so that no cut opens a code span or a fence. */
static void write_block(GString *out, const OjbBlock *block, size_t room)
{
    g_autoptr(GPtrArray) rows = ojb_block_spell(block, write_span);
    const size_t start = out->len;
    unsigned written = 0;

    for (; written < rows->len; written++) {
        const size_t before = out->len;

        write_row(out, block->kind, rows->pdata[written], written == 0);
        if (out->len - start > room) {
            g_string_truncate(out, before);
            break;
        }
    }
    const unsigned omitted = block->omitted + rows->len - written;
    if (omitted)
        g_string_append_printf(out, "\n_%u more not shown._\n", omitted);
}

char *ojb_doc_to_markdown(const OjbDoc *doc, size_t limit)
{
    const size_t reserve = 64; /* for the note on omitted rows */
    GString *out = g_string_new(NULL);

    for (unsigned i = 0; i < doc->blocks->len && out->len + reserve < limit; i++) {
        if (i > 0)
            g_string_append_c(out, '\n');
        write_block(out, &g_array_index(doc->blocks, OjbBlock, i),
                    MIN(limit / BLOCK_SHARE, limit - reserve - out->len));
    }
    return g_string_free(out, FALSE);
}

char *ojb_render_markdown_text(const char *text)
{
    g_autofree char *plain = ojb_secrets_plain(text);
    GString *out = g_string_new(NULL);

    write_words(out, g_strdelimit(plain, "\n\t", ' '), true);
    return g_string_free(out, FALSE);
}
