#pragma once

#include "ojbisect/base/error.h"

/* From now on SIGINT, SIGTERM and SIGHUP are noted instead of fatal, and SIGPIPE does nothing. */
void ojb_signals_catch(void);
/* The signal that asked us to stop, or 0. */
int ojb_signals_caught(void);
/* Fails with OJB_ERROR_INTERRUPTED once a signal was caught. */
OJB_MUST_CHECK bool ojb_signals_check(GError **error);

/* Sleeps, but fails as ojb_signals_check() does when a signal comes. */
OJB_MUST_CHECK bool ojb_sleep(double seconds, GError **error);
/* Seconds on a clock that only moves forward. */
double ojb_clock(void);
