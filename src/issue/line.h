#pragma once

/* A line of a report, as the readers of single facts get it. */

#include "ojbisect/issue/issue.h"
#include "ojbisect/verdict/log.h"

typedef enum {
    OJB_LINE_PROSE,  /* someone's own words */
    OJB_LINE_PASTED, /* in a code block: mostly output, but people put labels there too */
    OJB_LINE_OUTPUT, /* printed by a program */
} OjbLineKind;

/* What a line may hold, going by its keywords. Prose may hold anything. */
typedef enum {
    OJB_HINT_SETTING = 1 << 0,
    OJB_HINT_TKG = 1 << 1,
    OJB_HINT_TARGET = 1 << 2,
    OJB_HINT_CONSOLE = 1 << 3,
    OJB_HINT_JOB = 1 << 4,
} OjbHint;

typedef struct {
    const char *source;
    unsigned number;
    const char *text; /* cleaned */
    OjbLineKind kind;
    OjbTextRole role;
    uint32_t hints;
    bool is_title;
    bool is_quoted;  /* it is part of an earlier post that a reply quotes */
    bool in_log;     /* the whole text is a log */
    bool under_test; /* it is in what a test job prints about the JDK that it runs */
    unsigned post;   /* counts the texts, and the comments within a saved thread */
    uint64_t order;  /* counts the lines of all texts that are not blank */
} OjbIssueLine;

OjbQuote ojb_line_quote(const OjbIssueLine *line);

/* Copies the value. */
void ojb_fact_set(OjbFact *fact, const char *value, const OjbQuote *from);
void ojb_fact_clear(OjbFact *fact);
/*
 * Sets the fact, unless `value` is NULL or the fact has a more reliable source. An earlier post
 * wins over any rank.
 */
void ojb_fact_offer(OjbFact *fact, const OjbIssueLine *line, unsigned rank, const char *value);
/* Whether an offer of this rank would win. */
bool ojb_fact_is_open(const OjbFact *fact, const OjbIssueLine *line, unsigned rank);

/* An OjbLineFunc for the text that an OjbIssueReader has begun. */
void ojb_issue_reader_line(char *raw, unsigned number, void *reader);
/* Goes on with the same log under another name. */
void ojb_issue_reader_continue(OjbIssueReader *reader, const char *source);

/* A fact that is one piece of text. */
typedef struct {
    const char *key;   /* in JSON */
    const char *label; /* for people */
    size_t offset;     /* in OjbIssueFacts */
    OjbPattern form;   /* the value must match this, which makes it safe in any command */
} OjbFactField;

/* Ended by one without a key. */
extern OjbFactField ojb_fact_fields[];
#define OJB_FACT_AT(report, field) (&G_STRUCT_MEMBER(OjbFact, report, (field)->offset))
/* Whether the text has the form of the field at that offset. */
bool ojb_fact_fits(size_t offset, const char *text);
/* The keys in JSON of the kinds of versions. */
extern const char *const ojb_version_keys[OJB_VERSION_KINDS];

OjbIssueFacts *ojb_issue_new(void);
G_GNUC_PRINTF(2, 3) void ojb_issue_note(OjbIssueFacts *report, const char *format, ...);
