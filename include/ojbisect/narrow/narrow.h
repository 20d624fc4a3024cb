#pragma once

/*
 * From a failing build to the compiled method, the optimization and the transformation. The search
 * keeps `narrow` in the session's result up to date as it goes.
 */

#include "ojbisect/runner/runner.h"

/* Fails, with a usage error, unless the recipe's test can be narrowed. */
OJB_MUST_CHECK bool ojb_narrow_check_recipe(const OjbRecipe *recipe, GError **error);

/* Takes a claimed OJB_SESSION_NARROW session as far as it goes, and stores its status. */
OJB_MUST_CHECK bool ojb_narrow_run(OjbSession *session, const OjbObserver *observer,
                                   GError **error);

/*
 * The search within any session, by the engine of its recipe. The method of `symptom`, which may be
 * NULL, is tried first. `known_bad` holds earlier runs of the subject. Ending without an answer is
 * no error.
 */
OJB_MUST_CHECK bool ojb_narrow_subject(OjbRunner *runner, const OjbRunSpec *subject,
                                       const OjbSymptom *symptom, OjbTally known_bad,
                                       OjbStatus *status, GError **error);

/* Requests for ojb_narrow_run(). `method` is one to try first, or NULL. */
OjbSessionRequest *ojb_narrow_product_request(const char *product, const char *method,
                                              GError **error);
OjbSessionRequest *ojb_narrow_manifest_request(const json_t *manifest, const char *method,
                                               GError **error);
/* Reads the debug agent's output from a file, or "-". Nothing is left to run. */
OjbSessionRequest *ojb_narrow_agent_request(const char *log, GError **error);

/*
 * Reads the file that a finding's `reproduce` names if the test needs more than its command. The
 * recipe gives the test the JIT options of our own environment. *runs is enough to see it fail.
 */
OjbRecipe *ojb_narrow_read_replay(const char *path, OjbRunSpec *subject, unsigned *runs,
                                  GError **error);

/* OJB_ENGINE_HOTSPOT if the product is a HotSpot JDK, else OJB_ENGINE_OPENJ9. */
OjbEngine ojb_narrow_detect_engine(const char *product);
