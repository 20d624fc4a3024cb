#pragma once

#include "ojbisect/base/error.h"

/*
 * Unpacks a tar or zip file into `folder`, which must not exist, and leaves nothing there if it
 * fails. An archive that is cut, or has `..`, absolute paths or escaping links, is a usage error.
 * Messages do not name the archive, which may be a download's temporary file.
 */
OJB_MUST_CHECK bool ojb_archive_unpack(const char *archive, const char *folder, GError **error);

/* The topmost folder that holds bin/java, in `folder` or a few levels below it; or NULL. */
char *ojb_archive_find_jdk(const char *folder);
/* The product in an unpacked archive: its JDK, else the only folder at the top, else `folder`. */
char *ojb_archive_find_product(const char *folder);

/*
 * Whether the link at `path`, relative to `root`, leads out of `root` or could. No part of `path`
 * but the last may be a link.
 */
bool ojb_link_escapes(const char *root, const char *path);
