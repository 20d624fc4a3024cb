#pragma once

/* The stage `confirm` for a hunt with test.metric, which measures each step by its scores. */

#include "../hunter.h"

/* Needs the cut and a build command. It puts its answer into the result, and does not save. */
OJB_MUST_CHECK bool ojb_slowdown_inquire(OjbHunter *hunter, GError **error);
