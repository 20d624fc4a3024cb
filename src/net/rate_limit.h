#pragma once

/* What servers say about their rate limits, and what a client remembers of it. */

#include "ojbisect/net/http.h"

/* The seconds that the reply asks us to wait, or NAN. */
double ojb_reply_stated_wait(const OjbHttpReply *reply);
bool ojb_reply_is_rate_limited(const OjbHttpReply *reply);
/* The seconds to wait after such a reply. */
double ojb_reply_rate_wait(const OjbHttpReply *reply);

void ojb_quota_note(const OjbHttp *http, const OjbHttpReply *reply);
/*
 * Fails while the server's rate limit lasts longer than we would wait. GitHub bans clients that
 * keep calling.
 */
OJB_MUST_CHECK bool ojb_quota_check(const OjbHttp *http, const char *url, GError **error);
