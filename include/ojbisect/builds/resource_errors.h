#pragma once

#include "ojbisect/exec/job.h"

/*
 * Whether a failed build or preparation ran short of disk or memory, which says nothing about its
 * sources: a few static words if so, else NULL.
 */
const char *ojb_resource_error_in(const OjbJobPart *part);
/* Whether a build's log, which may be NULL, suggests that earlier output was in its way. */
bool ojb_stale_output_in(const char *log);
/* Whether a log, which may be NULL, tells of a full disk. */
bool ojb_disk_error_in(const char *log);
