#pragma once

/* A harness is a file in this folder with one function, which is listed in harness.c. */

#include <glib.h>
#include <stdbool.h>

/* What one harness has printed so far. */
typedef struct {
    bool passed;
    bool failed;
    bool empty;     /* it said that a test, or all of them, did not run */
    bool broken;    /* it said that it could not run a test */
    bool open;      /* a test has begun and has no result yet */
    unsigned skips; /* the skipped tests that its next summary will count as passed */
} OjbSigns;

/* Takes in a clean line. */
typedef void OjbHarnessReader(OjbSigns *signs, const char *line);
OjbHarnessReader ojb_tkg_read, ojb_cmdlinetester_read, ojb_stf_read, ojb_jtreg_read;

/* The number after `label`, or 0. */
static inline guint64 ojb_count_after(const char *line, const char *label)
{
    const char *at = strstr(line, label);

    return at ? g_ascii_strtoull(at + strlen(label), NULL, 10) : 0;
}
