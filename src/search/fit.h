#pragma once

/* Whether the runs of all builds fit an answer, if no build is allowed a rate of its own. */

#include "theories.h"

typedef enum {
    OJB_FIT_NONE,
    OJB_FIT_NOISY, /* The builds with the fault fail at one rate, and the others at a lower one. */
    OJB_FIT_EXACT, /* The same, and the others never fail. */
} OjbFit;

OjbFit ojb_fit_theory(const GArray *builds, const OjbTheory *theory);
/* Whether one of the builds behaves unlike the others on its side of the suspect. */
bool ojb_fit_stands_out(const GArray *builds, OjbSuspect suspect, const OjbSeen *seen);
/* Whether the fit is exact for a suspect that acts alone. */
bool ojb_fit_is_plain(const GArray *builds, OjbSuspect suspect);
