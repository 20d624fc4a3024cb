#pragma once

/* One exchange with one server: no redirect and no retry. */

#include "ojbisect/net/http.h"

typedef enum {
    OJB_TRANSFER_DONE,     /* a complete reply, of any status */
    OJB_TRANSFER_BROKEN,   /* the network or the server failed; another try may work */
    OJB_TRANSFER_HOPELESS, /* another try cannot work, or must not be made */
} OjbTransferResult;

/* `authorization` is that header's value, or NULL. Sets `error` unless the result is DONE. */
OjbTransferResult ojb_transfer(const OjbHttp *http, const OjbHttpRequest *request,
                               const char *authorization, OjbHttpReply *reply, GError **error);

static inline bool ojb_http_status_is_success(unsigned status)
{
    return status >= 200 && status < 300;
}

static inline bool ojb_http_has_body(const OjbHttpRequest *request)
{
    return request->method == OJB_HTTP_POST || request->method == OJB_HTTP_PATCH;
}
