#pragma once

/* Whether a hunt could run, found out without cloning, building or writing to the state folder. */

#include "ojbisect/recipe/recipe.h"

typedef enum {
    OJB_HEALTH_OK,
    OJB_HEALTH_WARNING,
    OJB_HEALTH_FAULT,   /* of the machine or a service */
    OJB_HEALTH_MISTAKE, /* in the recipe or the environment */
} OjbHealth;

/* Hears of each check as it ends. */
typedef struct {
    void (*report)(OjbHealth health, const char *subject, const char *text, void *data);
    void *data;
} OjbCheckup;

/* Reports the error by its kind. */
void ojb_checkup_fail(const OjbCheckup *checkup, const char *subject, const GError *error);
/* Ends early if a signal is caught. */
void ojb_checkup_run(const OjbCheckup *checkup, const OjbRecipe *recipe, const char *state);
