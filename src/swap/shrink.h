#pragma once

#include "mixer.h"
#include "ojbisect/runner/set.h"

/* The smallest set of files that fails. The bad product has failed, as `known_bad` tells. */
OJB_MUST_CHECK bool ojb_swap_shrink(OjbMixer *mixer, OjbTally known_bad, OjbSet *set,
                                    GError **error);
