#pragma once

#include "ojbisect/hunt/hunt.h"
#include "ojbisect/render/summary.h"

/* Of a session of any kind, which must outlive it. Needs no repository, and changes nothing. */
OjbSummary *ojb_summary_make(OjbSession *session, GError **error);

/* A hunt's status: that of its belief, unless the session knows better. */
OjbStatus ojb_summary_status(const OjbSession *session, OjbSearch *belief);
/* A sentence for each way in which the evidence fits no single change, or hosts differ. */
GStrv ojb_summary_doubts(OjbSearch *belief);
