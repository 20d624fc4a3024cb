#include "ojbisect/base/outcome.h"

#include <stddef.h>

const char *const ojb_outcome_names[] = {"pass", "fail", "other", "error", NULL};

const char *const ojb_status_names[] = {"running",        "found",        "ambiguous",
                                        "not-reproduced", "not-in-range", "inconclusive",
                                        "out-of-budget",  "not-jit",      NULL};
