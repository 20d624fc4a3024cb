#pragma once

/* Splits the console log of TKG or of a Grinder into its iterations. */

#include "ojbisect/verdict/log.h"

/* One pass over all the variations of a target: what a single run of it would print. */
typedef struct {
    GArray *pieces;  /* of OjbOutput, lent from the console */
    char *host;      /* NULL unless the log names it */
    bool last_round; /* Jenkins announced no iteration after it */
} OjbIteration;

/*
 * An array of OjbIteration. `target` is NULL for all tests, NAME for all its variations, or NAME_0
 * for one of them.
 */
GArray *ojb_console_split(OjbOutput console, const char *target);
/* Its pieces, joined. */
GString *ojb_iteration_text(const OjbIteration *iteration);
