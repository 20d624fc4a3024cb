#pragma once

/* What people's words say about a build, a run or a range. */

#include <glib.h>
#include <stdbool.h>

typedef enum {
    OJB_SIDE_NONE,
    OJB_SIDE_GOOD,
    OJB_SIDE_BAD,
    OJB_SIDE_ASIDE, /* no end of the range: a suspect, a fix, untested, or other options */
} OjbSide;

typedef struct {
    OjbSide side;      /* by the last words that tell */
    OjbSide opening;   /* by the first; it differs in "the last good and the first bad build" */
    bool is_edge;      /* the first failure or the last pass */
    bool is_repeat;    /* one more failure, which says nothing of where they began */
    bool is_pair;      /* two builds follow, with the change between them */
    bool narrows;      /* it replaces a range that was given before */
    bool widens;       /* it gives a wider range, for reference */
    bool is_loose;     /* a sentence that may be about something other than what follows it */
    bool is_implied;   /* the side is only that of "previous" or "new" */
    bool is_contrary;  /* "March 7 doesn't": the opposite of the build before */
    bool is_elsewhere; /* about a fix, or about another failure */
    bool is_same;      /* a component did not change */
} OjbWording;

OjbWording ojb_wording_read(const char *text);
/* Whether the text is only a label, such as "Last good build:" or "fails with". */
bool ojb_wording_is_label(const char *text);
/* Whether the words are about a build or options other than those that first failed. */
bool ojb_wording_is_variant(const char *text);
/* Whether they tell of a change that is meant to end the failure. */
bool ojb_wording_is_fix(const char *text);

/* The words of a line: links give way to their text; other URLs, and emphasis, are dropped. */
char *ojb_wording_plain(const char *text);
/* Splits at the ends of sentences, and where "but" and the like turn to something else. */
GStrv ojb_wording_clauses(const char *text);
