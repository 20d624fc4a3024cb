#pragma once

#include "ojbisect/base/observer.h"
#include "ojbisect/render/summary.h"

typedef enum {
    OJB_NOTIFY_CULPRIT, /* A culprit is known. Later stages may follow. */
    OJB_NOTIFY_ENDED,   /* with or without an answer */
    OJB_NOTIFY_STOPPED, /* by an error, a signal or the budget, so it can be resumed */
} OjbNotifyEvent;

/* Runs notify.run, if the recipe has it, and warns if that fails. `cause` may be NULL. */
void ojb_notify(const OjbSummary *summary, OjbNotifyEvent event, const GError *cause,
                const OjbObserver *observer);
