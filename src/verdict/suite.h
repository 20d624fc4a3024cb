#pragma once

/*
 * The tests that CTest, Meson, Automake and GoogleTest list. Under the harness `exit` the status
 * still says whether a run failed, and these say which part of it did.
 */

#include "ojbisect/verdict/harness.h"

/* Adds the subtests, and the unfinished one, to a result that has none. */
void ojb_suite_read(OjbOutput output, OjbHarnessResult *result);
/* Whether one of them found no test to run, and none ran any. */
bool ojb_suite_is_empty(OjbOutput output);
/* Whether the line is the result of a test that was killed from outside. */
bool ojb_suite_tells_of_kill(const char *line);
