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
} OjbHint;

typedef struct {
    const char *source;
    unsigned number;
    const char *text; /* cleaned */
    OjbLineKind kind;
    OjbTextRole role;
    uint32_t hints;
    bool is_title;
    bool in_log;     /* the whole text is a log */
    bool under_test; /* it is in what a test job prints about the JDK that it runs */
    unsigned post;   /* counts the texts, and the comments within a saved thread */
    uint64_t order;  /* counts the lines of all texts that are not blank */
} OjbIssueLine;

OjbQuote ojb_line_quote(const OjbIssueLine *line);

/* Copies the value. */
void ojb_fact_set(OjbFact *fact, const char *value, const OjbQuote *from);
void ojb_fact_clear(OjbFact *fact);
/* Sets the fact unless `value` is NULL or its source is surer. An earlier post beats any rank. */
void ojb_fact_offer(OjbFact *fact, const OjbIssueLine *line, unsigned rank, const char *value);
/* Whether an offer of this rank would win. */
bool ojb_fact_is_open(const OjbFact *fact, const OjbIssueLine *line, unsigned rank);

/* An OjbLineFunc for the text that an OjbIssueReader has begun. */
void ojb_issue_reader_line(char *raw, unsigned number, void *reader);

OjbIssueFacts *ojb_issue_new(void);
G_GNUC_PRINTF(2, 3) void ojb_issue_note(OjbIssueFacts *report, const char *format, ...);
