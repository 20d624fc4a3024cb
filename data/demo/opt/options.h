#pragma once

/* The part of OpenJ9's -Xjit options that a search for a method and a pass needs. */

#include <stdbool.h>

typedef struct {
    const char *methods;  /* the pattern of a subset */
    const char *if_level; /* the one level that a subset is for, or NULL */
    const char *level;    /* optLevel=, as logs spell it, or NULL */
    const char *disabled; /* a pattern of passes, or NULL */
    const char *log;      /* or NULL */
    bool full;            /* traceFull, rather than optDetails */
    long last_index;
    long last_sub_index;
} Options;

/* Adds to those read before. Ends the process, as OpenJ9 does, at one that it does not know. */
void options_read(const char *text);
/* The verbose log, or NULL. */
const char *options_vlog(void);
bool options_synchronous(void);
bool options_allow_dlt(void);
bool options_allow_inlining(const char *method);
bool options_allow(const char *method);
const Options *options_for(const char *method, const char *level);
bool options_match(const char *pattern, const char *text);
