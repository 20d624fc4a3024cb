#pragma once

/* What the commands that show a session share. */

#include "ojbisect/cli/sessions.h"
#include "ojbisect/render/summary.h"

/*
 * Keeps the options that say what is built and tested in a new session's request, for its next
 * save, so that the commands which its results suggest repeat them. --symptom takes effect here.
 */
void ojb_cli_note_options(const OjbCli *cli, OjbSession *session);

OjbSummary *ojb_cli_summary(const OjbCli *cli, OjbSession *session, GError **error);
OjbExit ojb_cli_exit_of(OjbStatus status);

/* An existing session with its store. */
typedef struct {
    OjbStore *store;
    OjbSession *session;
} OjbOpened;

void ojb_opened_clear(OjbOpened *opened);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbOpened, ojb_opened_clear)

/* Resolves the request's ranges, and stores a new, claimed session for it. */
OJB_MUST_CHECK bool ojb_cli_create_hunt(const OjbCli *cli, const OjbRequest *request,
                                        OjbOpened *opened, GError **error);
/* Opens the session that the arguments name, for reading. */
OJB_MUST_CHECK bool ojb_cli_open(const OjbCli *cli, OjbOpened *opened, GError **error);
