#pragma once

#include "ojbisect/base/error.h"

/*
 * Unpacks a tar or zip file into `folder`, which must not exist, and leaves nothing there if it
 * fails. An archive that is cut, or has `..`, absolute paths or escaping links, is a usage error.
 */
OJB_MUST_CHECK bool ojb_archive_unpack(const char *archive, const char *folder, GError **error);

/*
 * The product within an unpacked archive: the JDK that holds bin/java, else the only folder at the
 * top, else `folder` itself.
 */
char *ojb_archive_find_product(const char *folder);
