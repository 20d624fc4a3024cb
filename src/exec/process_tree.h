#pragma once

/* A supervisor's children: their output, their ends, and making sure that none is left. */

#include "bounded_log.h"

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

typedef struct OjbProcessTree OjbProcessTree;

/* Makes this process the parent of all orphans below it. All output goes to the bounded log. */
OjbProcessTree *ojb_process_tree_new(OjbBoundedLog *bounded);
/* Ends every process below this one, reads the last output, and frees it. */
void ojb_process_tree_end(OjbProcessTree *tree);

/* Runs the command with /bin/sh in a process group of its own. The child is lent. */
OjbChild *ojb_process_tree_spawn(OjbProcessTree *tree, const char *command, const char *cwd,
                                 GStrv env, GError **error);
/* Waits until something happens, but no longer than that, and takes note of it. */
void ojb_process_tree_wait(OjbProcessTree *tree, double seconds);
