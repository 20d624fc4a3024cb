#pragma once

/*
 * What a result shows beside its answer. It is stored, so that showing it needs neither the
 * repositories nor the logs. What cannot be read is left out. Nothing here saves the session.
 */

#include "ojbisect/base/observer.h"
#include "ojbisect/store/session.h"

/* Gives each culprit its author, date and changed files. */
void ojb_details_describe_culprits(OjbSession *session, const OjbObserver *observer);
/* Quotes the latest failure of the search for the commit, or of a session of another kind. */
void ojb_details_quote_failure(OjbSession *session);
