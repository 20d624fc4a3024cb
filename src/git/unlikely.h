#pragma once

/* Which commits touch only paths that seldom hold a culprit. */

#include "git.h"

/* A `*` also matches slashes, and a leading `**` and slash may match nothing. */
GPtrArray *ojb_unlikely_compile(const char *const *globs);
/* Whether there are globs, and every path that differs between the commits matches one. */
bool ojb_unlikely_change(const GPtrArray *globs, const git_commit *before, const git_commit *after);
