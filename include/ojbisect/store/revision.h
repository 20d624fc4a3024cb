#pragma once

/* Giving a session another recipe. */

#include "ojbisect/recipe/revise.h"
#include "ojbisect/store/session.h"

typedef struct {
    unsigned kept;      /* runs that still count */
    unsigned set_aside; /* runs that no longer do */
} OjbRevision;

/*
 * Stores a copy of the recipe in a claimed session, and sets aside the runs and conclusions that
 * are within `reach`, all or nothing. What a person reported stays.
 */
OJB_MUST_CHECK bool ojb_session_revise(OjbSession *session, const OjbRecipe *recipe, OjbReach reach,
                                       OjbRevision *revision, GError **error);

/* Runs that a changed recipe invalidates move to questions that start with this. */
#define OJB_EARLIER_RECIPE "earlier-recipe:"
/* Those that an edited script invalidates move to this one. */
#define OJB_EDITED_QUESTION OJB_EARLIER_RECIPE "edited"
