#pragma once

/* A minder's children: their output, their ends, and making sure that none is left. */

#include "capture.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* also its process group */
    int fd;    /* its output; -1 after the end of that */
    bool ended;
    int status;         /* as from waitpid() */
    GRegex *awaited;    /* NULL, or set by the caller; NULL again once the output has matched */
    GString *unwritten; /* its unfinished line, so that children do not split each other's lines */
    GString *recent;
} OjbChild;

typedef struct OjbBrood OjbBrood;

/* Makes this process the parent of all orphans below it. All output goes to `capture`. */
OjbBrood *ojb_brood_new(OjbCapture *capture);
/* Ends every process below this one, reads the last output, and frees it. */
void ojb_brood_end(OjbBrood *brood);

/* Runs the command with /bin/sh in a process group of its own. The child is lent. */
OjbChild *ojb_brood_spawn(OjbBrood *brood, const char *command, const char *cwd, GStrv env,
                          GError **error);
/* Waits until something happens, but no longer than that, and takes note of it. */
void ojb_brood_wait(OjbBrood *brood, double seconds);
