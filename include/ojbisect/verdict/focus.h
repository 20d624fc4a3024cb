#pragma once

/*
 * Which failure a search is about. A test may fail in several ways, and in several subtests, and
 * only one of these is the regression. The focus is learned from the runs.
 */

#include "ojbisect/base/members.h"
#include "ojbisect/verdict/symptom.h"

/* One way in which a run failed. It is made and freed as base/members.h says. */
typedef struct {
    char *variation; /* or NULL */
    char *subtest;   /* or NULL */
    OjbSymptom *symptom;
} OjbFailure;

/* Lists of OjbFailure. It is made and freed in the same way. */
typedef struct {
    GPtrArray *hunted;      /* While this is empty, any failure counts. */
    GPtrArray *at_good_end; /* Those that the good end has shown. */
    GPtrArray *older;       /* These never count, since the good end fails in that way too. */
} OjbFocus;

extern const OjbStructType ojb_symptom_type, ojb_failure_type, ojb_focus_type;

/* Whether a list has that failure, leaving aside the details that vary within one bug. */
bool ojb_failures_have(const GPtrArray *failures, const OjbFailure *failure);
/* Adds copies of those that the list lacks. Returns whether there were any. */
bool ojb_failures_add(GPtrArray *failures, const GPtrArray *more);

bool ojb_focus_is_older(const OjbFocus *focus, const OjbFailure *failure);
/*
 * For when the good end fails as much as the bad end. If only some of the hunted failures were
 * seen there, this makes those older, and returns true.
 */
bool ojb_focus_drop_older(OjbFocus *focus);

/* Such as "exception java.lang.ClassCastException in rtc003". */
char *ojb_failure_text(const OjbFailure *failure);
