#pragma once

/* The trace logs of OMR's compiler. */

#include "ojbisect/base/error.h"

/* Greater indices are damage, not passes. */
#define OJB_MAX_INDEX 100000

typedef struct {
    unsigned index;
    char *name;
    unsigned transformations; /* optional ones, up to the start of the next pass */
} OjbPass;

/* What one file says of one method. */
typedef struct {
    char *key;             /* of the method */
    char *path;            /* NULL unless it was read from a file */
    GArray *passes;        /* of OjbPass, of the last compilation */
    char *transformation;  /* the last one that has a sub-index, or NULL */
    unsigned sub_index;    /* of that one */
    bool after_passes;     /* that one was made outside any pass, so by the code generator */
    unsigned lines;        /* from the first mention of the method on */
    bool in_pass, foreign; /* private */
} OjbTrace;

OjbTrace *ojb_trace_new(const char *key);
void ojb_trace_free(OjbTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbTrace, ojb_trace_free)

void ojb_trace_add_line(OjbTrace *trace, const char *line);
/* NULL if no pass of that index ran. */
const OjbPass *ojb_trace_pass(const OjbTrace *trace, unsigned index);

/*
 * Of the files in a folder whose names start with `prefix`, the one that says most about the
 * method. Each JVM and compilation thread writes its own. NULL if none mentions it.
 */
OjbTrace *ojb_trace_choose(const char *folder, const char *prefix, const char *key);

/* The line without what differs between two runs of one compilation, such as addresses. */
char *ojb_trace_mask(const char *line);
/* Writes the differences between two logs, both masked, to `path`. */
OJB_MUST_CHECK bool ojb_trace_diff(const char *good, const char *bad, const char *path,
                                   GError **error);
