#pragma once

/* The products in a state folder of format 1, whose keys said less about how they were built. */

#include "ojbisect/store/records.h"

/*
 * Enters those that the session built under their present keys as well, so that it can go on with
 * them. That leaves out any that depend on their workspace.
 */
OJB_MUST_CHECK bool ojb_cache_migrate(const OjbSession *session, const OjbRecords *records,
                                      GError **error);
