#pragma once

/*
 * From a failing build to the compiled method, the optimization and the transformation.
 *
 * The search keeps the finding "narrow" up to date as it goes. Members that it has not reached are
 * null:
 *   status, confidence
 *   methods         those that must be compiled. The members below are about the first
 *   faded           true if other methods must be compiled too, though no particular one
 *   needs_aot       true or false
 *   opt_level       "warm" and the like, or HotSpot's "C1" or "C2" with the number in `tier`
 *   opt_index, opt_name             0: it fails without any optional pass
 *   opt_sub_index, transformation   0: the pass fails without any optional transformation
 *   good_log, bad_log, diff         paths
 *   disabling_avoids                whether the test passes without that pass
 *   reproduce       a shell command
 *   workaround      an option for the VM, with which the test was seen to pass
 *   note            sentences; for an end without an answer, what to do next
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
OJB_MUST_CHECK bool ojb_narrow_subject(OjbRunner *runner, const OjbSubject *subject,
                                       const OjbSymptom *symptom, OjbTally known_bad,
                                       OjbStatus *status, GError **error);

/* Requests for ojb_narrow_run(). `method` is one to try first, or NULL. */
json_t *ojb_narrow_product_request(const char *product, const char *method, GError **error);
json_t *ojb_narrow_manifest_request(const json_t *manifest, const char *method, GError **error);
/* Reads the debug agent's output from a file, or "-". Nothing is left to run. */
json_t *ojb_narrow_agent_request(const char *log, GError **error);

/*
 * Reads the file that a finding's `reproduce` names if the test needs more than its command. The
 * recipe gives the test the JIT options of our own environment. *runs is enough to see it fail.
 */
OjbRecipe *ojb_narrow_read_replay(const char *path, OjbSubject *subject, unsigned *runs,
                                  GError **error);

/* OJB_ENGINE_HOTSPOT if the product is a HotSpot JDK, else OJB_ENGINE_OPENJ9. */
OjbEngine ojb_narrow_detect_engine(const char *product);
