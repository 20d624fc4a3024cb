#pragma once

/* Which files of a bad product make a good one fail. The answer is `swap` in the result. */

#include "ojbisect/base/observer.h"
#include "ojbisect/store/session.h"

typedef struct {
    const char *good; /* this and `bad`: a folder, an archive or a URL. They are only read */
    const char *bad;
    const char *starts; /* a command that succeeds if a mix starts; NULL: `java -version` */
} OjbSwapRequest;

/* Stores a new, claimed session with copies of both. Equal products are a usage error. */
OjbSession *ojb_swap_create(OjbStore *store, const OjbRecipe *recipe, const OjbSwapRequest *request,
                            const OjbObserver *observer, GError **error);
/* Takes a claimed OJB_SESSION_SWAP session as far as it goes, and stores its status. */
OJB_MUST_CHECK bool ojb_swap_run(OjbSession *session, const OjbObserver *observer, GError **error);
