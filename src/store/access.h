#pragma once

/* How the database is opened, which depends on who opens it and where it lies. */

#include "sql.h"

/* Whether this user can change the database, or make it. */
bool ojb_access_may_write(const OjbStore *store);
/* Connects the store to a copy of its database in memory, and writes nothing to the folder. */
OJB_MUST_CHECK bool ojb_access_copy(OjbStore *store, GError **error);
/* Chooses the kind of journal that is safe on the folder's file system. */
OJB_MUST_CHECK bool ojb_access_choose_journal(OjbStore *store, bool is_new, GError **error);
