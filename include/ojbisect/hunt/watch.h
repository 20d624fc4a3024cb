#pragma once

/* Lets people follow a session: by its page, which stays current, and through notify.run. */

#include "ojbisect/base/observer.h"
#include "ojbisect/store/session.h"

/* Takes a claimed session as far as it goes. */
typedef bool (*OjbDriver)(OjbSession *session, const OjbObserver *observer, GError **error);

/* Calls the driver, and watches the session meanwhile. Trouble with that is only a warning. */
OJB_MUST_CHECK bool ojb_watch_drive(OjbSession *session, OjbDriver driver,
                                    const OjbObserver *observer, GError **error);
/* Writes the page of a claimed session on which no work is under way. */
void ojb_watch_write_page(OjbSession *session, const OjbObserver *observer);
