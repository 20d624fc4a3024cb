#pragma once

/* Tools for reading long logs line by line. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * Takes colour codes, timestamps, harness prefixes, quotation marks of replies, stray bytes and
 * outer blanks off a line, in place. Returns what is left. `stamped`, which may be NULL, tells
 * whether there was a timestamp or a harness prefix, which people's own lines lack.
 */
char *ojb_log_clean(char *line, bool *stamped);

/* What a run printed, or a part of that. It may hold any bytes. */
typedef struct {
    const char *bytes;
    size_t size;
} OjbOutput;

/* Steps through the lines that may be a harness's messages. Set `rest` to the output to begin. */
typedef struct {
    OjbOutput rest;    /* what follows the line */
    const char *start; /* of the line in the output */
    const char *text;  /* its beginning, clean */
    char buffer[512];
} OjbHarnessLine;

bool ojb_harness_line_next(OjbHarnessLine *line);

typedef struct {
    const char *word; /* of three bytes or more; case is ignored */
    uint32_t flags;
} OjbKeyword;

/* Finds up to 255 keywords in one pass, so that few lines meet a pattern. Define it static. */
typedef struct {
    const OjbKeyword *keywords; /* ended by one without a word */
    bool ready;
    uint8_t first[1 << 13];
    uint8_t next[256];
} OjbSieve;

/* The flags of all the keywords that the line holds. */
uint32_t ojb_sieve_flags(OjbSieve *sieve, const char *line);

/* A regular expression that is compiled at its first use. Define it static. */
typedef struct {
    const char *source;
    GRegex *regex;
} OjbPattern;

/* Always sets *match, unless it is NULL; hold it in a g_autoptr(GMatchInfo). */
bool ojb_pattern_match(OjbPattern *pattern, const char *text, GMatchInfo **match);
/* The first group that matched something, or else the whole match; NULL without a match. */
char *ojb_pattern_find(OjbPattern *pattern, const char *text);
/* Replaces every match; `with` may refer to groups. */
char *ojb_pattern_replace(OjbPattern *pattern, const char *text, const char *with);
/* A group's text; NULL if it is empty or took no part. */
char *ojb_match_text(const GMatchInfo *match, int group);
/* A group's decimal value, at most G_MAXINT, in which commas are skipped; 0 if it is empty. */
unsigned ojb_match_number(const GMatchInfo *match, int group);
