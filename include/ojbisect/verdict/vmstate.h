#pragma once

/* What the VM was doing, from a crash's vmState. The JIT's numbers change from commit to commit. */

#include <glib.h>
#include <stdbool.h>

/* One list that the numbers come from. It is at the first of `paths` that exists. */
typedef struct {
    const char *component; /* "omr" or "openj9" */
    const char *paths[4];  /* ended by NULL */
} OjbVmStateFile;

#define OJB_VM_STATE_FILES 3

/* Whether the JIT was compiling. `vm_state` may be NULL. */
bool ojb_vm_state_is_compiler(const char *vm_state);

/* The files that decoding this state needs, at most OJB_VM_STATE_FILES. Never freed. */
const OjbVmStateFile *ojb_vm_state_files(const char *vm_state, unsigned *count);
/*
 * Such as "JIT compiler: inlining". `texts` holds the files above, in their order, at the commits
 * that crashed. Without a text, or with NULL for `texts`, it gives the number for the name. NULL
 * for a state that is malformed or unknown.
 */
char *ojb_vm_state_decode(const char *vm_state, const char *const *texts);
