#pragma once

/* What a reader wants to know of a commit. */

#include "ojbisect/git/history.h"

typedef struct {
    char *author; /* For a merge it is whoever wrote the merged branch's last commit. */
    gint64 time;  /* when it was committed */
    GStrv files;  /* that differ from its first parent's */
} OjbAuthorship;

void ojb_authorship_clear(OjbAuthorship *authorship);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbAuthorship, ojb_authorship_clear)

OJB_MUST_CHECK bool ojb_history_authorship(OjbHistory *history, const char *component,
                                           const char *commit, OjbAuthorship *authorship,
                                           GError **error);
