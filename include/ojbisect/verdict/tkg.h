#pragma once

/* The lines with which TKG frames a test. */

#include <stdbool.h>

#define OJB_TKG_NAME_BYTES 200

/* For an OjbSieve: each line that ojb_tkg_line_read() knows holds one of these. */
/* clang-format off */
#define OJB_TKG_KEYWORDS(flag) \
    {"Running test ", flag}, {"_PASSED", flag}, {"_FAILED", flag}, {"_SKIPPED", flag}, \
    {"_DISABLED", flag}, {"EXECUTED:", flag}
/* clang-format on */

typedef enum {
    OJB_TKG_NOTHING,
    OJB_TKG_START,
    OJB_TKG_PASSED,
    OJB_TKG_FAILED,
    OJB_TKG_SKIPPED, /* or disabled */
    OJB_TKG_SUMMARY,
} OjbTkgEvent;

typedef struct {
    OjbTkgEvent event;
    char name[OJB_TKG_NAME_BYTES];
    unsigned repeat; /* the n of ITER_n, or 0 */
} OjbTkgLine;

/* The line must be clean. */
OjbTkgLine ojb_tkg_line_read(const char *line);
/*
 * Whether cmdLineTester quotes the raw line from a child, so that it is not the harness speaking.
 */
bool ojb_line_is_quoted_child(const char *line);
