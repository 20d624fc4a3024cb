#pragma once

/* Carries out the procedure of search/causes.h with real builds and runs. */

#include "../hunter.h"

#include "ojbisect/search/causes.h"

/* Why the inquiry stopped before its end. */
typedef enum {
    OJB_LAB_ENDED,        /* it did not */
    OJB_LAB_LACKS_RUNS,   /* the budget ran out, or only stored runs were to be read */
    OJB_LAB_STARTS_AGAIN, /* the first search's evidence or its candidates have changed */
    OJB_LAB_OVERRULED,    /* the result says why */
} OjbLabStop;

typedef struct {
    bool confirm;
    bool stored_only; /* nothing is built or run */

    OjbCauses found;
    OjbLabStop stop;
    bool on_timeline; /* the last search was over the whole range, with no cause taken off */
    bool contested;   /* with `stored_only`: a trial has gone against the search */
    /* With `stored_only` and LACKS_RUNS, what a person would have to test next. */
    char *question;
    OjbPoint point;
    OjbCandidate *candidate;
    char *purpose; /* the candidate in words, or NULL */
    bool clean;
    unsigned runs;
} OjbLabWork;

void ojb_lab_work_clear(OjbLabWork *work);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbLabWork, ojb_lab_work_clear)

/* Reads the first two members of the work, and fills in the rest. */
OJB_MUST_CHECK bool ojb_lab_inquire(OjbHunter *hunter, OjbLabWork *work, GError **error);
/* See ojb_causes_nominate(). `detail`, unless it is NULL, ends the name of the question. */
OJB_MUST_CHECK bool ojb_lab_nominate(OjbHunter *hunter, const OjbLine *line, const char *detail,
                                     OjbLabWork *work, OjbCause *nominee, OjbStatus *status,
                                     GError **error);
