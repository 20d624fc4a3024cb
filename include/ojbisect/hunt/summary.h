#pragma once

#include "ojbisect/hunt/hunt.h"
#include "ojbisect/render/summary.h"

/* Of a session of any kind, which must outlive it. Needs no repository, and changes nothing. */
OjbSummary *ojb_summary_make(OjbSession *session, GError **error);
