#pragma once

/* Counts the passes and transformations of one compilation, and logs them as OpenJ9 does. */

#include "options.h"

#include <stdio.h>

typedef struct {
    const char *method;
    const char *level;
    const Options *options;
    FILE *trace;       /* or NULL */
    const char *queue; /* what the verbose log adds about the queue of compilations, or NULL */
    long index;
    long sub_index;
} Compilation;

/* False if the options leave the method to the interpreter. */
bool compilation_start(Compilation *compilation, const char *method, const char *level);
/* `kind` goes before the level in the verbose log, such as "AOT ". */
void compilation_finish(Compilation *compilation, const char *kind);

/* False if the pass must not run. It takes up an index either way. */
bool pass_start(Compilation *compilation, const char *name);
void pass_finish(const Compilation *compilation);
/* A pass asks this before each change that it could do without. */
bool may_transform(Compilation *compilation, const char *what, const void *node);
