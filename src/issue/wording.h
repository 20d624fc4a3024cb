#pragma once

/* What people's words say about a build. Dates, versions and git settle what these leave open. */

#include <glib.h>
#include <stdbool.h>

typedef enum {
    OJB_SIDE_NONE,
    OJB_SIDE_GOOD,
    OJB_SIDE_BAD,
    OJB_SIDE_ASIDE, /* no end of the range: a suspect, a fix, untested, or other options */
} OjbSide;

typedef struct {
    OjbSide side;
    OjbSide opening; /* differs if the words are about two builds: "between", "good and bad" */
    bool is_implied; /* the side is only that of "previous", "new" or "doesn't" */
    bool narrows;    /* it replaces what was given before */
} OjbWording;

OjbWording ojb_wording_read(const char *text);
/* Whether the words are about a build or options other than those that first failed. */
bool ojb_wording_is_variant(const char *text);
/* Whether the words end by calling a build good, as in "Last passing build:". */
bool ojb_wording_is_plain_pass(const char *text);
/* What the words right after a build say of it: "passes", "(bad)" or "| 0/50". */
OjbWording ojb_wording_after(const char *text);

/* The words of a line: links give way to their text; other URLs, and emphasis, are dropped. */
char *ojb_wording_plain(const char *text);
/* Splits at the ends of sentences, and where "but" and the like turn to something else. */
GStrv ojb_wording_clauses(const char *text);
/* The clause that leads up to something: the last one that has words. */
char *ojb_wording_lead(const char *text);
