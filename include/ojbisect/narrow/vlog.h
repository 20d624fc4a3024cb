#pragma once

/* Reads a VM's verbose log of the methods that it compiled. */

#include "ojbisect/base/error.h"

typedef enum {
    OJB_LEVEL_UNKNOWN,
    OJB_LEVEL_NO_OPT,
    OJB_LEVEL_COLD,
    OJB_LEVEL_WARM,
    OJB_LEVEL_HOT,
    OJB_LEVEL_VERY_HOT,
    OJB_LEVEL_SCORCHING,
} OjbLevel;

/* As a verbose log spells them, and as optLevel= does. Both end with NULL. */
extern const char *const ojb_level_names[];
extern const char *const ojb_level_options[];

typedef enum {
    OJB_CODE_JIT,
    OJB_CODE_AOT,
    OJB_CODE_LOADED, /* from the shared class cache, so that no compiler ran */
} OjbCode;

typedef struct {
    char *method; /* "p/C.m(I)V"; free it */
    OjbLevel level;
    OjbCode code;
    bool async; /* the log says that the program went on meanwhile */
    bool dlt;   /* it is of a loop in progress, and calls do not use it */
} OjbCompilation;

/* Each reads one line, and is false unless that tells of a compilation. */
bool ojb_vlog_parse(const char *line, OjbCompilation *compilation);
/* For HotSpot's -XX:+LogCompilation. */
bool ojb_hotspot_log_parse(const char *line, OjbCompilation *compilation);

/*
 * A method's name with `*` for the address in the name of a hidden class, which differs from run to
 * run. `loose` does the same for the number of a lambda.
 */
char *ojb_method_key(const char *method, bool loose);
/* The "{...}" of OpenJ9 that matches a key. It has no blank or comma, and fits a limit file. */
char *ojb_method_pattern(const char *key);
/* Whether `wanted`, which may have dotted packages and lack the descriptor, names that key. */
bool ojb_method_is_meant(const char *key, const char *wanted);
