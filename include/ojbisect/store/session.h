#pragma once

#include "ojbisect/base/lock.h"
#include "ojbisect/recipe/recipe.h"
#include "ojbisect/result/result.h"
#include "ojbisect/store/store.h"

typedef enum {
    OJB_SESSION_HUNT, /* over commits, automatic or by hand */
    OJB_SESSION_NARROW,
    OJB_SESSION_SWAP,
    OJB_SESSION_GRIND,
    OJB_SESSION_PROVOKE,
    OJB_SESSION_ISOLATE,
    OJB_SESSION_COMPARE,
} OjbSessionKind;

extern const char *const ojb_session_kind_names[];

typedef struct {
    OjbStore *store; /* lent */
    unsigned id;
    OjbSessionKind kind;
    char *title;    /* what it is about, in a line */
    char *dir;      /* its own folder */
    gint64 started; /* Unix time */
    OjbRecipe *recipe;
    char *missing_secret; /* the name of a secret that the recipe needs and lacks, or NULL */
    OjbSessionRequest *request;
    OjbResult *result;
    double spent;       /* seconds of work, across resumes */
    double budget_from; /* what had been spent when the budget was given */
    OjbLock *lock;
} OjbSession;

/* Stores a new session with copies of the recipe and the request, and claims it. */
OjbSession *ojb_session_create(OjbStore *store, OjbSessionKind kind, const char *title,
                               const OjbRecipe *recipe, const OjbSessionRequest *request,
                               GError **error);
/* Opens a session for reading. The id 0 means the newest, and an unknown id is a usage error. */
OjbSession *ojb_session_open(OjbStore *store, unsigned id, GError **error);
/* Opens a session for changing. It is a usage error if another process is working on it. */
OjbSession *ojb_session_claim(OjbStore *store, unsigned id, GError **error);
void ojb_session_free(OjbSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSession, ojb_session_free)

/* The ids of all sessions, as unsigned, the oldest first. */
GArray *ojb_session_ids(OjbStore *store, GError **error);
/* Whether some other process is working on it now. */
bool ojb_session_is_busy(const OjbSession *session);

/* Stores the recipe, request, result and times of a claimed session. */
OJB_MUST_CHECK bool ojb_session_save(OjbSession *session, GError **error);
/* Stores only `spent`. */
OJB_MUST_CHECK bool ojb_session_save_spent(OjbSession *session, GError **error);
