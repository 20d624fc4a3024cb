#pragma once

/* A log of bounded size: the start, the end, and the lines between that match a pattern. */

#include "ojbisect/base/error.h"

#include <stdint.h>

typedef struct OjbBoundedLog OjbBoundedLog;

/* `limit` may be 0 for none, and `keep` NULL. */
OjbBoundedLog *ojb_bounded_log_open(const char *path, uint64_t limit, GStrv keep, GError **error);
void ojb_bounded_log_write(OjbBoundedLog *bounded, const char *bytes, size_t size);
/* Writes the end and frees it. Fails if any write did. */
OJB_MUST_CHECK bool ojb_bounded_log_close(OjbBoundedLog *bounded, GError **error);
