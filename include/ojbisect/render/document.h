#pragma once

/*
 * What a report says, apart from how it looks. A document is blocks, a block is rows of cells, and
 * a cell is spans. No span holds markup: each format escapes all of them, in one place.
 */

#include "ojbisect/search/search.h"

typedef enum {
    OJB_BLOCK_TITLE,
    OJB_BLOCK_HEADING,
    OJB_BLOCK_LINES,    /* a sentence or two in each row */
    OJB_BLOCK_WARNINGS, /* the same */
    OJB_BLOCK_LIST,     /* the same */
    OJB_BLOCK_OUTPUT,   /* a line of a program's output in each row */
    OJB_BLOCK_FACTS,    /* a label and a value */
    OJB_BLOCK_TABLE,    /* the first row names the columns */
    OJB_BLOCK_STEPS,    /* a reason, and perhaps a command */
} OjbBlockKind;

typedef enum {
    OJB_SPAN_TEXT,
    OJB_SPAN_CODE,    /* a name, or anything else to be read letter by letter */
    OJB_SPAN_QUOTE,   /* somebody else's words, such as a commit's subject */
    OJB_SPAN_ADDRESS, /* a link whose target is spelled out where it cannot be clicked */
    OJB_SPAN_PATH,    /* a file on this machine */
    OJB_SPAN_COMMAND, /* the only kind that keeps its line breaks */
    OJB_SPAN_METER,   /* a picture of `interval`, for formats that have pictures */
} OjbSpanKind;

typedef enum {
    OJB_TONE_PLAIN,
    OJB_TONE_GOOD,
    OJB_TONE_BAD,
    OJB_TONE_MUTED,
} OjbTone;

typedef struct {
    OjbSpanKind kind;
    OjbTone tone;
    unsigned row;
    unsigned column;
    const char *text; /* valid UTF-8 without control characters */
    const char *url;  /* an http or https address, or NULL */
    OjbInterval interval;
} OjbSpan;

typedef struct {
    OjbBlockKind kind;
    GArray *spans;
    unsigned rows;
    unsigned columns; /* of the last row */
    unsigned omitted; /* rows that were left out */
} OjbBlock;

typedef struct {
    GArray *blocks;
    GStringChunk *strings;
    unsigned max_rows; /* of a table */
    GPtrArray *hidden; /* NULL, or the folders that a reader from outside is not to see */
} OjbDoc;

OjbDoc *ojb_doc_new(unsigned max_rows);
void ojb_doc_free(OjbDoc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbDoc, ojb_doc_free)

/* From now on paths are left out, and this folder is cut from any text. */
void ojb_doc_hide(OjbDoc *doc, const char *folder);
bool ojb_doc_is_local(const OjbDoc *doc);

/* Starts a row, and a block too unless the last one is of that kind. */
void ojb_doc_row(OjbDoc *doc, OjbBlockKind kind);
void ojb_doc_cell(OjbDoc *doc);
void ojb_doc_heading(OjbDoc *doc, const char *text);
/* Starts a row of facts, and the cell of its value. */
void ojb_doc_fact(OjbDoc *doc, const char *label);
/* A whole fact, unless `text` is NULL or is a path that the reader cannot follow. */
void ojb_say_fact(OjbDoc *doc, const char *label, OjbSpanKind kind, const char *text);
/* A row of sentences, unless `text` is NULL. */
void ojb_say_line(OjbDoc *doc, const char *text);
/* `columns` is like "Host|Runs". */
void ojb_doc_table(OjbDoc *doc, const char *columns);
/* Starts a row of the table; or counts it as omitted, and returns false. */
bool ojb_doc_table_row(OjbDoc *doc);
void ojb_doc_omit(OjbDoc *doc, unsigned rows);

/* These add a span to the present cell. A NULL text adds nothing. */
void ojb_doc_span(OjbDoc *doc, OjbSpan span);
G_GNUC_PRINTF(2, 3) void ojb_doc_text(OjbDoc *doc, const char *format, ...);
void ojb_doc_add(OjbDoc *doc, OjbSpanKind kind, const char *text);
void ojb_doc_toned(OjbDoc *doc, OjbTone tone, const char *text);
/* A cell with one span. */
void ojb_doc_put(OjbDoc *doc, OjbSpanKind kind, const char *text);
void ojb_doc_meter(OjbDoc *doc, OjbTone tone, OjbInterval interval);

/* Texts that live as long as the document. The first takes `text`, which may be NULL. */
const char *ojb_doc_keep(OjbDoc *doc, char *text);
G_GNUC_PRINTF(2, 3) const char *ojb_doc_format(OjbDoc *doc, const char *format, ...);
const char *ojb_doc_percent(OjbDoc *doc, double fraction);
/* "1 run", "3 runs". */
const char *ojb_doc_count(OjbDoc *doc, unsigned count, const char *noun);

typedef void (*OjbSpanWriter)(GString *out, const OjbSpan *span, OjbBlockKind kind);

/* The block's rows, each a GStrv of cells as `write` spells them. */
GPtrArray *ojb_block_spell(const OjbBlock *block, OjbSpanWriter write);

char *ojb_doc_to_text(const OjbDoc *doc);
char *ojb_doc_to_markdown(const OjbDoc *doc, size_t limit);
void ojb_doc_append_html(const OjbDoc *doc, GString *out);
