#pragma once

/* One end, as far as its own text decides it. */

#include "ojbisect/hunt/ends.h"

typedef struct {
    OjbHistory *history;
    const OjbRecipe *recipe;
    const char *cache;
    const OjbObserver *observer;
} OjbEndContext;

typedef struct {
    char *meaning;       /* such as "the tag openj9-0.43.0" */
    OjbCandidate *named; /* the commits that it names itself */
    gint64 time;         /* at which the other components are taken */
    gint64 lag;          /* by which that is earlier than the date that was given */
    bool is_date;
} OjbResolvedEnd;

void ojb_resolved_end_clear(OjbResolvedEnd *end);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbResolvedEnd, ojb_resolved_end_clear)

/* A date stands for the start of its day if it `is_older`, and else for the end. */
OJB_MUST_CHECK bool ojb_end_resolve(const OjbEndContext *context, const OjbEnd *end, bool is_older,
                                    OjbResolvedEnd *resolved, GError **error);
