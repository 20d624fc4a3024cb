#pragma once

/*
 * The stages of a hunt, each in its stage_*.c. A later stage that returns true without having ended
 * has run out of budget.
 */

#include "confirm/lab.h"

/* This one runs the stage `confirm` too, and leaves the first culprit in the hunter. */
OJB_MUST_CHECK bool ojb_stage_commit(OjbHunter *hunter, GError **error);
OJB_MUST_CHECK bool ojb_stage_inside(OjbHunter *hunter, GError **error);
/*
 * The same from stored results alone. If they fall short, the work says what a person is to test.
 */
OJB_MUST_CHECK bool ojb_stage_inside_by_hand(OjbHunter *hunter, OjbLabWork *work, GError **error);
OJB_MUST_CHECK bool ojb_stage_partner(OjbHunter *hunter, GError **error);
OJB_MUST_CHECK bool ojb_stage_revert(OjbHunter *hunter, GError **error);
OJB_MUST_CHECK bool ojb_stage_handoff(OjbHunter *hunter, GError **error);

/* Whether the manifest was written while the state folder was elsewhere. */
bool ojb_handoff_has_moved(const OjbSession *session);
