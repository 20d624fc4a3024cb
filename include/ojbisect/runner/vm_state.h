#pragma once

#include "ojbisect/runner/runner.h"

/*
 * What a crash's vmState means. The passes are numbered anew as OMR changes, so the build's own
 * java is asked for their names if it can run here. NULL if the state is unknown.
 */
char *ojb_runner_vm_state(OjbRunner *runner, const OjbRunSpec *build, const char *vm_state);
