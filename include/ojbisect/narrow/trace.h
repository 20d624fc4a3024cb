#pragma once

/* The trace logs of OMR's compiler. */

#include "ojbisect/base/error.h"

/* A greater index can only come from a damaged log. */
#define OJB_MAX_INDEX 100000

typedef struct {
    unsigned index;
    char *name;
    unsigned transformations; /* optional ones, up to the start of the next pass */
} OjbPass;

/*
 * One compilation of a method. A run may hold several, and an index means something else in each.
 * Strings are NULL where the log does not tell.
 */
typedef struct {
    char *path;
    unsigned first_line, last_line;
    char *level;
    bool is_dlt;          /* it is for a loop in progress. Only a full log says so */
    GArray *passes;       /* of OjbPass */
    char *transformation; /* the last one that has a sub-index */
    unsigned sub_index;   /* of that one */
    bool after_passes;    /* that one was made outside any pass, so by the code generator */
    char *callee;         /* the inlined method from which its node came */
} OjbTrace;

void ojb_trace_free(OjbTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbTrace, ojb_trace_free)

/* NULL if no pass of that index ran, or `trace` is NULL. */
const OjbPass *ojb_trace_pass(const OjbTrace *trace, unsigned index);

/* Splits a log into the compilations of the method with that key. */
typedef struct OjbTraceReader OjbTraceReader;

/* It adds each compilation to `traces`, which owns them. `path` may be NULL. */
OjbTraceReader *ojb_trace_reader_new(const char *key, const char *path, GPtrArray *traces);
/* An OjbLineFunc, whose `data` is the reader. */
void ojb_trace_reader_line(char *line, unsigned number, void *data);
/* Adds the last compilation, and frees the reader. */
void ojb_trace_reader_finish(OjbTraceReader *reader);

/*
 * The compilations of a method in the files of a folder whose names start with `prefix`. Each JVM
 * and each compilation thread writes its own. `folder` may be NULL.
 */
GPtrArray *ojb_traces_read(const char *folder, const char *prefix, const char *key);
/* Of those, the one that ran the most passes, or NULL. */
OjbTrace *ojb_trace_choose(const char *folder, const char *prefix, const char *key);

/* Writes the lines of one compilation to `path`. */
OJB_MUST_CHECK bool ojb_trace_extract(const OjbTrace *trace, const char *path, GError **error);
/* The line with `*` for what differs between two runs of one compilation, such as addresses. */
char *ojb_trace_mask(const char *line);
/*
 * Writes the differences between two logs to `path`. Addresses are masked, and constants are not.
 */
OJB_MUST_CHECK bool ojb_trace_diff(const char *good, const char *bad, const char *path,
                                   GError **error);
