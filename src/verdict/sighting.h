#pragma once

/* What single lines of a log say about a failure. */

#include "ojbisect/verdict/symptom.h"

/* From the least telling to the gravest. */
typedef enum {
    OJB_WEIGHT_ECHO,    /* follows from another symptom, or is a link in its chain of causes */
    OJB_WEIGHT_VERDICT, /* a harness missed the output that it wanted, as it does in any failure */
    OJB_WEIGHT_PRINTED, /* a stack trace, which a passing test may print too */
    OJB_WEIGHT_FAILED,  /* an uncaught exception, or a check that failed */
    OJB_WEIGHT_TIMEOUT,
    OJB_WEIGHT_CRASH,
    OJB_WEIGHT_ASSERT,
} OjbWeight;

typedef enum {
    OJB_SIGHTING_START,  /* a new failure */
    OJB_SIGHTING_DETAIL, /* more about the crash or assertion before it, if there is one */
    OJB_SIGHTING_CAUSE,  /* what caused the exception before it */
} OjbSightingRole;

typedef struct {
    OjbSymptom *symptom;
    OjbWeight weight;
    OjbSightingRole role;
} OjbSighting;

/* Its symptom, which the caller owns, is NULL for most lines. */
OjbSighting ojb_sighting_read(const char *line);
/* A message without what differs from run to run; NULL if nothing is left. */
char *ojb_detail_normalize(const char *text);
/* Whether the class says little without its message or cause, as RuntimeException does. */
bool ojb_exception_is_vague(const char *name);
