#pragma once

/* Where the history suggests that a failure was mended for a while. */

#include "../hunter.h"

#include "ojbisect/search/causes.h"

/* See OjbLab.mendings. */
OJB_MUST_CHECK bool ojb_mendings_find(const OjbHunter *hunter, const OjbCause *cause,
                                      OjbMendings *mendings, GError **error);
