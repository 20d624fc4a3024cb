#pragma once

#include "ojbisect/base/error.h"

#include <stdint.h>

/* Quantities as people write them. Parsers ignore outer blanks and leave *out alone on failure. */

/* "90s", "1h30m", "1.5h", "2d", "500ms"; a bare number is seconds. */
OJB_MUST_CHECK bool ojb_duration_parse(const char *text, double *seconds, GError **error);
/* "50G", "512 MB", "2GiB", all powers of 1024; a bare number is bytes. */
OJB_MUST_CHECK bool ojb_size_parse(const char *text, uint64_t *bytes, GError **error);
/* "0.05", "5%", "1/150" or "1 in 150", from 0 to 1. */
OJB_MUST_CHECK bool ojb_fraction_parse(const char *text, double *fraction, GError **error);
OJB_MUST_CHECK bool ojb_count_parse(const char *text, unsigned min, unsigned max, unsigned *count,
                                    GError **error);

/* "0.4s", "45s", "12m", "3h20m", "2d4h". */
char *ojb_duration_format(double seconds);
char *ojb_size_format(uint64_t bytes);
/* "99.4%". Never rounds up to certainty or down to zero. */
char *ojb_percent_format(double fraction);
