#pragma once

/* What the commands that work on a session share. */

#include "ojbisect/cli/command.h"
#include "ojbisect/hunt/request.h"

OjbStore *ojb_cli_store(const OjbCli *cli, OjbStoreMode mode, GError **error);
/* The number in the first word, or in --session; else 0, for the newest. */
OJB_MUST_CHECK bool ojb_cli_session_id(const OjbCli *cli, unsigned *id, GError **error);

/* " --state DIR" if that was given, for a command that we suggest; else empty. */
char *ojb_cli_state_option(const OjbCli *cli);

/* Takes a claimed session of any kind as far as it goes, then does as ojb_cli_print_result(). */
OJB_MUST_CHECK bool ojb_cli_drive(OjbCli *cli, OjbSession *session, GError **error);
/* Prints where a session of any kind stands, as text or JSON, and sets cli->exit to match. */
OJB_MUST_CHECK bool ojb_cli_print_result(OjbCli *cli, OjbSession *session, GError **error);

/* Leaves *until alone if --until was not given. */
OJB_MUST_CHECK bool ojb_cli_until(const OjbCli *cli, OjbStage *until, GError **error);
/* What the ranges, reports and other options ask for. Clones nothing. */
OJB_MUST_CHECK bool ojb_cli_request(const OjbCli *cli, OjbRequest *request, GError **error);
/* As ojb_request_timeline(). */
OjbTimeline *ojb_cli_timeline(const OjbCli *cli, const OjbRequest *request, GError **error);
/* Applies the reports that the arguments name, if there are any, and then the flags again. */
OJB_MUST_CHECK bool ojb_cli_add_report(const OjbCli *cli, OjbRequest *request, GError **error);
