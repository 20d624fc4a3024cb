#pragma once

/* The steps by which a score changes between the ends of the range. */

#include "lab.h"
#include "scores.h"

typedef struct {
    OjbLabWork work;             /* its causes are the steps, the oldest first */
    OjbGap gaps[OJB_MAX_CAUSES]; /* the measurement of each */
    OjbGap whole;                /* between the ends */
    bool ambiguous;              /* the builds that would tell some suspects apart are broken */
    double crept;                /* the part of the change that is spread over many commits */
    double unexplained;          /* the part for which the searches gave no answer */
    double largest;              /* of the steps that were too small to name */
} OjbSteps;

OJB_MUST_CHECK bool ojb_steps_find(OjbHunter *hunter, OjbSteps *steps, GError **error);
