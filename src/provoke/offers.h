#pragma once

/* The settings that follow from a session's own runs. Each is NULL where it does not apply. */

#include "ojbisect/runner/runner.h"
#include "ojbisect/verdict/log.h"

/* Runs only the subtest that fails. `env` is what the test of these runs got. */
OjbSetting *ojb_offer_part(const OjbSession *session, const OjbRecords *records, GStrv env);
/* Ends a run once the failures would have come. `spec` is the hash of the runs to go by. */
OjbSetting *ojb_offer_short(const OjbRecipe *recipe, const OjbRecords *records, const char *spec);
/* How long a run may take under a setting that is being tried, in seconds. NAN: any time. */
double ojb_offer_limit(const OjbSession *session, const OjbRecords *records);

/* What follows `prefix` on the first clean line that starts with it, or NULL. */
char *ojb_output_field(OjbOutput output, const char *prefix);
/* Makes the numbers of a run's ports into the variables that test.env takes them from. */
char *ojb_with_port_variables(const OjbRecipe *recipe, const char *text);
