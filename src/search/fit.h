#pragma once

/* Whether the runs of all builds fit an answer, if no build is allowed a rate of its own. */

#include "theories.h"

/* The suspect alone brings the failure, and no build fails without it. */
bool ojb_fit_is_plain(const GArray *builds, OjbSuspect suspect);
/* The builds with the fault fail at one rate, and the others at a lower one. */
bool ojb_fit_theory(const GArray *builds, const OjbTheory *theory);
