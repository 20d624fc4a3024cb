#pragma once

/* A harness is a file in this folder with one function, which is listed in harness.c. */

#include "ojbisect/verdict/harness.h"

/* What one harness has printed so far. */
typedef struct {
    bool passed;
    bool failed;
    bool empty;         /* it said that a test, or all of them, did not run */
    const char *broken; /* why it could not run a test, or NULL; static */
    bool open;          /* a test has begun and has no result yet */
    bool hides_passes;  /* it may count passing tests without naming them */
    unsigned skips;     /* the skipped tests that its next summary will count as passed */
} OjbSigns;

/* What one line says of a single test. */
typedef struct {
    const char *begins; /* the name of a test that begins here, lent until the next line */
    bool decides;       /* the line gives `verdict` to the test that began last */
    OjbHarnessVerdict verdict;
    bool ends; /* that test's output ends with this line */
} OjbTestNews;

/* Takes in a clean line. */
typedef OjbTestNews OjbHarnessReader(OjbSigns *signs, const char *line);
OjbHarnessReader ojb_tkg_read, ojb_cmdlinetester_read, ojb_stf_read, ojb_jtreg_read;

/* What follows `prefix`, or NULL if the line does not start with it. */
__attribute__((nonnull)) static inline const char *ojb_text_after(const char *line,
                                                                  const char *prefix)
{
    return g_str_has_prefix(line, prefix) ? line + strlen(prefix) : NULL;
}

/* The number after `label`, or 0. Commas may group its digits. */
static inline guint64 ojb_count_after(const char *line, const char *label)
{
    const char *at = strstr(line, label);
    char *end = NULL;
    guint64 count = at ? g_ascii_strtoull(at + strlen(label), &end, 10) : 0;

    while (end && *end == ',' && g_ascii_isdigit(end[1]))
        count = count * 1000 + g_ascii_strtoull(end + 1, &end, 10);
    return count;
}
