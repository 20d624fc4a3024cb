#pragma once

/* The lines with which TKG frames a test. */

#define OJB_TKG_NAME_BYTES 200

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
