#pragma once

/* Keeps the search for the commit on one failure, and makes that frequent where it can. */

#include "hunter.h"

/* Gives a hunt that has no runs yet the hints of earlier sessions. It may change the recipe. */
OJB_MUST_CHECK bool ojb_one_failure_recall(OjbSession *session, const OjbObserver *observer,
                                           GError **error);
/* Has the judge keep to the bad end's failure. */
void ojb_one_failure_begin(OjbHunter *hunter);
/* Chooses a setting before the search, whose first question is given. */
OJB_MUST_CHECK bool ojb_one_failure_provoke(OjbHunter *hunter, const OjbQuestion *question,
                                            bool *out_of_budget, GError **error);
/*
 * Checks the answer that the result holds now. If it is about another failure than the one to hunt,
 * its evidence is set aside, and *again is true.
 */
OJB_MUST_CHECK bool ojb_one_failure_review(OjbHunter *hunter, const OjbQuestion *question,
                                           bool *again, GError **error);
