#pragma once

/* Splits the console log of TKG or of a Grinder into its iterations, as it arrives. */

#include "ojbisect/verdict/harness.h"
#include "ojbisect/verdict/symptom.h"

/*
 * One pass over all the variations of a target: what one local run of it would be. It fails if a
 * variation failed. Everything is lent for the time of the call.
 */
typedef struct {
    unsigned number;           /* from 1, in the order of delivery */
    OjbHarnessVerdict verdict; /* PASS, FAIL or ERROR */
    const char *reason;        /* for ERROR */
    const char *target;        /* the variation that decided the verdict; NULL if none started */
    const char *host;          /* NULL unless the log names it */
    unsigned first_line;       /* of the failed variation's output, or else of all of them */
    unsigned last_line;
    const OjbSymptomScan *symptoms; /* of the failed variations; never NULL */
} OjbIteration;

typedef void (*OjbIterationFunc)(const OjbIteration *iteration, void *data);

typedef struct OjbIterations OjbIterations;

/* `target` is NULL for all tests, NAME for all its variations, or NAME_0 for one of them. */
OjbIterations *ojb_iterations_new(const char *target, OjbIterationFunc func, void *data);
void ojb_iterations_free(OjbIterations *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbIterations, ojb_iterations_free)

/* An OjbLineFunc whose data is the OjbIterations. It may change the line. */
void ojb_iterations_line(char *line, unsigned number, void *iterations);
/* Delivers what is left at the end of the log. An iteration that was cut short is an ERROR. */
void ojb_iterations_finish(OjbIterations *self);
