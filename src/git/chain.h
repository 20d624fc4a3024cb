#pragma once

/* From a component's route to its suspects. */

#include "route.h"

/* Fills in a zeroed chain, which its timeline frees even after a failure. */
OJB_MUST_CHECK bool ojb_chain_make(const OjbRoute *route, bool find_fix, OjbCommitChain *chain,
                                   GError **error);
