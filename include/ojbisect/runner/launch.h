#pragma once

/*
 * How a run's JVM options reach the VM under test, and no other. src/runner/launch.sh does the work
 * on the machine of the run.
 */

#include "ojbisect/exec/job.h"

/*
 * Variables for OjbRunSpec.env that hold options which the test need not see in OJB_OPTIONS: items
 * of -Xjit: and of -Xaot:, and whole options. They are passed on whatever the product is.
 */
#define OJB_TR_OPTIONS "OJB_TR_OPTIONS"
#define OJB_TR_OPTIONS_AOT "OJB_TR_OPTIONS_AOT"
#define OJB_JAVA_OPTIONS "OJB_JAVA_OPTIONS"

typedef enum {
    OJB_JDK_NONE,
    OJB_JDK_OPENJ9,
    OJB_JDK_HOTSPOT,
    OJB_JDK_OTHER, /* it has a bin/java, but the libraries of neither */
} OjbJdkKind;

/* `product` is a folder, or NULL. */
OjbJdkKind ojb_jdk_kind(const char *product);

/*
 * A shell command that runs `command` with the options of those three variables. The links to a JDK
 * go into $OJB_FILES/`name`, and the variables that `env` assigns then name them, not the product.
 */
char *ojb_launch_command(const char *command, OjbJdkKind kind, GStrv env, const char *name);

/*
 * Makes the commands and services of a run's job pass on the options of its `late_env`: the three
 * variables above, and OJB_OPTIONS if the product is a JDK. Without any, the job stays as it is.
 */
void ojb_launch_wrap(OjbJob *job, const char *product);

/*
 * The arguments of the VMs that got the options through the product's bin/java, a line for each, in
 * the run of that folder. NULL if there was none.
 */
char *ojb_launch_reached(const char *dir);
